#ifndef SPLATS_BLOCKS
#define SPLATS_BLOCKS
#extension GL_KHR_shader_subgroup_ballot : require
// Finds the cells that a chunk's boxes touch, in blocks of 2×2 bins. Each thread
// keeps its splat's first block, and the workgroup shares the rest out evenly, so
// that a huge splat does not hold up one thread.

#include "sort/group.glsl"
#include "splats/tables.glsl"

layout(std140) uniform DepthsBlock { SplatDepths depths; };

// A splat's key, and the first and last pixel of its box as x | y << 16.
// A splat that is not seen has the key SortOmitted and a box of zeros.
struct Footprint {
    uint key;
    uvec2 box;
};

struct Block {
    uint thread; // that the splat belongs to
    Footprint footprint;
    uvec2 bin; // at the top left
    uint cell; // of that bin
};

uvec2 pixelOf(uint corner) { return uvec2(corner & 0xffff, corner >> 16); }
uvec2 binOf(uint corner) { return pixelOf(corner) >> tables.binShift; }

Block blockAt(uint thread, Footprint footprint, uvec2 bin) {
    precise float depth = float(max(footprint.key, depths.firstKey) - depths.firstKey) * depths.slabScale;
    uint slab = uint(min(depth, 0.99999) * 65536.0) >> (16 - tables.slabShift);
    return Block(thread, footprint, bin, (bin.y * tables.binColumns + bin.x) << tables.slabShift | slab);
}

// A block's bins are numbered from 0 to 3, row by row. A cell is one slab of depth in one bin.
bool covers(Block block, uint i) {
    uvec2 last = binOf(block.footprint.box.y);
    return block.footprint.key != SortOmitted && (i % 2 == 0 || block.bin.x < last.x) && (i / 2 == 0 || block.bin.y < last.y);
}

uint cellOf(Block block, uint i) { return block.cell + ((i / 2 * tables.binColumns + i % 2) << tables.slabShift); }

Block firstBlock(Footprint footprint) { return blockAt(threadIndex(), footprint, binOf(footprint.box.x)); }

// The lanes whose blocks are in the same place as this one's. Neighbours in a file
// often are, and sharing their atomics makes the scatter three times as fast.
// Only a few places are looked for; a lane that is left over is its own peer.
uvec4 peersOf(Block block) {
    const uint Places = 8;
    uvec4 peers = gl_SubgroupEqMask;
    uint unmatched = block.footprint.key == SortOmitted ? ~0u : block.cell;
    [[unroll]] for (uint i = 0; i < Places; i++) {
        bool same = unmatched == subgroupMin(unmatched) && unmatched != ~0u;
        uvec4 ballot = subgroupBallot(same);
        peers = same ? ballot : peers;
        unmatched = same ? ~0u : unmatched;
    }
    return peers;
}

shared uint blocksBefore[SplatChunkSize];
shared uvec4 footprints[SplatChunkSize];

uvec2 blocksAcross(uvec2 box) { return (binOf(box.y) - binOf(box.x)) / 2 + 1; }

// Returns how many blocks the workgroup has beyond the first ones.
uint shareFurtherBlocks(Footprint footprint) {
    uvec2 size = blocksAcross(footprint.box);
    uint total, before = sumBefore(size.x * size.y - 1, total);
    if (total > 0) {
        blocksBefore[threadIndex()] = before;
        footprints[threadIndex()] = uvec4(footprint.key, footprint.box, before);
        barrier();
    }
    return total;
}

Block furtherBlock(uint index) {
    uint thread = 0;
    [[unroll]] for (int bit = 7; bit >= 0; bit--) {
        thread += blocksBefore[thread + (1u << bit)] <= index ? 1u << bit : 0;
    }
    uvec4 found = footprints[thread];
    uint width = blocksAcross(found.yz).x, inBox = index - found.w + 1;
    uint row = uint((float(inBox) + 0.5) / float(width)); // faster than dividing integers
    return blockAt(thread, Footprint(found.x, found.yz), binOf(found.y) + 2 * uvec2(inBox - row * width, row));
}

#endif
