package app

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"

	"driftview/renderer"
	"driftview/renderer/shadows"
)

// Easel draws a stage's shots with one config. It keeps a canvas for as long as their size stays the same.
type Easel struct {
	stage  *Stage
	config renderer.RendererConfig
	canvas *renderer.Canvas
	size   image.Point
	limit  canvasLimit
	// ranShort says that a lack of memory has lowered the limit.
	ranShort bool
}

// NewEasel returns an easel, which must be closed.
func (s *Stage) NewEasel(config renderer.RendererConfig) *Easel {
	return &Easel{stage: s, config: config, limit: limitOf(s.Renderer.Device().Adapter)}
}

// Close releases the canvas.
func (e *Easel) Close() {
	if e.canvas != nil {
		e.canvas.Close()
		e.canvas = nil
	}
}

// Canvas returns the canvas for a shot, which is good until the next call.
func (e *Easel) Canvas(shot Shot) (*renderer.Canvas, error) { return e.canvasOf(shot.Area.Size()) }

func (e *Easel) canvasOf(size image.Point) (_ *renderer.Canvas, err error) {
	if e.canvas == nil || e.size != size {
		e.Close()
		e.size = size
		e.canvas, err = e.stage.Renderer.NewCanvas(e.config, size.X, size.Y)
	}
	return e.canvas, err
}

// Paint returns the shot's finished image, drawn in one piece on its [Easel.Canvas].
func (e *Easel) Paint(shot Shot) (*image.NRGBA, error) {
	picture, err := e.draw(renderer.Step{View: shot.View, Whole: shot.View})
	if err != nil {
		return nil, err
	}
	if shot.Area.Size() != shot.Size {
		whole := image.NewNRGBA(image.Rectangle{Max: shot.Size})
		e.clear(whole)
		picture.Rect = shot.Area
		copyPixels(whole, picture, shot.Area)
		picture = whole
	}
	return picture, drawLegend(picture, shot.Area, e.config, e.stage.notes)
}

// draw returns the pixels of all the samples of a step's view.
func (e *Easel) draw(step renderer.Step) (*image.NRGBA, error) {
	canvas, err := e.canvasOf(image.Pt(step.View.Width, step.View.Height))
	if err != nil {
		return nil, err
	}
	if err := canvas.Forget(); err != nil {
		return nil, err
	}
	for step.Sample = range canvas.Samples() {
		if _, err := canvas.DrawStep(step); err != nil {
			return nil, err
		}
	}
	if without := canvas.LightsWithoutShadow(); without > 0 {
		e.stage.notes.SayOnce("shadow slots", fmt.Sprintf("lights in view without a shadow: %d (there is room for %d suns, and --shadow-slots is %d)",
			without, shadows.MaxDirectional, e.config.ShadowSlots))
	}
	return canvas.Read()
}

// clear fills a picture with the background.
func (e *Easel) clear(picture *image.NRGBA) {
	var background color.RGBA
	if c := e.config.Background; !e.config.Transparent {
		background = color.RGBA{c[0], c[1], c[2], 255}
	}
	// Both colours have the same bytes when premultiplied, and only that type is filled quickly.
	draw.Draw((*image.RGBA)(picture), picture.Rect, image.NewUniform(background), image.Point{}, draw.Src)
}

// copyPixels copies an area as bytes, which keeps every bit where alpha is low.
func copyPixels(to, from *image.NRGBA, area image.Rectangle) {
	draw.Draw((*image.RGBA)(to), area, (*image.RGBA)(from), area.Min, draw.Src)
}
