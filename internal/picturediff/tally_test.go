package picturediff

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"testing"

	"pgregory.net/rapid"
)

func filled(size image.Point, c color.NRGBA) *image.NRGBA {
	picture := image.NewNRGBA(image.Rectangle{Max: size})
	for i := 0; i < len(picture.Pix); i += 4 {
		copy(picture.Pix[i:], []uint8{c.R, c.G, c.B, c.A})
	}
	return picture
}

func TestAPatchCountsByItsAreaAndIsFoundInAnyStrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := image.Pt(rapid.IntRange(16, 70).Draw(t, "width"), rapid.IntRange(16, 70).Draw(t, "height"))
		at := image.Pt(rapid.IntRange(0, size.X-1).Draw(t, "x"), rapid.IntRange(0, size.Y-1).Draw(t, "y"))
		corner, levels := at.Div(16).Mul(16), rapid.Uint8Range(1, 200).Draw(t, "levels")
		picture, reference := filled(size, color.NRGBA{40, 40, 40, 255}), filled(size, color.NRGBA{40, 40, 40, 255})
		patch := image.Rectangle{Min: corner, Max: at.Add(image.Pt(1, 1))}
		draw.Draw(picture, patch, image.NewUniform(color.NRGBA{39, 40 + levels, 40, 255}), image.Point{}, draw.Src)

		tally, cut := NewTally(size), rapid.IntRange(0, size.Y).Draw(t, "cut")
		for _, strip := range []image.Rectangle{image.Rect(0, 0, size.X, cut), image.Rect(0, cut, size.X, size.Y)} {
			tally.Add(picture.SubImage(strip).(*image.NRGBA), reference)
		}
		sum := float64(patch.Dx()*patch.Dy()) * float64(levels) / 255
		if worst, where := tally.WorstTile(); math.Abs(worst-sum/256) > 1e-12 || where != corner || math.Abs(tally.Mean()-sum/float64(size.X*size.Y)) > 1e-12 {
			t.Fatalf("got a mean of %g, and %g at %v, for a sum of %g at %v", tally.Mean(), worst, where, sum, corner)
		}
		for i := range size.X * size.Y {
			pixel := image.Pt(i%size.X, i/size.X)
			if c := reference.NRGBAAt(pixel.X, pixel.Y); (c.R > c.B && c.R > 128) != pixel.In(patch) {
				t.Fatalf("the difference picture has %v at %v, and the patch is %v", c, pixel, patch)
			}
		}
	})
}

func TestOnlyWhatCanBeSeenCounts(t *testing.T) {
	for _, test := range []struct {
		a, b color.NRGBA
		want float64
	}{
		{color.NRGBA{255, 0, 0, 0}, color.NRGBA{0, 9, 0, 0}, 0},
		{color.NRGBA{0, 0, 0, 0}, color.NRGBA{0, 0, 0, 255}, 1},
		{color.NRGBA{0, 0, 255, 51}, color.NRGBA{0, 0, 0, 51}, 0.2},
	} {
		size := image.Pt(3, 2)
		tally := NewTally(size)
		tally.Add(filled(size, test.a), filled(size, test.b))
		if worst, _ := tally.WorstTile(); tally.Mean() != test.want || worst != test.want {
			t.Errorf("%v and %v give %g and %g, want %g", test.a, test.b, tally.Mean(), worst, test.want)
		}
	}
}
