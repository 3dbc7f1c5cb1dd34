// Package renderer draws a scene of meshes, splats and lights.
//
// A [Renderer] holds one scene on a device. A [Canvas] is a frame graph for one
// config and picture size, and draws any number of views:
//
//	light lists ────────┐
//	shadow maps ────────┤
//	culling ─ G-buffer ─┴─ shading and tone map ─ layered meshes ─ glass ─ veils ─┐
//	project and order splats ─ blend, among the veils ─ shading of the relit ─────┴─ resolve
//
// Veils are the fragments of blended meshes, sorted in each pixel. Glass shows a
// picture of what is behind it, for which the veils and splats are drawn once more.
//
// Light is linear until each surface is tone-mapped. Captured splats are display
// colours already, and are laid over the meshes as encoded values. Anti-aliasing
// runs the whole frame once for each sample, with the meshes sampled elsewhere in
// the pixel, and averages after the tone map.
package renderer

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"driftview/internal/gpu"
	"driftview/lighting"
	"driftview/renderer/meshes"
	"driftview/renderer/shadows"
	"driftview/scenes"
	"driftview/splats"
)

// Renderer is a scene on a device. It and its canvases serve one goroutine at a time.
type Renderer struct {
	// lightScope and environmentScope own what can be replaced.
	scope, lightScope, environmentScope *gpu.Scope
	// meshes and splats are nil in a scene without any.
	meshes *meshes.Set
	splats *splats.Set
	// lights and environment are nil until there is something to light. The sources are what they will hold.
	lights            *lighting.Set
	environment       *environment
	lightSource       []scenes.Light
	environmentSource *scenes.Environment
	// atlases are by their number of slots, so that canvases share shadow maps.
	atlases map[int]*shadows.Atlas
	// seconds is the time that the meshes should show, and posed the one that they do. Both start as NaN.
	seconds, posed float64
}

// New uploads the scene, which must stand upright. Later changes to it are not seen.
func New(device *gpu.Device, scene *scenes.Scene) (*Renderer, error) {
	r, err := Begin(device, scene)
	if err != nil {
		return nil, err
	}
	if err := r.LoadSplats(nil); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// LoadSplats uploads the splats after [Begin]. Another goroutine may draw meanwhile,
// and sees those that have arrived. progress, unless nil, is told the share that
// has, and returns false to stop early.
func (r *Renderer) LoadSplats(progress func(share float32) bool) error {
	if r.splats == nil {
		return nil
	}
	return r.splats.Fill(progress)
}

// Begin is [New] without [Renderer.LoadSplats].
func Begin(device *gpu.Device, scene *scenes.Scene) (*Renderer, error) {
	r := &Renderer{scope: device.NewScope(), lightScope: device.NewScope(), environmentScope: device.NewScope()}
	r.seconds, r.posed = math.NaN(), math.NaN()
	r.lightSource, r.environmentSource = slices.Clone(scene.Lights), scene.Environment
	var group errgroup.Group
	if len(scene.Instances) > 0 {
		group.Go(func() (err error) { r.meshes, err = meshes.Upload(r.scope, scene.Instances); return err })
		group.Go(r.uploadLights)
		group.Go(r.uploadEnvironment)
	}
	var err error
	if scene.SplatCount() > 0 {
		r.splats, err = splats.Allocate(r.scope, scene.Splats)
	}
	if err := cmp.Or(group.Wait(), err); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close releases the scene. Its canvases must be closed first.
func (r *Renderer) Close() {
	if r.splats != nil {
		r.splats.Close()
	}
	r.environmentScope.Release()
	r.lightScope.Release()
	r.scope.Release()
}

// Relight replaces the lights, at time zero, and the environment. All canvases
// must be closed first. After an error the renderer can only be closed.
func (r *Renderer) Relight(lights []scenes.Light, env *scenes.Environment) error {
	r.lightSource, r.environmentSource = slices.Clone(lights), env
	if r.lights == nil {
		return nil
	}
	if err := r.uploadLights(); err != nil || env == r.environment.source {
		return err
	}
	return r.uploadEnvironment()
}

// needLights uploads the lights of a scene without meshes, when its splats are first relit.
func (r *Renderer) needLights() error {
	if r.lights != nil {
		return nil
	}
	if err := r.uploadEnvironment(); err != nil {
		return err
	}
	if err := r.uploadLights(); err != nil || math.IsNaN(r.seconds) {
		return err
	}
	r.lights.SetTime(r.seconds)
	return nil
}

func (r *Renderer) uploadLights() (err error) {
	r.lightScope.Release()
	r.atlases = map[int]*shadows.Atlas{}
	r.lights, err = lighting.Upload(r.lightScope, r.lightSource)
	return err
}

func (r *Renderer) uploadEnvironment() (err error) {
	r.environmentScope.Release()
	r.environment, err = newEnvironment(r.environmentScope, r.environmentSource)
	return err
}

// Device is where the scene is.
func (r *Renderer) Device() *gpu.Device { return r.scope.Device() }

// SkippedSplats counts the splats that hold NaNs or a zero rotation.
func (r *Renderer) SkippedSplats() int {
	if r.splats == nil {
		return 0
	}
	return r.splats.Skipped()
}

// SetTime moves what is animated. Until it is called the scene is as it was given.
func (r *Renderer) SetTime(seconds float64) {
	if r.lights != nil {
		r.lights.SetTime(seconds)
	}
	r.seconds = seconds
}

// pose brings the meshes to the time that was set, unless they are there.
func (r *Renderer) pose() error {
	if r.meshes == nil || r.seconds == r.posed || math.IsNaN(r.seconds) {
		return nil
	}
	r.posed = r.seconds
	return r.meshes.Pose(r.seconds)
}

// Animated reports whether time changes anything.
func (r *Renderer) Animated() bool {
	return r.meshes != nil && r.meshes.Moving() || r.lights != nil && r.lights.Moving()
}

// ShowsGlass reports whether a picture bends light, and so needs to see past the edges of a window.
func (r *Renderer) ShowsGlass(config RendererConfig) bool {
	return r.meshes != nil && r.meshes.Transmits() && config.Show == ShowPicture
}

// splatFeatures is zero without splats.
func (r *Renderer) splatFeatures(config RendererConfig) splats.Features {
	if r.splats == nil {
		return 0
	}
	return r.splats.Features(config.SplatStyle)
}

// shades reports whether anything takes the scene's light.
func (r *Renderer) shades(config RendererConfig) bool {
	return r.meshes != nil || r.splatFeatures(config).Relit()
}

func (r *Renderer) casters(config RendererConfig) shadows.Casters {
	casters := shadows.Casters{Meshes: r.meshes}
	if r.splats != nil {
		casters.Splats = r.splats.Casters(config.SplatStyle)
	}
	return casters
}

// atlas returns nil if nothing would cast a shadow.
func (r *Renderer) atlas(config RendererConfig) (_ *shadows.Atlas, err error) {
	if !config.Shadows || !r.casters(config).Any() {
		return nil, nil
	}
	if r.atlases[config.ShadowSlots] == nil {
		r.atlases[config.ShadowSlots], err = shadows.New(r.lightScope, r.lights, config.ShadowSlots)
	}
	return r.atlases[config.ShadowSlots], err
}

// shadedBounds encloses all that has a place in a depth buffer, but for far floaters, which would spoil its precision.
func shadedBounds(casters shadows.Casters) scenes.Bounds {
	bounds := casters.Splats.Bounds()
	if casters.Meshes != nil {
		bounds = bounds.Union(casters.Meshes.Bounds())
	}
	return bounds
}

// clipped gives the view the planes that surfaces are drawn between. They hug the
// bounds where precision depends on it, and never widen the camera's own.
func clipped(view scenes.View, bounds scenes.Bounds) scenes.View {
	nearest, farthest := float32(0), float32(1)
	if !bounds.Empty() {
		nearest, farthest = view.DepthRange(bounds)
	}
	extent := max(farthest, farthest-nearest, 1e-20)
	if !view.Orthographic {
		if view.Near <= 0 {
			view.Near = 1e-6 * extent
		}
		return view
	}
	near, far := max(view.Near, nearest-0.01*extent), farthest+0.01*extent
	if view.Far > 0 {
		far = min(far, view.Far)
	}
	switch {
	case far > near:
		view.Near, view.Far = near, far
	case view.Far == 0: // the meshes are all behind the camera
		view.Far = 2*view.Near + extent
	}
	return view
}
