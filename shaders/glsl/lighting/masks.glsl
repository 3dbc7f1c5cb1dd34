// Reading the slabs' masks. A cell's lights are those in all three of its slabs.
#ifndef LIGHTING_MASKS
#define LIGHTING_MASKS

#include "lighting/grid.glsl"

layout(std430) readonly buffer Masks { uvec4 masks[]; };

const uvec3 ViewSlabs = uvec3(0, 1, 2);

// 128 lights of a cell, starting at a word that is a multiple of 4.
uvec4 cellWords(uvec3 slabs, uint word) {
    uvec3 at = (slabs * grid.words + word) / 4;
    return masks[at.x] & masks[at.y] & masks[at.z];
}

uint countLights(uvec4 bits) {
    ivec4 counts = bitCount(bits);
    return counts.x + counts.y + counts.z + counts.w;
}

// Removes the lowest set bit of a mask that is not empty, and returns its index.
uint takeLowest(inout uint bits) {
    uint index = findLSB(bits);
    bits &= bits - 1;
    return index;
}

uint takeLowest(inout uvec4 bits) {
    if (bits.x != 0) return takeLowest(bits.x);
    if (bits.y != 0) return 32 + takeLowest(bits.y);
    if (bits.z != 0) return 64 + takeLowest(bits.z);
    return 96 + takeLowest(bits.w);
}

// Where a tile's record starts in Tiles: a count, which is above the capacity if
// the tile overflowed, and then the ids.
uint tileRecord(uvec2 tile) { return (tile.y * grid.columns + tile.x) * (grid.tileCapacity + 1); }

#endif
