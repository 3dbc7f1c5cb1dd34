package viewer

import (
	"image"
	"math"

	"driftview/internal/app"
	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/renderer"
	"driftview/scenes"
)

const (
	// maxCoarseness is the most window pixels, along a side, that one pixel of a moving picture covers.
	maxCoarseness = 8
	// slowShadowBudget is how many lights have their maps drawn in a frame on a slow device.
	slowShadowBudget = 2
	historyLength    = 120
)

// pane is the window's picture for one config, which it refines a step at a time:
//
//  1. A first picture, as coarse as it must be to fit the frame's budget.
//  2. If that was coarse, one sample at full size, in strips that each fit the budget.
//  3. All the samples, in the same strips.
type pane struct {
	renderer *renderer.Renderer
	config   renderer.RendererConfig
	// budget is the GPU milliseconds that a step should take.
	budget float64

	scope *gpu.Scope
	shown *gpu.Image
	// quick draws coarse pictures, and fine the strips.
	quick, fine sizedCanvas

	shadowView scenes.View
	// coarseness is for the next first picture, and strips follows from the last one.
	coarseness, strips int
	step               int
	done               bool

	// times, passes and history tell of first pictures, which were drawn at timedSize.
	times     app.FrameTimes
	passes    []framegraph.Span
	timedSize image.Point
	history   [historyLength]float32
	frames    int
}

type sizedCanvas struct {
	*renderer.Canvas
	size image.Point
}

func (c *sizedCanvas) close() {
	if c.Canvas != nil {
		c.Close()
		c.Canvas = nil
	}
}

func newPane(device *gpu.Device) *pane {
	p := &pane{scope: device.NewScope(), budget: 40, coarseness: 1}
	if device.Kind == gpu.Software {
		p.budget, p.coarseness = 120, maxCoarseness
	}
	return p
}

func (p *pane) close() {
	p.closeCanvases()
	p.scope.Release()
}

func (p *pane) closeCanvases() {
	p.quick.close()
	p.fine.close()
	p.restart()
	p.shadowView = scenes.View{}
}

func (p *pane) restart() { p.step, p.done = 0, false }

// use sets what is drawn, and keeps the canvases if they can follow. It reports a change.
func (p *pane) use(r *renderer.Renderer, config renderer.RendererConfig) bool {
	if r == p.renderer && config == p.config {
		return false
	}
	if r != p.renderer || p.fine.Canvas != nil && !p.fine.Adjust(config) || p.quick.Canvas != nil && !p.quick.Adjust(asDraft(config)) {
		p.closeCanvases()
	}
	p.renderer, p.config = r, config
	return true
}

func asDraft(config renderer.RendererConfig) renderer.RendererConfig {
	config.Samples, config.DraftSplats = 1, true
	return config
}

func (p *pane) ready(c *sizedCanvas, config renderer.RendererConfig, size image.Point) (err error) {
	if c.Canvas == nil || c.size != size {
		c.close()
		c.size = size
		c.Canvas, err = p.renderer.NewCanvas(config, size.X, size.Y)
	}
	return err
}

// isSlow tells whether refining takes long enough to be felt.
func (p *pane) isSlow() bool {
	return p.step > 0 && p.timedSize != image.Pt(p.shown.Width, p.shown.Height)
}

// advance draws the next step of the view. While the user is moving, a coarse
// picture keeps the shadow maps of the last still one.
func (p *pane) advance(view scenes.View, moving bool, timing framegraph.Timing) (err error) {
	if p.shown == nil || p.shown.Width != view.Width || p.shown.Height != view.Height {
		p.scope.Release()
		p.restart()
		if p.shown, err = p.scope.NewBlankImage("window picture", gpu.ImageDesc{Format: gpu.RGBA8, Width: view.Width, Height: view.Height}); err != nil {
			return err
		}
	}
	if !moving || p.coarseness == 1 || p.shadowView == (scenes.View{}) {
		if p.shadowView != view {
			p.restart()
		}
		p.shadowView = view
	}
	if p.step == 0 {
		return p.drawFirst(view, moving, timing)
	}
	return p.refine(view)
}

func (p *pane) drawFirst(view scenes.View, moving bool, timing framegraph.Timing) error {
	whole := image.Rect(0, 0, view.Width, view.Height)
	size := image.Pt(gpu.DivCeil(view.Width, p.coarseness), gpu.DivCeil(view.Height, p.coarseness))
	canvas, config, step := &p.fine, p.config, renderer.Step{View: view, Whole: p.shadowView, Moving: moving, Timing: timing}
	if size != whole.Max {
		canvas, config = &p.quick, asDraft(config)
		step.View, step.ShadowBudget = view.Resampled(size.X, size.Y), slowShadowBudget
	}
	if err := p.ready(canvas, config, size); err != nil {
		return err
	}
	times, err := canvas.DrawStep(step)
	if err != nil {
		return err
	}
	p.times, p.passes, p.timedSize = app.FrameTimesOf(times), append(p.passes[:0], times.GPU...), size
	p.history[p.frames%historyLength], p.frames = float32(p.times.Frame), p.frames+1
	if !canvas.Pending() {
		p.step, p.strips = 1, 1
		p.done = canvas == &p.fine && canvas.Samples() == 1
	}
	if p.adaptCoarseness(); canvas == &p.quick {
		p.strips = min(gpu.DivCeil(p.coarseness*p.coarseness, 4), view.Height)
	}
	return p.renderer.Device().Stretch(p.shown, whole, canvas.Picture())
}

// adaptCoarseness leaves shadows out, since they cost the same at any size.
func (p *pane) adaptCoarseness() {
	// Part of the cost does not shrink with the picture, so this guess errs on the coarse side.
	load := (p.times.Frame - p.times.Shadows) / p.budget
	fitting := int(math.Ceil(float64(p.coarseness) * math.Sqrt(load/0.8)))
	if load > 1 || fitting < p.coarseness {
		p.coarseness = min(max(fitting, 1), maxCoarseness)
	}
}

func (p *pane) refine(view scenes.View) error {
	height := gpu.DivCeil(view.Height, p.strips)
	if err := p.ready(&p.fine, p.config, image.Pt(view.Width, height)); err != nil {
		return err
	}
	samples, index := p.fine.Samples(), p.step
	if p.isSlow() {
		index-- // the first picture was not a sample
	}
	// One strip can show its mean as it grows. Several need a round of their own
	// first, since the canvas holds the sum of only one.
	strip, sample, last := 0, index, samples-1
	if p.strips > 1 {
		if strip, sample, last = index, 0, p.strips-1; samples > 1 {
			last += p.strips * samples
		}
		if index >= p.strips {
			strip, sample = (index-p.strips)/samples, (index-p.strips)%samples
		}
	}
	top := min(strip*height, view.Height-height)
	area := image.Rect(0, top, view.Width, top+height)
	if _, err := p.fine.DrawStep(renderer.Step{View: view.Window(area), Whole: view, Sample: sample}); err != nil {
		return err
	}
	p.step, p.done = p.step+1, index == last
	if p.strips > 1 && index >= p.strips && sample < samples-1 {
		return nil
	}
	return p.renderer.Device().Stretch(p.shown, area, p.fine.Picture())
}

// canvas is the one that drew the last first picture, or nil.
func (p *pane) canvas() *renderer.Canvas {
	if p.quick.size == p.timedSize && p.quick.Canvas != nil {
		return p.quick.Canvas
	}
	return p.fine.Canvas
}

// modeName tells what auto has come to.
func (p *pane) modeName() string {
	name := p.config.LightingMode.String()
	if canvas := p.canvas(); canvas != nil && canvas.LightingMode() != p.config.LightingMode {
		name += ": " + canvas.LightingMode().String()
	}
	return name
}
