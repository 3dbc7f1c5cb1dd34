#version 460
// Writes an entry into each cell that a splat touches, in any order. An entry is
// the splat's index above a mask, and its key.
#extension GL_KHR_shader_subgroup_shuffle : require

#include "splats/layout.glsl"

layout(local_size_x = SplatChunkSize) in;

#include "splats/blocks.glsl"

layout(push_constant) uniform Push { uint firstChunk; };
layout(std430) restrict buffer Cursors { uint cursors[]; };

uint indexOf(uint thread) { return (firstChunk + gl_WorkGroupID.x) * SplatChunkSize + thread; }

// The mask has a bit for each quarter of the bin's height that the box touches,
// and then, if there is room, for each quarter of its width.
void store(Block block, uvec4 places) {
    ivec2 origin = ivec2(block.bin * 4);
    ivec2 first = max(ivec2(pixelOf(block.footprint.box.x) >> (tables.binShift - 2)) - origin, 0);
    ivec2 last = min(ivec2(pixelOf(block.footprint.box.y) >> (tables.binShift - 2)) - origin, 7);
    uvec2 quarters = (uvec2(2) << last) - (uvec2(1) << first);
    uint index = indexOf(block.thread) << tables.maskBits;
    [[unroll]] for (uint i = 0; i < 4; i++) {
        uint rows = (quarters.y >> (i / 2 * 4)) & 15, columns = (quarters.x >> (i % 2 * 4) << 4) & ((1u << tables.maskBits) - 1);
        if (covers(block, i) && places[i] < tables.capacity) {
            Pairs(tables.entries).at[places[i]] = uvec2(index | rows | columns, block.footprint.key);
        }
    }
}

void main() {
    uint index = indexOf(threadIndex());
    Footprint footprint = Footprint(Words(tables.keys).at[index], Pairs(tables.boxes).at[index]);
    Block first = firstBlock(footprint);
    uvec4 peers = peersOf(first), taken = uvec4(0), ranks;
    uint leader = subgroupBallotFindLSB(peers);
    [[unroll]] for (uint i = 0; i < 4; i++) {
        uvec4 takers = peers & subgroupBallot(covers(first, i));
        uint count = subgroupBallotBitCount(takers);
        ranks[i] = subgroupBallotExclusiveBitCount(takers);
        if (leader == gl_SubgroupInvocationID && count > 0) {
            taken[i] = atomicAdd(cursors[cellOf(first, i)], count);
        }
    }

    uint further = shareFurtherBlocks(footprint);
    store(first, subgroupShuffle(taken, leader) + ranks);
    for (uint next = threadIndex(); next < further; next += SplatChunkSize) {
        Block block = furtherBlock(next);
        uvec4 places = uvec4(0);
        [[unroll]] for (uint i = 0; i < 4; i++) {
            if (covers(block, i)) {
                places[i] = atomicAdd(cursors[cellOf(block, i)], 1);
            }
        }
        store(block, places);
    }
}
