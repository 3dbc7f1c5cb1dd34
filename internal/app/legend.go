package app

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"driftview/renderer"
)

// LegendTitle says what the false colours of a debug view stand for.
func LegendTitle(show renderer.Show) string {
	if show == renderer.ShowIlluminance {
		return "Illuminance in lux (direct light only)"
	}
	return "Lights in the pixel's list"
}

// Rounded writes a number to some significant digits, without an exponent below a million.
func Rounded(x float64, digits int) string {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // it reads its own writing
	return strconv.FormatFloat(x, 'g', 6, 64)
}

// The legend's measures, in units of its text size.
const legendWidth, legendHeight = 24, 5

// drawLegend puts the scale of a false-colour view into the bottom left corner of the
// area that the view fills, unless it would cover much of that. The picture may be a strip.
func drawLegend(picture *image.NRGBA, area image.Rectangle, config renderer.RendererConfig, notes *Notes) error {
	stops, size := config.HeatScale(), area.Size()
	unit := max(min(size.X/80, size.Y/45), 10)
	if stops == nil {
		return nil
	}
	if size.X < (legendWidth+2)*unit || size.Y < 3*legendHeight*unit {
		notes.Say("no room for the legend: %s, from %g in dark blue to %g in white", LegendTitle(config.Show), stops[0].Value, stops[len(stops)-1].Value)
		return nil
	}
	panel := image.Rect(unit, size.Y-(legendHeight+1)*unit, (legendWidth+1)*unit, size.Y-unit).Add(area.Min)
	if !panel.Overlaps(picture.Rect) {
		return nil
	}
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: float64(unit), DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		return err
	}
	draw.Draw(picture, panel, image.NewUniform(color.Gray{Y: 40}), image.Point{}, draw.Src)
	pen := font.Drawer{Dst: picture, Src: image.White, Face: face}
	writeCentered := func(text string, x, baseline int) {
		pen.Dot = fixed.P(x-pen.MeasureString(text).Round()/2, baseline)
		pen.DrawString(text)
	}
	writeCentered(LegendTitle(config.Show), (panel.Min.X+panel.Max.X)/2, panel.Min.Y+unit*3/2)

	bar := image.Rect(panel.Min.X+2*unit, panel.Min.Y+2*unit, panel.Max.X-2*unit, panel.Min.Y+3*unit)
	xOf := func(stop renderer.HeatStop) int {
		low, high := float64(stops[0].Value), float64(stops[len(stops)-1].Value)
		return bar.Min.X + int(float64(bar.Dx())*math.Log(float64(stop.Value)/low)/math.Log(high/low))
	}
	for i, stop := range stops {
		x := xOf(stop)
		writeCentered(Rounded(float64(stop.Value), 4), x, bar.Max.Y+unit*3/2)
		draw.Draw(picture, image.Rect(x, bar.Max.Y, x+1, bar.Max.Y+unit/3), image.White, image.Point{}, draw.Src)
		if i > 0 {
			drawRamp(picture, image.Rect(xOf(stops[i-1]), bar.Min.Y, x+1, bar.Max.Y), stops[i-1].Color, stop.Color)
		}
	}
	return nil
}

func drawRamp(picture *image.NRGBA, area image.Rectangle, from, to [3]uint8) {
	for x := range area.Dx() {
		between := func(channel int) uint8 {
			return uint8((int(from[channel])*(area.Dx()-x) + int(to[channel])*x) / area.Dx())
		}
		column := image.Rect(area.Min.X+x, area.Min.Y, area.Min.X+x+1, area.Max.Y)
		draw.Draw(picture, column, image.NewUniform(color.NRGBA{between(0), between(1), between(2), 255}), image.Point{}, draw.Src)
	}
}
