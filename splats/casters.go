package splats

import (
	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/internal/gpuview"
	"driftview/scenes"
	"driftview/spirv"
)

// shellPerRadius is how thick a captured surface is taken to be, from the size of its object.
const shellPerRadius = 0.04

// Casters is the relit objects of a set, for shadow maps. Equal values cast the
// same shadows, and the zero value casts none.
type Casters struct {
	set     *Set
	style   scenes.SplatStyle
	arrived int
}

// Casters returns those under a style, as far as they have arrived.
func (s *Set) Casters(style scenes.SplatStyle) Casters {
	if !s.Features(style).Relit() {
		return Casters{}
	}
	s.arrivals.Lock()
	defer s.arrivals.Unlock()
	style.CapturedLight, style.Absorption = 0, 0
	return Casters{s, style, s.arrived}
}

// Any reports whether there is a caster.
func (c Casters) Any() bool { return c.set != nil }

// Bounds encloses the casters, but for far floaters.
func (c Casters) Bounds() scenes.Bounds {
	bounds := scenes.EmptyBounds()
	if c.Any() {
		for i, object := range c.set.objects {
			if own := c.set.extents[i]; object.Style(c.style).Relight {
				bounds = bounds.Union(own.bounds.Grown(own.bounds.Radius()/4 + 3*own.splatSize))
			}
		}
	}
	return bounds
}

// casterDraw is the push constants of splats/caster.vert.
type casterDraw struct {
	page spirv.SplatPage
	lens spirv.SplatLens
}

// Prepare makes pass one that draws the casters' depth, and returns what records one light's view of them.
func (c Casters) Prepare(pass *framegraph.Raster) func(framegraph.Recorder, scenes.View) {
	s, draw := c.set, new(casterDraw)
	pass.Shaders, pass.Bind, pass.Push = []string{"splats/caster.vert", "splats/caster.frag"}, framegraph.Bindings{"Chunks": framegraph.PerDraw}, gpu.BytesOf(draw)
	return func(r framegraph.Recorder, view scenes.View) {
		s.arrivals.Lock()
		defer s.arrivals.Unlock()
		camera, frustum := gpuview.Camera(view), view.Frustum()
		draw.lens = spirv.SplatLens{
			Focal: 2 * view.Fx / float32(view.Width), DepthScale: camera.DepthScale, DepthBias: camera.DepthBias, Orthographic: camera.Orthographic,
		}
		r.BindIndices(s.quads.indices)
		for i := range s.pages {
			p := &s.pages[i]
			if draw.page = s.pageConstants(p, c.style); draw.page.Style&spirv.SplatRelit == 0 {
				continue
			}
			object := &s.objects[p.object]
			viewFrom(object, view).fill(&draw.page)
			draw.lens.Shell = shellPerRadius * s.extents[p.object].subjectRadius
			r.Push(gpu.BytesOf(draw))
			r.BindBuffer("Chunks", p.buffer)
			p.drawChunks(r, frustum.Before(object.Transform))
		}
	}
}

// drawChunks draws each run of the chunks in a frustum as so many instances.
func (s *store) drawChunks(r framegraph.Recorder, frustum scenes.Frustum) {
	first := 0
	for end := 0; end <= s.chunks; end++ {
		if end < s.chunks && !s.bodies[end].Empty() && frustum.Touches(s.bodies[end]) {
			continue
		}
		if end > first {
			r.DrawIndexed(gpu.IndexedDraw{Indices: 6 * chunkSize, Instances: uint32(end - first), FirstInstance: uint32(first)})
		}
		first = end + 1
	}
}
