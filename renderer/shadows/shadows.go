// Package shadows draws shadow maps into one atlas of depth.
//
//  1. For each view, the point and spot lights are ranked by how much light they
//     can put into the picture, and the best take the slots. A slot holds the six
//     faces of a cube, or one map of twice the resolution for a narrow spot.
//  2. A directional light gets up to four cascades, each fitted to the part of
//     the meshes' bounds that a range of the view's depth can see.
//  3. Only the maps whose cameras have changed since the last frame are drawn.
//
// The choice depends on the view alone, never on the lighting mode or on earlier
// frames. The lookup is shaders/glsl/frame/shadow.glsl.
package shadows

import (
	"image"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/lighting"
	"driftview/renderer/meshes"
	"driftview/scenes"
	"driftview/spirv"
)

// Limits on the lights that cast shadows.
const (
	DefaultSlots = 16
	MaxSlots     = 512
	// MaxDirectional is how many directional lights have shadows: the brightest.
	MaxDirectional = 4
)

// shadowMap is a light's camera and the part of the atlas that it draws.
type shadowMap struct {
	view scenes.View
	tile image.Rectangle
}

// Atlas is the shadow maps of a scene. Several frame graphs may share it.
type Atlas struct {
	device *gpu.Device
	meshes *meshes.Set
	lights *lighting.Set
	layout layout
	image  *gpu.Image
	views  gpu.Buffer

	// maps holds this frame's maps, and drawn what each tile of the atlas holds.
	maps    []shadowMap
	drawn   map[image.Point]shadowMap
	stale   []shadowMap
	packed  []spirv.ShadowView
	ranked  []candidate
	shadows []lighting.Shadow
	without int
}

// New returns an atlas with the given number of slots, or nil if no light of the
// scene could have a shadow.
func New(scope *gpu.Scope, casters *meshes.Set, lights *lighting.Set, slots int) (_ *Atlas, err error) {
	var locals, directionals int
	for _, light := range lights.Lights() {
		switch {
		case light.NoShadow:
		case light.Kind == scenes.DirectionalLight:
			directionals++
		default:
			locals++
		}
	}
	slots, directionals = min(slots, locals), min(directionals, MaxDirectional)
	if locals+directionals == 0 || !casters.Has(meshes.Opaque) && !casters.Has(meshes.Masked) {
		return nil, nil
	}
	a := &Atlas{device: scope.Device(), meshes: casters, lights: lights, layout: newLayout(slots, directionals), drawn: map[image.Point]shadowMap{}}
	a.image, err = scope.NewBlankImage("shadow atlas", gpu.ImageDesc{
		Format: gpu.Depth32, Width: a.layout.size.X, Height: a.layout.size.Y, Uses: gpu.Layouts(0).With(gpu.Target),
	})
	if err != nil {
		return nil, err
	}
	maxViews := max(slots*spirv.ShadowCubeFaces+directionals*maxCascades, 1)
	a.views, err = scope.NewBuffer("shadow views", maxViews*gpu.SizeOf[spirv.ShadowView](), gpu.OnDevice)
	return a, err
}

// AddPasses adds the passes that bring the atlas up to date, and returns the
// bindings of frame/shadow.glsl.
func (a *Atlas) AddPasses(g *framegraph.Graph) framegraph.Bindings {
	atlas := g.ImportImage("shadow atlas", a.image)
	clears := true
	for _, layer := range []meshes.Layer{meshes.Opaque, meshes.Masked} {
		if a.meshes.Has(layer) {
			a.addPass(g, atlas, layer, clears)
			clears = false
		}
	}
	return framegraph.Bindings{"shadowAtlas": atlas, "ShadowViews": g.ImportBuffer("shadow views", a.views)}
}

func (a *Atlas) addPass(g *framegraph.Graph, atlas framegraph.Image, layer meshes.Layer, clears bool) {
	current := new(spirv.ShadowView)
	pass := framegraph.Raster{
		Name: layer.String() + " shadows", Shaders: []string{"frame/shadow.vert"},
		Push:    gpu.BytesOf(current),
		Targets: []framegraph.Target{{Image: atlas}},
		State:   gpu.RasterState{Depth: gpu.TestAndWriteDepth},
		Skip:    func() bool { return len(a.stale) == 0 },
	}
	if layer == meshes.Masked {
		pass.Shaders, pass.Constants = append(pass.Shaders, "frame/cutout.frag"), []uint32{1: uint32(layer)}
	}
	painter := a.meshes.Prepare(&pass, layer, meshes.ForShadow)
	pass.Record = func(r framegraph.Recorder) {
		for _, m := range a.stale {
			r.SetViewport(m.tile)
			if clears {
				r.ClearDepth()
			}
			*current = m.pack()
			r.Push(pass.Push)
			painter.Draw(r.Commands, m.view)
		}
	}
	g.Raster(pass)
}

// SetView chooses the maps for a view, and tells the lights theirs. One frame
// with the atlas's passes must follow.
func (a *Atlas) SetView(view scenes.View) error {
	a.maps, a.shadows = a.maps[:0], a.shadows[:0]
	a.choose(view)
	a.lights.SetShadows(a.shadows)

	a.stale = a.stale[:0]
	changed := len(a.packed) != len(a.maps)
	for i, m := range a.maps {
		if a.drawn[m.tile.Min] != m {
			a.forget(m.tile)
			a.drawn[m.tile.Min] = m
			a.stale = append(a.stale, m)
		}
		changed = changed || a.packed[i] != m.pack()
	}
	if !changed {
		return nil
	}
	a.packed = a.packed[:0]
	for _, m := range a.maps {
		a.packed = append(a.packed, m.pack())
	}
	return a.device.Write(a.views, gpu.Bytes(a.packed))
}

// forget drops the maps that drawing a tile overwrites: a spot's map covers four faces of a cube.
func (a *Atlas) forget(tile image.Rectangle) {
	for corner, m := range a.drawn {
		if m.tile.Overlaps(tile) {
			delete(a.drawn, corner)
		}
	}
}

// Without counts the lights in the last view that could have had a shadow and got none.
func (a *Atlas) Without() int { return a.without }
