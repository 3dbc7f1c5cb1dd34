#ifndef CULL_LAYOUT
#define CULL_LAYOUT

const uint CullGroupSize = 256;

// What a piece must pass, besides the frustum.
const uint CullByFrustum = 0;
const uint CullByHistory = 1; // it passed CullByDepth in the last frame
const uint CullByDepth = 2;

// The depth pyramid is a small pyramid for each square block of pixels. Its
// finest texel has 2^PyramidShift pixels a side, and its coarsest is the block.
const uint PyramidShift = 2;
const uint PyramidLevels = 5;
const uint PyramidBlockSize = 64;
const uint PyramidBlockTexels = 341;

// CullPiece is what is kept or dropped as one: an instance, or a chunk of one.
struct CullPiece {
    uint instance;
    uint box;
};

// CullBox is in the mesh's own space.
struct CullBox {
    vec3 center;
    float triangles; // in it
    vec3 halfSize;
    float unused;
};

// CullDraw is an indexed draw. In a plan, its instances are a range of pieces.
struct CullDraw {
    uint indices;
    uint instances;
    uint firstIndex;
    uint firstVertex;
    uint firstInstance;
};

struct CullCounts {
    uint pieces;
    uint draws;
};

#endif
