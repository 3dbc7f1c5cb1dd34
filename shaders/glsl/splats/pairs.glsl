#ifndef SPLATS_PAIRS
#define SPLATS_PAIRS
#extension GL_EXT_control_flow_attributes : require
// Pairs a chunk's splats with the bins that their boxes touch. Each thread keeps
// its splat's first pair, and the workgroup shares the rest out evenly, so that
// a huge splat does not hold up one thread.

#include "sort/group.glsl"
#include "splats/tables.glsl"

layout(std140) uniform DepthsBlock { SplatDepths depths; };

// A splat's key, and the first and last pixel of its box as x | y << 16.
struct Footprint {
    uint key;
    uvec2 box;
};

struct Pair {
    uint thread; // that the splat belongs to
    Footprint footprint;
    uvec2 bin;
};

uvec2 pixelOf(uint corner) { return uvec2(corner & 0xffff, corner >> 16); }
uvec2 binOf(uint corner) { return pixelOf(corner) >> tables.binShift; }

// A cell is one slab of depth in one bin.
uint cellOf(Pair pair) {
    precise float depth = float(max(pair.footprint.key, depths.firstKey) - depths.firstKey) * depths.slabScale;
    uint slab = uint(min(depth, 0.99999) * 65536.0) >> (16 - tables.slabShift);
    return (pair.bin.y * tables.binColumns + pair.bin.x) << tables.slabShift | slab;
}

Pair firstPair(Footprint footprint) { return Pair(threadIndex(), footprint, binOf(footprint.box.x)); }

shared uint pairsBefore[SplatChunkSize];
shared uvec4 footprints[SplatChunkSize];

// Returns how many pairs the workgroup has beyond the first ones.
uint shareFurtherPairs(Footprint footprint) {
    uvec2 size = binOf(footprint.box.y) - binOf(footprint.box.x) + 1;
    uint total, before = sumBefore(footprint.key == SortOmitted ? 0 : size.x * size.y - 1, total);
    pairsBefore[threadIndex()] = before;
    footprints[threadIndex()] = uvec4(footprint.key, footprint.box, before);
    barrier();
    return total;
}

Pair furtherPair(uint index) {
    uint thread = 0;
    [[unroll]] for (int bit = 7; bit >= 0; bit--) {
        thread += pairsBefore[thread + (1u << bit)] <= index ? 1u << bit : 0;
    }
    uvec4 found = footprints[thread];
    uvec2 first = binOf(found.y);
    uint width = binOf(found.z).x - first.x + 1, inBox = index - found.w + 1;
    uint row = uint((float(inBox) + 0.5) / float(width)); // faster than dividing integers
    return Pair(thread, Footprint(found.x, found.yz), first + uvec2(inBox - row * width, row));
}

#endif
