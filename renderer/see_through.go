package renderer

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/renderer/meshes"
	"driftview/spirv"
	"driftview/splats"
)

const (
	veilSize = 16
	// A picture starts with room for so many veils.
	firstVeilsPerPixel, mostFirstVeils = 1, 4 << 20
	// veilPasses is how many passes of a frame can collect veils: one behind the glass, and one in front.
	veilPasses = 2
)

// veilRoom is the number of veils that a canvas has room for, which grows with need.
type veilRoom struct {
	capacity int
	// report gets the number of veils that each pass had.
	report gpu.Buffer
}

func (v *veilRoom) allocate(scope *gpu.Scope, pixels int) (err error) {
	v.capacity = min(firstVeilsPerPixel*pixels, mostFirstVeils) + 1
	if v.report, err = scope.NewBuffer("veil needs", 4*veilPasses, gpu.OnHost); err == nil {
		clear(v.report.Bytes())
	}
	return err
}

var errTooManyVeils = errors.New("a pixel has more blended surfaces than this driver can sort, which is about 2,000: use Mesa 26 or a GPU")

// unsorted reports whether the driver cut a sort short in the frame that has just run.
func (v *veilRoom) unsorted() bool {
	return v.capacity > 0 && slices.Contains(gpu.Cast[uint32](v.report.Bytes()), spirv.VeilsUnsorted)
}

// grow reports whether the frame that has just run lacked room, which the next graph will have.
func (v *veilRoom) grow() (lacked bool) {
	if v.capacity == 0 {
		return false
	}
	for _, count := range gpu.Cast[uint32](v.report.Bytes()) {
		if taken := int(count); taken >= v.capacity {
			v.capacity, lacked = min(taken+taken/2+1, math.MaxUint32), true
		}
	}
	return lacked
}

func (c *Canvas) hasVeils() bool {
	return c.renderer.meshes != nil && c.renderer.meshes.Has(meshes.Blended)
}

// veilConstants is the push constants of a pass that collects veils.
type veilConstants struct {
	lights spirv.LightBatch
	pool   spirv.VeilPool
}

// addVeils lays the blended meshes over color in order of depth, and returns the window with their lists.
func (b *frameBuilder) addVeils(window splats.Window, purpose meshes.Purpose, color framegraph.Image) splats.Window {
	if !b.hasVeils() {
		return window
	}
	constants := &veilConstants{b.allLights, spirv.VeilPool{Capacity: uint32(b.veils.capacity)}}
	g, pool := b.graph, &constants.pool
	if b.renderer.Device().LoopLimit > 0 {
		pool.ProbeTurns = 3
	}
	g.Stage(StageShading)
	taken := g.Uniforms("veils taken", make([]byte, 4))
	window.VeilHeads, window.Veils = g.Buffer("veil heads", 4*b.width*b.height), g.Buffer("veils", veilSize*b.veils.capacity)
	uses := func(access gpu.Access) []framegraph.Use {
		return []framegraph.Use{
			{Buffer: window.VeilHeads, Access: access, Address: &pool.Heads},
			{Buffer: window.Veils, Access: access, Address: &pool.Veils},
			{Buffer: taken, Access: access, Address: &pool.Taken},
		}
	}
	g.Fill(window.VeilHeads, 0)

	pass := b.forwardPass("blended meshes", meshes.Blended, "_veil")
	const collects = gpu.RasterRead | gpu.RasterWrite
	pass.State.Depth, pass.Push = gpu.TestDepth, gpu.BytesOf(constants)
	pass.Uses = uses(collects)
	b.addMeshPass(pass, meshes.Blended, purpose, b.depth)

	behindGlass := flag(purpose == meshes.ForBehindGlass)
	g.Compute(framegraph.Compute{
		Name: "sort veils", Shader: "frame/veils.comp", Constants: []uint32{behindGlass}, Uses: uses(gpu.ComputeRead | gpu.ComputeWrite),
		Push: gpu.BytesOf(pool),
		Bind: framegraph.Bindings{
			"CameraBlock": b.cameraBlock, "meshColor": color,
			"meshDepth": b.depth, "glassDepth": cmp.Or(window.GlassDepth, b.depth),
		},
		Groups: framegraph.Groups{gpu.DivCeil(b.width, spirv.ShadeGroupSize), gpu.DivCeil(b.height, spirv.ShadeGroupSize)},
	})
	g.CopyBuffer(g.ImportBuffer("veil needs", b.veils.report.Slice(4*int(behindGlass), 4)), taken.Slice(0, 4))
	return window
}

// addGlass draws what is behind the glass, and then the glass that shows it.
func (b *frameBuilder) addGlass() {
	g := b.graph
	if b.renderer.ShowsGlass(b.config) {
		behind := b.addBehindGlass()
		g.Stage(StageShading)
		b.layeredBindings["behindGlass"] = g.Duplicate("behind glass", behind, gpu.FullMipChain(b.width, b.height)).Through(gpu.Trilinear)
		if small := b.overview.canvas; small != nil {
			b.layeredBindings["overview"] = g.ImportImage("overview", small.picture).Through(gpu.Trilinear)
		}
	}
	g.Stage(StageShading)
	b.addLayerWithExtensions(meshes.Glass)
}

// addBehindGlass returns the picture without the nearest glass and all that is in front of that.
func (b *frameBuilder) addBehindGlass() framegraph.Image {
	b.graph.Stage(StageShading)
	behind, window := b.color, splats.Window{MeshDepth: b.depth}
	if b.hasVeils() || b.splats != nil {
		window.GlassDepth = b.addGlassDepth()
	}
	if b.hasVeils() {
		behind = b.graph.Duplicate("meshes behind glass", b.color, 1)
		window = b.addVeils(window, meshes.ForBehindGlass, behind)
	}
	return b.flatten("splats behind glass", b.addSplats(window, behind))
}

func (b *frameBuilder) addGlassDepth() framegraph.Image {
	depth := b.graph.Image("glass depth", gpu.Depth32, b.width, b.height)
	for _, layer := range []meshes.Layer{meshes.Glass, meshes.Blended} {
		if b.renderer.meshes.Has(layer) {
			b.addMeshPass(framegraph.Raster{Name: "nearest glass", State: gpu.RasterState{Depth: gpu.TestAndWriteDepth}}, layer, meshes.ForGlassDepth, depth)
		}
	}
	return depth
}
