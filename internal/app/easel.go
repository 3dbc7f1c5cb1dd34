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
}

// NewEasel returns an easel, which must be closed.
func (s *Stage) NewEasel(config renderer.RendererConfig) *Easel {
	return &Easel{stage: s, config: config}
}

// Close releases the canvas.
func (e *Easel) Close() {
	if e.canvas != nil {
		e.canvas.Close()
		e.canvas = nil
	}
}

// Canvas returns the canvas for a shot, which is good until the next call.
func (e *Easel) Canvas(shot Shot) (_ *renderer.Canvas, err error) {
	if e.canvas == nil || e.size != shot.Area.Size() {
		e.Close()
		e.size = shot.Area.Size()
		e.canvas, err = e.stage.Renderer.NewCanvas(e.config, e.size.X, e.size.Y)
	}
	return e.canvas, err
}

// Paint returns the shot's finished image.
func (e *Easel) Paint(shot Shot) (*image.NRGBA, error) {
	canvas, err := e.Canvas(shot)
	if err != nil {
		return nil, err
	}
	picture, err := canvas.Render(shot.View)
	if err != nil {
		return nil, err
	}
	if without := canvas.LightsWithoutShadow(); without > 0 {
		e.stage.notes.SayOnce("shadow slots", fmt.Sprintf("lights in view without a shadow: %d (there is room for %d suns, and --shadow-slots is %d)",
			without, shadows.MaxDirectional, e.config.ShadowSlots))
	}
	if err := drawLegend(picture, e.config, e.stage.notes); err != nil {
		return nil, err
	}
	if shot.Area.Size() == shot.Size {
		return picture, nil
	}
	whole := image.NewNRGBA(image.Rectangle{Max: shot.Size})
	if c := e.config.Background; !e.config.Transparent {
		draw.Draw(whole, whole.Rect, image.NewUniform(color.NRGBA{c[0], c[1], c[2], 255}), image.Point{}, draw.Src)
	}
	// draw.Draw would pass through premultiplied colour, and lose bits where alpha is low.
	for y := range shot.Area.Dy() {
		copy(whole.Pix[whole.PixOffset(shot.Area.Min.X, shot.Area.Min.Y+y):], picture.Pix[y*picture.Stride:][:picture.Stride])
	}
	return whole, nil
}
