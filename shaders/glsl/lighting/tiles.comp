#version 460
// Forward+: a subgroup lists the lights of a tile, or flags the tile if they do not fit.
#extension GL_KHR_shader_subgroup_arithmetic : require

#include "lighting/masks.glsl"

layout(local_size_x = 32 * LightTilesPerGroup) in;
layout(std430) writeonly buffer Tiles { uint tiles[]; };

void listTile(uvec2 tile) {
    uvec3 slabs = uvec3(columnSlab(tile.x), rowSlab(tile.y), ViewSlabs.z);
    uint record = tileRecord(tile), count = 0;
    for (uint first = 0; first < grid.words && count <= grid.tileCapacity; first += 4 * gl_SubgroupSize) {
        uint word = first + 4 * gl_SubgroupInvocationID;
        uvec4 bits = word < grid.words ? cellWords(slabs, word) : uvec4(0);
        uint mine = countLights(bits), at = count + subgroupExclusiveAdd(mine);
        count += subgroupAdd(mine);
        while (count <= grid.tileCapacity && bits != uvec4(0)) {
            tiles[record + ++at] = 32 * word + takeLowest(bits);
        }
    }
    if (subgroupElect()) {
        tiles[record] = count;
    }
}

void main() {
    uint end = min((gl_WorkGroupID.x + 1) * LightTilesPerGroup, grid.columns);
    for (uint column = gl_WorkGroupID.x * LightTilesPerGroup + gl_SubgroupID; column < end; column += gl_NumSubgroups) {
        listTile(uvec2(column, gl_WorkGroupID.y));
    }
}
