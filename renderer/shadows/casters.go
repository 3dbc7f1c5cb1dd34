package shadows

import (
	"slices"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/renderer/meshes"
	"driftview/scenes"
	"driftview/spirv"
	"driftview/splats"
)

var castingLayers = []meshes.Layer{meshes.Opaque, meshes.Masked, meshes.Layered}

// Casters is what casts and takes shadows. Meshes may be nil.
type Casters struct {
	Meshes *meshes.Set
	Splats splats.Casters
}

// Any reports whether anything would be drawn into a map.
func (c Casters) Any() bool {
	return c.Splats.Any() || c.Meshes != nil && slices.ContainsFunc(castingLayers, c.Meshes.Has)
}

// Receivers encloses all that takes shadows.
func (c Casters) Receivers() scenes.Bounds { return c.extent().receivers }

// casterState changes whenever the maps would.
type casterState struct {
	meshVersion int
	splats      splats.Casters
}

func (c Casters) state() casterState {
	state := casterState{splats: c.Splats}
	if c.Meshes != nil {
		state.meshVersion = c.Meshes.Version()
	}
	return state
}

type extent struct{ receivers, casters scenes.Bounds }

func (c Casters) extent() extent {
	bounds := c.Splats.Bounds()
	if c.Meshes == nil {
		return extent{bounds, bounds}
	}
	return extent{bounds.Union(c.Meshes.Receivers()), bounds.Union(c.Meshes.Casters())}
}

// kind is the casters that one pass draws. Its prepare completes the pass, and returns what draws a map.
type kind struct {
	name    string
	prepare func(*framegraph.Raster) func(framegraph.Recorder, shadowMap)
}

func (c Casters) kinds() (kinds []kind) {
	for _, layer := range castingLayers {
		if c.Meshes != nil && c.Meshes.Has(layer) {
			kinds = append(kinds, meshKind(c.Meshes, layer))
		}
	}
	if c.Splats.Any() {
		kinds = append(kinds, kind{"splat", func(pass *framegraph.Raster) func(framegraph.Recorder, shadowMap) {
			draw := c.Splats.Prepare(pass)
			return func(r framegraph.Recorder, m shadowMap) { draw(r, m.view) }
		}})
	}
	return kinds
}

func meshKind(set *meshes.Set, layer meshes.Layer) kind {
	return kind{layer.String(), func(pass *framegraph.Raster) func(framegraph.Recorder, shadowMap) {
		current := new(spirv.ShadowView)
		pass.Shaders, pass.Push = []string{"frame/shadow.vert"}, gpu.BytesOf(current)
		painter := set.Prepare(pass, layer, meshes.ForShadow, meshes.Kept{})
		return func(r framegraph.Recorder, m shadowMap) {
			*current = m.pack()
			r.Push(gpu.BytesOf(current))
			painter.Draw(r, m.view)
		}
	}}
}
