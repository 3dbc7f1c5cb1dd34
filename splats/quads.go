package splats

import (
	"math"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/scenes"
	"driftview/spirv"
	"driftview/splats/radix"
)

// maxOverdraw is how many times over quads may cover the picture. Beyond that they
// would risk a driver's time-out, and give way to tiles, which stop when opaque.
const maxOverdraw = 4096

// quads is what the quad rasteriser keeps between frames.
type quads struct {
	indices gpu.Buffer
	// area is zero between frames.
	area      gpu.Buffer
	overdrawn bool
}

func (q *quads) allocate(scope *gpu.Scope) (err error) {
	var indices []uint32
	for quad := range uint32(spirv.SplatQuadsPerInstance) {
		first := 4 * quad
		indices = append(indices, first, first+1, first+2, first+2, first+1, first+3)
	}
	if q.area, err = newZeroBuffer(scope, "quad area", 4); err != nil {
		return err
	}
	q.indices, err = scope.NewBufferWith("quad indices", gpu.Bytes(indices))
	return err
}

func (f *Frame) addQuads() error {
	g, s := f.graph, f.set
	area, maxArea := g.ImportBuffer("quad area", s.quads.area), uint32(maxOverdraw*spirv.SplatAreaUnits)
	if s.tiles.tooLong {
		maxArea = math.MaxUint32
	}
	f.fullFloats = f.features.hasSegments() // which count however faint, and would round to nothing
	f.addProjection(false, area)
	sorted, source := f.keys.buffer, uint32(spirv.SplatOrderOfStorage)
	count := g.Uniforms("splat count", gpu.Bytes([]uint32{uint32(s.slots)}))
	switch {
	case f.features.unsorted() || f.config.Sort == NoSort:
	case f.config.Sort == SortOnCPU:
		if err := s.order.open(s); err != nil {
			return err
		}
		sorted, source, f.sortsOnCPU = g.ImportBuffer("CPU order", s.order.buffer), spirv.SplatOrderOfAll, true
	default:
		sorted, count = radix.Sort(g, f.keys.buffer, s.slots)
		source = spirv.SplatOrderOfSeen
	}
	draw := g.Buffer("quad draw", gpu.SizeOf[gpu.IndexedDraw]())
	g.Compute(framegraph.Compute{
		Name: "count quads", Shader: "splats/instances.comp",
		Bind: framegraph.Bindings{"Seen": count, "Area": area, "Draw": draw, "Needs": f.needs},
		Push: gpu.BytesOf(&maxArea), Groups: framegraph.Groups{1},
	})

	f.blend = func(d *drawing) {
		pass := f.quadPass(d)
		pass.Name, pass.Constants = "draw quads", []uint32{0: source, featuresConstant: uint32(d.features)}
		pass.Bind = pass.Bind.With(framegraph.Bindings{"CameraBlock": f.camera, "TablesBlock": f.tablesBlock, "Seen": count})
		pass.Uses = append(pass.Uses, addressed{sorted, &f.tables.Sorted}.use(gpu.RasterRead), framegraph.Use{Buffer: draw, Access: gpu.IndirectRead})
		pass.Record = func(r framegraph.Recorder) {
			r.BindIndices(s.quads.indices)
			r.DrawIndexedIndirect(r.Buffer(draw))
		}
		g.Raster(pass)
	}
	return nil
}

// quadPass chooses the shaders, the targets and how they are blended.
func (f *Frame) quadPass(d *drawing) framegraph.Raster {
	pass := framegraph.Raster{State: gpu.RasterState{Blend: gpu.Over}}
	for _, layer := range d.layers() {
		if layer.used {
			pass.Targets = append(pass.Targets, framegraph.Target{Image: *layer.image, Clear: true})
		}
	}
	if !d.features.hasTraits() && !d.GlassDepth.Valid() && !d.Veils.Valid() {
		pass.Shaders, pass.Uses = []string{"splats/quad.vert", "splats/quad.frag"}, f.records(gpu.RasterRead)
		if d.MeshDepth.Valid() {
			pass.Targets, pass.State.Depth = append(pass.Targets, framegraph.Target{Image: d.MeshDepth}), gpu.TestDepth
		}
		return pass
	}

	veils, fragment := new(spirv.SplatVeils), "splats/styled"
	if d.features.Emits() {
		fragment += "_light"
	}
	if d.features.Relit() {
		fragment += "_relit"
	}
	pass.Shaders, pass.Push = []string{"splats/styled.vert", fragment + ".frag"}, gpu.BytesOf(veils)
	pass.Bind = framegraph.Bindings{"meshDepth": f.depthOrBlank(d.MeshDepth), "glassDepth": f.depthOrBlank(d.GlassDepth)}
	pass.Uses = f.layerUses(d, gpu.RasterRead, veils)
	switch {
	case d.features.only(scenes.BlendMax):
		pass.State.Blend = gpu.Max
	case d.features.only(scenes.BlendOpaque):
		pass.State = gpu.RasterState{Depth: gpu.TestAndWriteDepth}
		pass.Targets = append(pass.Targets, framegraph.Target{Image: f.graph.Image("nearest splat", gpu.Depth32, f.width, f.height), Clear: true})
	}
	return pass
}
