package splats

import (
	"math"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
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

func (f *frame) addQuads() {
	g := f.graph
	area, maxArea := g.ImportBuffer("quad area", f.quads.area), uint32(maxOverdraw*spirv.SplatAreaUnits)
	if f.tiles.tooLong {
		maxArea = math.MaxUint32
	}
	f.addProjection(false, area)
	order, seen := radix.Sort(g, f.keys.buffer, f.slots)
	draw := g.Buffer("quad draw", gpu.SizeOf[gpu.IndexedDraw]())
	g.Compute(framegraph.Compute{
		Name: "count quads", Shader: "splats/instances.comp",
		Bind: framegraph.Bindings{"Seen": seen, "Area": area, "Draw": draw, "Needs": f.needs},
		Push: gpu.BytesOf(&maxArea), Groups: framegraph.Groups{1},
	})

	pass := framegraph.Raster{
		Name: "draw quads", Shaders: []string{"splats/quad.vert", "splats/quad.frag"},
		Bind: framegraph.Bindings{"CameraBlock": f.camera, "TablesBlock": f.tablesBlock, "Seen": seen},
		Uses: []framegraph.Use{
			f.projected.use(gpu.RasterRead), addressed{order, &f.tables.Sorted}.use(gpu.RasterRead),
			{Buffer: draw, Access: gpu.IndirectRead},
		},
		Targets: []framegraph.Target{{Image: f.picture, Clear: true}},
		State:   gpu.RasterState{Blend: gpu.Over},
		Record: func(r framegraph.Recorder) {
			r.BindIndices(f.quads.indices)
			r.DrawIndexedIndirect(r.Buffer(draw))
		},
	}
	if f.meshDepth.Valid() {
		pass.Targets, pass.State.Depth = append(pass.Targets, framegraph.Target{Image: f.meshDepth}), gpu.TestDepth
	}
	g.Raster(pass)
}
