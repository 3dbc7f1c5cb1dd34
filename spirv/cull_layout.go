// Code generated from shaders/glsl/cull/layout.glsl. DO NOT EDIT.

package spirv

const CullGroupSize = 256

// What a piece must pass, besides the frustum.
const CullByFrustum = 0
const CullByHistory = 1 // it passed CullByDepth in the last frame
const CullByDepth = 2

// The depth pyramid is a small pyramid for each square block of pixels. Its
// finest texel has 2^PyramidShift pixels a side, and its coarsest is the block.
const PyramidShift = 2
const PyramidLevels = 5
const PyramidBlockSize = 64
const PyramidBlockTexels = 341

// CullPiece is what is kept or dropped as one: an instance, or a chunk of one.
type CullPiece struct {
	Instance uint32
	Box      uint32
}

// CullBox is in the mesh's own space.
type CullBox struct {
	Center    [3]float32
	Triangles float32 // in it
	HalfSize  [3]float32
	Unused    float32
}

// CullDraw is an indexed draw. In a plan, its instances are a range of pieces.
type CullDraw struct {
	Indices       uint32
	Instances     uint32
	FirstIndex    uint32
	FirstVertex   uint32
	FirstInstance uint32
}

type CullCounts struct {
	Pieces uint32
	Draws  uint32
}
