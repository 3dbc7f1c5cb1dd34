package renderer

import (
	"cmp"
	"image"
	"math"

	"driftview/internal/gpu"
)

// maxOverviewSide bounds the longer side of an overview.
const maxOverviewSide = 2048

// overview is a small picture of all that is behind the glass, for a canvas that draws
// one window of a view. Glass bends and blurs light from beyond the window, and
// takes that from here, so that the windows meet without seams.
type overview struct {
	canvas *Canvas
	whole  image.Point
}

func (o *overview) close() {
	if o.canvas != nil {
		o.canvas.Close()
	}
	*o = overview{}
}

// drawOverview makes, drops or draws the overview, as a step needs.
func (c *Canvas) drawOverview(step *Step) error {
	area, whole := step.View.WholeArea(), image.Point{}
	if area != image.Rect(0, 0, c.width, c.height) && c.renderer.ShowsGlass(c.config) {
		whole = area.Size()
	}
	if whole != c.overview.whole {
		if err := c.replaceOverview(whole); err != nil {
			return err
		}
	}
	small := c.overview.canvas
	if small == nil {
		return nil
	}
	c.look.WholeArea = [4]float32{float32(area.Min.X), float32(area.Min.Y), float32(whole.X), float32(whole.Y)}
	c.look.OverviewLevel = float32(math.Log2(float64(whole.X) / float64(small.width)))
	c.look.WindowReach = float32(cmp.Or(step.Margin, math.MaxInt32))
	if step.Sample > 0 {
		return nil
	}
	small.look = c.look
	return small.step(Step{View: step.Whole.Resampled(small.width, small.height), Whole: step.Whole})
}

func (c *Canvas) replaceOverview(whole image.Point) (err error) {
	c.frameScope.Release()
	if c.overview.close(); whole != (image.Point{}) {
		size, config := whole, c.config
		for max(size.X, size.Y) > maxOverviewSide || size.X*size.Y > c.width*c.height {
			size = image.Pt(gpu.DivCeil(size.X, 2), gpu.DivCeil(size.Y, 2))
		}
		config.Samples, config.endsBehindGlass = 1, true
		if c.overview.canvas, err = c.renderer.NewCanvas(config, size.X, size.Y); err != nil {
			return err
		}
		c.overview.whole = whole
	}
	return c.buildFrame()
}
