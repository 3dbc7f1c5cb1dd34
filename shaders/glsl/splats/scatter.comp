#version 460
// Writes an entry for each pair into its cell, in any order. An entry is the
// splat's index over a mask, and its key.

#include "splats/layout.glsl"

layout(local_size_x = SplatChunkSize) in;

#include "splats/pairs.glsl"

layout(push_constant) uniform Push { uint firstChunk; };
layout(std430) restrict buffer Cursors { uint cursors[]; };

// Places are asked for this many at a time, to overlap the waits.
const uint InFlight = 4;

uint indexOf(uint thread) { return (firstChunk + gl_WorkGroupID.x) * SplatChunkSize + thread; }

// The mask has a bit for each quarter of the bin's height that the box touches,
// and then, if there is room, for each quarter of its width.
uvec2 entryOf(Pair pair) {
    ivec2 origin = ivec2(pair.bin * 4);
    ivec2 first = max(ivec2(pixelOf(pair.footprint.box.x) >> (tables.binShift - 2)) - origin, 0);
    ivec2 last = min(ivec2(pixelOf(pair.footprint.box.y) >> (tables.binShift - 2)) - origin, 3);
    uvec2 quarters = (uvec2(2) << last) - (uvec2(1) << first);
    uint mask = (quarters.y | quarters.x << 4) & ((1u << tables.maskBits) - 1);
    return uvec2(indexOf(pair.thread) << tables.maskBits | mask, pair.footprint.key);
}

void store(uint place, uvec2 entry) {
    if (place < tables.capacity) {
        Pairs(tables.entries).at[place] = entry;
    }
}

void main() {
    const uint Nowhere = ~0u;
    uint index = indexOf(threadIndex());
    Footprint footprint = Footprint(Words(tables.keys).at[index], Pairs(tables.boxes).at[index]);
    Pair first = firstPair(footprint);
    uint firstPlace = footprint.key != SortOmitted ? atomicAdd(cursors[cellOf(first)], 1) : Nowhere;

    uint further = shareFurtherPairs(footprint);
    for (uint next = threadIndex(); next < further; next += InFlight * SplatChunkSize) {
        uint places[InFlight];
        uvec2 entries[InFlight];
        [[unroll]] for (uint i = 0; i < InFlight; i++) {
            places[i] = Nowhere;
            if (next + i * SplatChunkSize < further) {
                Pair pair = furtherPair(next + i * SplatChunkSize);
                places[i] = atomicAdd(cursors[cellOf(pair)], 1);
                entries[i] = entryOf(pair);
            }
        }
        [[unroll]] for (uint i = 0; i < InFlight; i++) {
            store(places[i], entries[i]);
        }
    }
    store(firstPlace, entryOf(first));
}
