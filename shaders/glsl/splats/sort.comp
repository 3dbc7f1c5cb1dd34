#version 460
// Sorts one run of a bin's list in shared memory, by key and then by index.
//
// The sort is by interpolation. A coarse histogram of the keys estimates each
// entry's rank, entries are bucketed by that estimate, and the few that share a
// bucket are ranked by comparison.
#extension GL_EXT_control_flow_attributes : require

#include "splats/run.glsl"

layout(std430) restrict readonly buffer Cuts { Cut cuts[]; };
layout(std430) restrict readonly buffer Launches { SplatLaunches launches; };

#define FOR_OWN(i) [[unroll]] for (uint i = 0; i < PerThread; i++) if (i * Threads + thread < count)

uint thread, count;
uint64_t own[PerThread];
// Each entry's bucket, then that bucket's span; and its place in the bucket.
uint buckets[PerThread], slots[PerThread];

// A span is where a bucket starts, above its size.
uint spanOf(uint start, uint size) { return start << 16 | size; }
uint startOf(uint span) { return span >> 16; }
uint sizeOf(uint span) { return span & 0xffff; }

uvec2 rangeOf(uvec4 words) {
    return sharedRange(uvec2(min(min(words.x, words.y), min(words.z, words.w)), max(max(words.x, words.y), max(words.z, words.w))));
}

// Counts the entries of each bucket in the first half of held.
void estimateRanks() {
    [[unroll]] for (uint i = 0; i < PerThread; i++) {
        held[i * Threads + thread] = 0;
    }
    uvec4 spots = uvec4(keyOf(own[0]), keyOf(own[1]), keyOf(own[2]), keyOf(own[3]));
    uvec2 range = rangeOf(spots);
    if (range.x == range.y) { // as in a sheet that faces the camera: the indices decide
        barrier();
        spots = uvec4(own[0], own[1], own[2], own[3]) >> 1; // halved, so that their range fits a word
        range = rangeOf(spots);
    }
    // Stretched over 32 bits, a spot's top 8 are its coarse bucket.
    spots = (spots - range.x) * (~0u / (range.y - range.x + 1));
    FOR_OWN(i) atomicAdd(coarse[spots[i] >> 24], 1);
    barrier();
    uint size = coarse[thread];
    coarse[thread] = spanOf(sumBefore(size), size);
    barrier();
    FOR_OWN(i) {
        uint span = coarse[spots[i] >> 24];
        buckets[i] = startOf(span) + (((spots[i] >> 8) & 0xffff) * sizeOf(span) >> 16);
        slots[i] = atomicAdd(held[buckets[i]], 1);
    }
    barrier();
}

// Replaces those counts by the entries, bucket after bucket.
void fillBuckets() {
    uint sizes[PerThread], sum = 0;
    [[unroll]] for (uint i = 0; i < PerThread; i++) {
        sizes[i] = held[thread * PerThread + i];
        sum += sizes[i];
    }
    uint start = sumBefore(sum);
    [[unroll]] for (uint i = 0; i < PerThread; i++) {
        held[thread * PerThread + i] = spanOf(start, sizes[i]);
        start += sizes[i];
    }
    barrier();
    FOR_OWN(i) buckets[i] = held[buckets[i]];
    barrier();
    FOR_OWN(i) hold(startOf(buckets[i]) + slots[i], own[i]);
    barrier();
}

void storeInOrder(uint i, uint firstPlace) {
    if (i * Threads + thread < count) {
        uint rank = startOf(buckets[i]), end = rank + sizeOf(buckets[i]);
        [[dont_unroll]] for (uint other = rank; other < end; other++) {
            rank += uint(heldAt(other) < own[i]);
        }
        Words(tables.sorted).at[firstPlace + rank] = uint(own[i]);
    }
}

void main() {
    uint run = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x, known = min(run, cuts.length() - 2);
    Cut start = cuts[known], end = cuts[known + 1];
    if (run >= launches.runs) {
        return;
    }
    thread = threadIndex();
    if (start.place + SplatRunLength >= start.listEnd) {
        end = Cut(start.listEnd, start.listEnd, start.listEnd, start.listEnd);
        if (thread < (-start.listEnd & 3)) {
            Words(tables.sorted).at[start.listEnd + thread] = 0; // padding, whose mask covers nothing
        }
    }
    Border from = settle(start), to = settle(end);
    count = to.place - from.place;
    if ((from.entry | to.entry) != 0) {
        gather(start, from, end, to);
        [[unroll]] for (uint i = 0; i < PerThread; i++) own[i] = heldAt(min(i * Threads + thread, count - 1));
        barrier();
    } else {
        [[unroll]] for (uint i = 0; i < PerThread; i++) own[i] = entryAt(from.place + min(i * Threads + thread, count - 1));
    }

    estimateRanks();
    fillBuckets();
    // A loop around a loop is not unrolled, and would put the arrays in memory.
    storeInOrder(0, from.place);
    storeInOrder(1, from.place);
    storeInOrder(2, from.place);
    storeInOrder(3, from.place);
}
