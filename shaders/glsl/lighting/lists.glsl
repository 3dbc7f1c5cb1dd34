// The direct light at a surface point: the sum over the list that the mode picks,
// always in the order of the lights' ids.
#ifndef LIGHTING_LISTS
#define LIGHTING_LISTS

#include "lighting/masks.glsl"
#include "lighting/reflect.glsl"

#ifndef MORE_CONSTANTS
#define MORE_CONSTANTS
#endif
layout(push_constant) uniform BatchBlock {
    LightBatch batch;
    MORE_CONSTANTS
};
layout(std430) readonly buffer Tiles { uint tiles[]; };

uvec3 cellSlabs(uvec2 pixel, float z) {
    uvec2 cell = pixel >> LightCellShift;
    return grid.mode == LightModeClustered ? uvec3(columnSlab(cell.x), rowSlab(cell.y), sliceSlab(sliceAt(z))) : ViewSlabs;
}

bool hasTileList(uvec2 pixel) {
    return grid.mode == LightModeTiled && tiles[tileRecord(pixel >> LightTileShift)] <= grid.tileCapacity;
}

// The length of the list that the mode gives the point.
uint listLength(uvec2 pixel, float z) {
    if (hasTileList(pixel)) {
        return tiles[tileRecord(pixel >> LightTileShift)];
    }
    uvec3 slabs = cellSlabs(pixel, z);
    uint count = 0;
    for (uint word = 0; word < grid.words; word += 4) {
        count += countLights(cellWords(slabs, word));
    }
    return count;
}

#ifdef WALK_TOGETHER
#include "lighting/walk_together.glsl"
#else
void addCellLights(inout vec3 sum, Receiver r, uvec3 slabs) {
    for (uint word = batch.firstWord; word < batch.endWord; word += 4) {
        for (uvec4 bits = cellWords(slabs, word); bits != uvec4(0);) {
            addLightInRange(sum, r, 32 * word + takeLowest(bits));
        }
    }
}
#endif

// Where WALK_TOGETHER is the size of the workgroup, the whole subgroup must call this, with pixels of one tile.
void addDirectLight(inout vec3 sum, Receiver r, uvec2 pixel, float z) {
    bool first = batch.firstWord == 0;
    if (HasDirectionalLights && first) {
        addDirectionalLights(sum, r);
    }
    if (!HasLocalLights) {
        return;
    }
    if (!hasTileList(pixel)) {
        addCellLights(sum, r, cellSlabs(pixel, z));
    } else if (first) {
        uint record = tileRecord(pixel >> LightTileShift), count = tiles[record];
        for (uint i = 1; i <= count; i++) {
            addLightInRange(sum, r, tiles[record + i]);
        }
    }
}

#endif
