package meshes

import (
	"bytes"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/spirv"
)

// Culler adds the passes that cull on the GPU. Each of its lists takes three:
//
//  1. A thread tests the box of each piece, which is an instance or a chunk of one, and sets a bit.
//  2. One workgroup sums the bits, so that each piece knows how many before it are kept.
//  3. The kept transforms are packed in their order, and each draw is pointed at its part of them.
//
// No atomic counter decides a place, so the order of drawing is that of direct draws.
type Culler struct {
	plan                               *plan
	graph                              *framegraph.Graph
	camera, pieces, transforms         framegraph.Buffer
	boxes, plannedDraws, seenLastFrame framegraph.Buffer
}

// Kept is a list of draws that the GPU has made. The zero value stands for culling on the CPU.
type Kept struct{ draws, transforms framegraph.Buffer }

// NewCuller returns a culler for one frame graph, whose resources scope owns.
func (s *Set) NewCuller(g *framegraph.Graph, scope *gpu.Scope, camera framegraph.Buffer) (_ *Culler, err error) {
	if s.plan == nil {
		if s.plan, err = newPlan(s); err != nil {
			return nil, err
		}
	}
	c := &Culler{
		plan: s.plan, graph: g, camera: camera,
		pieces: g.ImportBuffer("pieces", s.plan.pieceBuffer), boxes: g.ImportBuffer("chunk bounds", s.plan.boxBuffer),
		transforms: g.ImportBuffer("instances", s.geometry.vertices[transformStream]), plannedDraws: g.ImportBuffer("planned draws", s.plan.drawBuffer),
	}
	// With everything seen before it, a first frame starts with a whole pass for depth.
	history, err := scope.NewBufferWith("pieces seen", bytes.Repeat([]byte{0xff}, c.bitsSize()))
	c.seenLastFrame = g.ImportBuffer("pieces seen", history)
	return c, err
}

// groups covers one piece more than there are, where the last draw ends.
func (c *Culler) groups() int { return len(c.plan.pieces)/spirv.CullGroupSize + 1 }

func (c *Culler) bitsSize() int { return c.groups() * spirv.CullGroupSize / 8 }

// InFrustum lists what the frustum touches.
func (c *Culler) InFrustum() Kept {
	return c.list("in frustum", []uint32{spirv.CullByFrustum}, c.graph.Buffer("pieces in frustum", c.bitsSize()), nil)
}

// SeenLastFrame lists what the frustum touches of that which Unoccluded kept in the last frame,
// without the pieces that span fewer pixels for each of their triangles than given.
func (c *Culler) SeenLastFrame(pixelsPerTriangle uint32) Kept {
	bits := c.graph.Buffer("occluders", c.bitsSize())
	return c.list("seen last frame", []uint32{spirv.CullByHistory, pixelsPerTriangle}, bits, framegraph.Bindings{"History": c.seenLastFrame})
}

// Unoccluded lists what the frustum touches and the depth so far does not hide.
func (c *Culler) Unoccluded(depth framegraph.Image, width, height int) Kept {
	blocks := framegraph.Groups{gpu.DivCeil(width, spirv.PyramidBlockSize), gpu.DivCeil(height, spirv.PyramidBlockSize)}
	pyramid := c.graph.Buffer("depth pyramid", 4*spirv.PyramidBlockTexels*blocks[0]*blocks[1])
	c.graph.Compute(framegraph.Compute{
		Name: "depth pyramid", Shader: "cull/pyramid.comp", Groups: blocks,
		Bind: framegraph.Bindings{"CameraBlock": c.camera, "depthBuffer": depth, "Pyramid": pyramid},
	})
	return c.list("unoccluded", []uint32{spirv.CullByDepth}, c.seenLastFrame, framegraph.Bindings{"Pyramid": pyramid})
}

func (c *Culler) list(name string, constants []uint32, bits framegraph.Buffer, inputs framegraph.Bindings) Kept {
	g, counts, groups := c.graph, gpu.BytesOf(&c.plan.counts), framegraph.Groups{c.groups()}
	starts := g.Buffer("counts "+name, bits.Size())
	kept := Kept{
		draws:      g.Buffer("draws "+name, c.plannedDraws.Size()),
		transforms: g.Buffer("instances "+name, len(c.plan.pieces)*gpu.SizeOf[transformRows]()),
	}
	pieces := framegraph.Bindings{"Pieces": c.pieces, "Transforms": c.transforms, "Kept": bits}
	g.Compute(framegraph.Compute{
		Name: "test " + name, Shader: "cull/test.comp", Constants: constants, Push: counts, Groups: groups,
		// The boxes fill the bindings that this test does not read.
		Bind: pieces.With(framegraph.Bindings{"CameraBlock": c.camera, "Boxes": c.boxes, "History": c.boxes, "Pyramid": c.boxes}, inputs),
	})
	g.Compute(framegraph.Compute{
		Name: "count " + name, Shader: "cull/scan.comp", Push: counts, Groups: framegraph.Groups{1},
		Bind: framegraph.Bindings{"Kept": bits, "Starts": starts},
	})
	g.Compute(framegraph.Compute{
		Name: "gather " + name, Shader: "cull/gather.comp", Push: counts, Groups: groups,
		Bind: pieces.With(framegraph.Bindings{"Starts": starts, "Plan": c.plannedDraws, "KeptTransforms": kept.transforms, "Draws": kept.draws}),
	})
	return kept
}
