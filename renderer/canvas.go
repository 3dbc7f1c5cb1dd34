package renderer

import (
	"fmt"
	"image"
	"slices"
	"time"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/internal/gpuview"
	"driftview/lighting"
	"driftview/renderer/shadows"
	"driftview/scenes"
	"driftview/spirv"
	"driftview/splats"
)

// Canvas draws a renderer's scene with one config at one size.
type Canvas struct {
	renderer      *Renderer
	config        RendererConfig
	width, height int
	jitters       [][2]float32

	scope                           *gpu.Scope
	picture, sampleSum, placeholder *gpu.Image
	readback                        gpu.Buffer

	// frameScope owns what is made again when the splats or veils need larger buffers.
	frameScope *gpu.Scope
	frame      *framegraph.Frame
	lists      *lighting.Lists
	atlas      *shadows.Atlas
	splats     *splats.Frame
	veils      veilRoom
	overview   overview

	// The passes read these when they are recorded.
	view   scenes.View
	camera spirv.Camera
	look   spirv.Look
	sample spirv.ResolveStep

	times Times
}

// Times is what one picture took, over all its samples.
type Times struct {
	// CPU is the time to prepare and record the frames.
	CPU time.Duration
	// GPU holds the stages or passes in order.
	GPU []framegraph.Span
}

// NewCanvas builds the frame for a config and a picture size.
func (r *Renderer) NewCanvas(config RendererConfig, width, height int) (*Canvas, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	device := r.Device()
	if min(width, height) < 1 || max(width, height) > device.MaxImageSize {
		return nil, fmt.Errorf("a picture of %d×%d is beyond %s, which draws up to %d pixels a side", width, height, device.Name, device.MaxImageSize)
	}
	if r.shades(config) {
		if err := r.needLights(); err != nil {
			return nil, err
		}
	}
	config = r.settled(config)
	c := &Canvas{
		renderer: r, config: config, width: width, height: height, jitters: samplePattern(config.Samples),
		scope: device.NewScope(), frameScope: device.NewScope(), look: newLook(config, r.environment),
	}
	err := c.createImages()
	if err == nil {
		err = c.buildFrame()
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Canvas) createImages() (err error) {
	blank := func(name string, format gpu.Format, needed bool) (image *gpu.Image) {
		desc := gpu.ImageDesc{Format: format, Width: 1, Height: 1, Uses: gpu.Layouts(0).With(gpu.Storage)}
		if needed {
			desc.Width, desc.Height = c.width, c.height
		}
		if err == nil {
			image, err = c.scope.NewBlankImage(name, desc)
		}
		return image
	}
	if c.config.endsBehindGlass {
		c.picture, err = c.scope.NewBlankImage("overview", gpu.ImageDesc{
			Format: gpu.RGBA16F, Width: c.width, Height: c.height, Levels: gpu.FullMipChain(c.width, c.height), Uses: gpu.Layouts(0).With(gpu.Storage),
		})
	} else {
		c.picture = blank("picture", gpu.RGBA8, true)
	}
	c.sampleSum = blank("sample sum", gpu.RGBA32F, c.config.Samples > 1)
	c.placeholder = blank("placeholder", gpu.RGBA8, false)
	if err == nil && c.hasVeils() {
		err = c.veils.allocate(c.scope, c.width*c.height)
	}
	if err != nil {
		return err
	}
	format := gpu.RGBA8
	if c.config.Show == showLogLuminance {
		format = gpu.RGBA16F
	}
	c.readback, err = c.scope.NewBuffer("picture on the host", c.width*c.height*format.Size(), gpu.OnHost)
	return err
}

func (c *Canvas) buildFrame() error {
	c.frameScope.Release()
	graph, err := c.declareFrame()
	if err != nil {
		return err
	}
	c.frame, err = graph.Build(c.frameScope)
	return err
}

// Close releases the canvas.
func (c *Canvas) Close() {
	c.frameScope.Release()
	c.overview.close()
	c.scope.Release()
}

// drawsSplats is false in the debug views and for the meter, unless splats have a part in what they tell.
func (c *Canvas) drawsSplats() bool {
	features := c.renderer.splatFeatures(c.config)
	meters := c.config.Show == showLogLuminance && !c.config.sumsIlluminance
	return c.renderer.splats != nil && c.config.Show == ShowPicture || features.Relit() || meters && features.Emits()
}

// Render draws a view of the canvas's size and returns the picture.
func (c *Canvas) Render(view scenes.View) (*image.NRGBA, error) {
	if _, err := c.Draw(view, framegraph.Untimed); err != nil {
		return nil, err
	}
	return c.Read()
}

// Read returns a copy of the picture on the device.
func (c *Canvas) Read() (*image.NRGBA, error) {
	if err := c.renderer.Device().ReadImage(c.readback, c.picture); err != nil {
		return nil, err
	}
	pixels := slices.Clone(c.readback.Bytes()[:4*c.width*c.height])
	return &image.NRGBA{Pix: pixels, Stride: 4 * c.width, Rect: image.Rect(0, 0, c.width, c.height)}, nil
}

// Draw draws all samples of a view and leaves the picture on the device. The next
// call overwrites the times.
func (c *Canvas) Draw(view scenes.View, timing framegraph.Timing) (*Times, error) {
	c.times = Times{GPU: c.times.GPU[:0]}
	for sample := range c.jitters {
		if err := c.step(Step{View: view, Whole: view, Sample: sample, Timing: timing}); err != nil {
			return nil, err
		}
	}
	return &c.times, nil
}

// Step is one frame: one sample of a picture.
type Step struct {
	// View has the canvas's size. Whole is the view that it is a part or a smaller
	// copy of, or the same view; it decides which lights have shadows.
	View, Whole scenes.View
	// Margin, unless zero, is how many pixels at each edge of a window are thrown away.
	Margin int
	// Sample counts from 0, which starts a new picture, to below [Canvas.Samples].
	Sample int
	// ShadowBudget, unless zero, is how many lights may have their maps drawn. The
	// picture is exact only once [Canvas.Pending] is false.
	ShadowBudget int
	// Moving lets the CPU sort of splats lag behind the view, with the same consequence.
	Moving bool
	Timing framegraph.Timing
}

// DrawStep adds one sample to the picture on the device, which is then the mean
// of the samples so far. The next call overwrites the times.
func (c *Canvas) DrawStep(step Step) (*Times, error) {
	c.times = Times{GPU: c.times.GPU[:0]}
	return &c.times, c.step(step)
}

func (c *Canvas) step(step Step) error {
	if view := &step.View; view.Width != c.width || view.Height != c.height {
		return fmt.Errorf("a view of %d×%d does not fit a canvas of %d×%d", view.Width, view.Height, c.width, c.height)
	}
	if err := c.drawOverview(&step); err != nil {
		return err
	}
	for {
		start := time.Now()
		if err := c.prepare(&step); err != nil {
			return err
		}
		if err := c.renderer.Device().Run(func(cmd *gpu.Commands) {
			c.frame.Record(cmd, step.Timing)
			c.times.CPU += time.Since(start)
		}); err != nil {
			return err
		}
		if c.veils.unsorted() {
			return errTooManyVeils
		}
		if veilsGrow, splatsGrow := c.veils.grow(), c.splats != nil && c.renderer.splats.Grow(); !veilsGrow && !splatsGrow {
			return c.addSpans()
		}
		if err := c.buildFrame(); err != nil {
			return err
		}
		// The incomplete sample has spoiled the sum of those before it.
		earlier := step
		for earlier.Sample = range step.Sample {
			if err := c.step(earlier); err != nil {
				return err
			}
		}
	}
}

func (c *Canvas) prepare(step *Step) error {
	r, view := c.renderer, step.View
	if err := r.pose(); err != nil {
		return err
	}
	casters := r.casters(c.config)
	bounds := shadedBounds(casters)
	c.view = clipped(view, bounds)
	c.camera = gpuview.Camera(c.view)
	c.camera.Jitter, c.sample = c.jitters[step.Sample], spirv.ResolveStep{Index: uint32(step.Sample), Count: uint32(len(c.jitters))}
	if c.splats != nil {
		shrink := float32(view.WholeArea().Dx()) / float32(step.Whole.WholeArea().Dx())
		if err := c.splats.Aim(splats.Shot{View: view, Shrink: shrink, Exposure: c.look.Exposure, Moving: step.Moving}); err != nil {
			return err
		}
	}
	if c.lists == nil {
		return nil
	}
	whole := clipped(step.Whole, bounds)
	if c.config.Show == ShowDepth {
		c.look.DepthRange[0], c.look.DepthRange[1] = whole.SeenDepths(casters.Receivers())
	}
	if c.atlas != nil {
		if err := c.atlas.SetView(whole, casters, step.ShadowBudget); err != nil {
			return err
		}
	}
	return c.lists.SetView(c.view)
}

func (c *Canvas) addSpans() error {
	spans, err := c.frame.Spans()
	if len(c.times.GPU) == 0 {
		c.times.GPU = append(c.times.GPU, spans...)
		return err
	}
	for i, span := range spans {
		c.times.GPU[i].Milliseconds += span.Milliseconds
	}
	return err
}

// Forget makes the next picture the same whatever views have been drawn before it.
func (c *Canvas) Forget() error {
	if c.splats == nil || !c.renderer.splats.Forget() {
		return nil
	}
	return c.buildFrame()
}

// Samples is the number of steps in a picture.
func (c *Canvas) Samples() int { return len(c.jitters) }

// Picture is the image on the device: 8-bit sRGB with straight alpha, in the Sampled layout.
func (c *Canvas) Picture() *gpu.Image { return c.picture }

// Pending reports whether the last step left shadow maps to draw, or splats to sort.
func (c *Canvas) Pending() bool {
	return c.atlas != nil && c.atlas.Pending() || c.splats != nil && c.splats.Pending()
}

// Adjust switches to another config if the frame can stay as it is, as for a
// change of exposure, and reports whether it could.
func (c *Canvas) Adjust(config RendererConfig) bool {
	config = c.renderer.settled(config)
	adjusted := c.config
	adjusted.Exposure, adjusted.ToneMap, adjusted.MaxLux = config.Exposure, config.ToneMap, config.MaxLux
	adjusted.Background, adjusted.Transparent = config.Background, config.Transparent
	adjusted.EnvironmentIntensity, adjusted.EnvironmentRotation = config.EnvironmentIntensity, config.EnvironmentRotation
	if adjusted != config {
		return false
	}
	c.config, c.look = config, newLook(config, c.renderer.environment)
	return true
}

// settled is the config as it applies to the scene.
func (r *Renderer) settled(config RendererConfig) RendererConfig {
	if r.meshes == nil {
		config.Samples = 1 // splats are drawn at the pixel centres, with filters of their own
	}
	return config
}

// LightingMode is the mode in use, with Auto resolved.
func (c *Canvas) LightingMode() lighting.Mode {
	if c.lists == nil {
		return c.config.LightingMode
	}
	return c.lists.Mode()
}

// Occupancy measures the light lists of the last view.
func (c *Canvas) Occupancy() (lighting.Occupancy, error) {
	if c.lists == nil {
		return lighting.Occupancy{}, nil
	}
	table, err := c.lists.Table()
	if err != nil {
		return lighting.Occupancy{}, err
	}
	return table.Occupancy(), nil
}

// LightsWithoutShadow counts the lights in the last view for which no shadow slot was left.
func (c *Canvas) LightsWithoutShadow() int {
	if c.atlas == nil {
		return 0
	}
	return c.atlas.Without()
}

// Graphviz draws the frame graph in the DOT language.
func (c *Canvas) Graphviz() string { return c.frame.Plan().Graphviz() }
