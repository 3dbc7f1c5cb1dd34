#version 460
// Forward+: lists the lights of each tile, or flags the tile if they do not fit.

#include "lighting/masks.glsl"

layout(local_size_x = LightTilesPerGroup) in;
layout(std430) writeonly buffer Tiles { uint tiles[]; };

void main() {
    uvec2 tile = gl_GlobalInvocationID.xy;
    if (tile.x >= grid.columns) {
        return;
    }
    uvec3 slabs = uvec3(columnSlab(tile.x), rowSlab(tile.y), ViewSlabs.z);
    uint record = tileRecord(tile), count = 0;
    for (uint word = 0; word < grid.words && count <= grid.tileCapacity; word += 4) {
        for (uvec4 bits = cellWords(slabs, word); bits != uvec4(0) && count <= grid.tileCapacity; count++) {
            uint id = 32 * word + takeLowest(bits);
            if (count < grid.tileCapacity) {
                tiles[record + 1 + count] = id;
            }
        }
    }
    tiles[record] = count;
}
