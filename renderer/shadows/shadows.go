// Package shadows draws shadow maps into one atlas of depth.
//
//  1. For each view, the point and spot lights are ranked by how much light they
//     can put into the picture, and the best take the slots. A slot holds the six
//     faces of a cube, or one map of twice the resolution for a narrow spot.
//  2. A directional light gets up to four cascades, each fitted to the part of
//     the casters' bounds that a range of the view's depth can see.
//  3. Only the maps whose cameras have changed since the last frame are drawn, or
//     all of them if a caster has changed.
//
// The choice depends on the view alone, never on the lighting mode or on earlier
// frames. The lookup is shaders/glsl/frame/shadow.glsl.
package shadows

import (
	"slices"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/lighting"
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
	light int
	view  scenes.View
	tile  tile
	// pose is the version of the casters that it shows.
	pose int
}

// Atlas is the shadow maps of a scene. Several frame graphs may share it.
type Atlas struct {
	device *gpu.Device
	lights *lighting.Set
	layout layout
	image  *gpu.Image
	views  gpu.Buffer

	// maps holds the maps that view should have, and owners each light's run of them.
	view   scenes.View
	state  casterState
	pose   int
	extent extent
	maps   []shadowMap
	owners []run
	ranked []candidate
	chosen int

	// drawn is what each tile of the atlas holds, and stale what this frame draws.
	drawn   []shadowMap
	stale   []shadowMap
	pending bool
	// turn is the owner that a tight budget serves first.
	turn int

	uploaded []shadowMap
	packed   []spirv.ShadowView
	shadows  []lighting.Shadow
}

type run struct{ first, end int }

// New returns an atlas with the given number of slots, or nil if no light of the
// scene could have a shadow.
func New(scope *gpu.Scope, lights *lighting.Set, slots int) (_ *Atlas, err error) {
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
	if locals+directionals == 0 {
		return nil, nil
	}
	a := &Atlas{device: scope.Device(), lights: lights, layout: newLayout(slots, directionals)}
	a.image, err = scope.NewBlankImage("shadow atlas", gpu.ImageDesc{
		Format: gpu.Depth32, Width: a.layout.size.X, Height: a.layout.size.Y, Uses: gpu.Layouts(0).With(gpu.Target),
	})
	if err != nil {
		return nil, err
	}
	maxViews := max(slots*spirv.ShadowCubeFaces+directionals*maxCascades, 1)
	a.drawn = make([]shadowMap, maxViews)
	a.uploaded, a.packed = make([]shadowMap, maxViews), make([]spirv.ShadowView, maxViews)
	a.views, err = scope.NewBuffer("shadow views", maxViews*gpu.SizeOf[spirv.ShadowView](), gpu.OnDevice)
	return a, err
}

// AddPasses adds the passes that bring the atlas up to date, and returns the
// bindings of frame/shadow.glsl.
func (a *Atlas) AddPasses(g *framegraph.Graph, casters Casters) framegraph.Bindings {
	atlas := g.ImportImage("shadow atlas", a.image)
	for i, kind := range casters.kinds() {
		pass := framegraph.Raster{
			Name:    kind.name + " shadows",
			Targets: []framegraph.Target{{Image: atlas}},
			State:   gpu.RasterState{Depth: gpu.TestAndWriteDepth},
			Skip:    func() bool { return len(a.stale) == 0 },
		}
		draw := kind.prepare(&pass)
		pass.Record = func(r framegraph.Recorder) {
			for _, m := range a.stale {
				if r.SetViewport(m.tile.Rectangle); i == 0 {
					r.ClearDepth()
				}
				draw(r, m)
			}
		}
		g.Raster(pass)
	}
	return framegraph.Bindings{"shadowAtlas": atlas, "ShadowViews": g.ImportBuffer("shadow views", a.views)}
}

// SetView chooses the maps for a view, and tells the lights theirs. One frame
// with the atlas's passes must follow.
//
// Unless budget is zero, only that many lights have their maps drawn. The rest keep
// older maps or go without, and have their turn in later frames: see [Atlas.Pending].
func (a *Atlas) SetView(view scenes.View, casters Casters, budget int) error {
	state := casters.state()
	moved := a.pose == 0 || state != a.state
	if moved {
		a.state, a.pose, a.extent = state, a.pose+1, casters.extent()
	}
	if moved || view != a.view || a.lights.Moving() {
		a.view = view
		a.choose()
	}
	a.stale, a.shadows, a.pending = a.stale[:0], a.shadows[:0], false
	changed, refreshed := false, 0
	start := a.turn
	for i := range a.owners {
		owner := a.owners[(start+i)%len(a.owners)]
		maps := a.maps[owner.first:owner.end]
		if slices.ContainsFunc(maps, a.isStale) {
			if budget == 0 || refreshed < budget {
				a.refresh(maps)
				refreshed, a.turn = refreshed+1, (start+i+1)%len(a.owners)
			} else {
				a.pending = true
			}
		}
	}
	for _, owner := range a.owners {
		usable := true
		for i := owner.first; i < owner.end; i++ {
			held := a.drawn[a.maps[i].tile.index]
			if usable = usable && held.tile == a.maps[i].tile && held.light == a.maps[i].light; usable && held != a.uploaded[i] {
				a.uploaded[i], a.packed[i], changed = held, held.pack(), true
			}
		}
		if usable {
			word := uint32(owner.first<<spirv.ShadowCountBits | (owner.end - owner.first))
			a.shadows = append(a.shadows, lighting.Shadow{Light: a.maps[owner.first].light, Word: word})
		}
	}
	if a.lights.SetShadows(a.shadows); !changed {
		return nil
	}
	return a.device.Write(a.views, gpu.Bytes(a.packed[:len(a.maps)]))
}

// Pending reports whether the last frame's budget left maps to draw.
func (a *Atlas) Pending() bool { return a.pending }

func (a *Atlas) isStale(m shadowMap) bool { return a.drawn[m.tile.index] != m }

func (a *Atlas) refresh(maps []shadowMap) {
	for _, m := range maps {
		if a.isStale(m) {
			a.forget(m.tile)
			a.drawn[m.tile.index] = m
			a.stale = append(a.stale, m)
		}
	}
}

// forget drops the maps that drawing a tile overwrites: a spot's map covers four faces of a cube.
func (a *Atlas) forget(overwritten tile) {
	for i := max(overwritten.index-spirv.ShadowCubeFaces, 0); i < min(overwritten.index+spirv.ShadowCubeFaces, len(a.drawn)); i++ {
		if a.drawn[i].tile.Overlaps(overwritten.Rectangle) {
			a.drawn[i] = shadowMap{}
		}
	}
}
