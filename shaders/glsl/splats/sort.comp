#version 460
// Sorts one run of a bin's list in shared memory, by key and then by index.
//
// A run reaches from one cut to the next. A cut in a small cell moves back to the
// cell's start. One in a large cell moves back to a key that both of its runs
// find alike, by narrowing a histogram.
//
// The sort is by interpolation. A coarse histogram of the keys estimates each
// entry's rank, entries are bucketed by that estimate, and the few that share a
// bucket are ranked by comparison.
#extension GL_EXT_control_flow_attributes : require

#include "splats/cuts.glsl"
#include "splats/tables.glsl"

const uint Threads = 256, PerThread = 8, MaxRun = Threads * PerThread;
// How far a cut may move back.
const uint Slack = MaxRun - SplatRunLength;

layout(local_size_x = Threads) in;

#include "sort/group.glsl"

layout(std430) restrict readonly buffer Cuts { Cut cuts[]; };
layout(std430) restrict readonly buffer SortGroups { uvec3 sortGroups; uint runs; };

shared uint64_t held[MaxRun];
shared uint fine[MaxRun], coarse[Threads];
shared uint leastKey, greatestKey, gathered;
shared uvec2 chosen;

// An entry as a number that compares in drawing order.
uint64_t entryAt(uint place) { return packUint2x32(Pairs(tables.entries).at[place]); }
uint keyOf(uint64_t entry) { return uint(entry >> 32); }

// The least and greatest of all threads' keys. Also clears the coarse histogram.
uvec2 keyRange(uvec2 own) {
    coarse[threadIndex()] = 0;
    if (threadIndex() == 0) {
        leastKey = ~0u;
        greatestKey = 0;
    }
    own = uvec2(subgroupMin(own.x), subgroupMax(own.y));
    barrier();
    if (subgroupElect()) {
        atomicMin(leastKey, own.x);
        atomicMax(greatestKey, own.y);
    }
    barrier();
    return uvec2(leastKey, greatestKey);
}

uvec2 widened(uvec2 range, uint64_t entry) { return uvec2(min(range.x, keyOf(entry)), max(range.y, keyOf(entry))); }

// Where a run really starts: the entries of the cut's cell that are less than
// entry belong to the run before. An entry of zero leaves the cell whole.
struct Border {
    uint place;
    uint64_t entry;
};

Border settle(Cut cut) {
    Border border = Border(cut.cellStart, 0);
    if (cut.place - cut.cellStart <= Slack) {
        return border;
    }
    uint thread = threadIndex();
    uvec2 range = uvec2(~0u, 0);
    for (uint i = cut.cellStart + thread; i < cut.cellEnd; i += Threads) {
        range = widened(range, entryAt(i));
    }
    range = keyRange(range);
    border.entry = uint64_t(range.x) << 32;
    for (int shift = findMSB(range.y - range.x) + 25; cut.place - border.place > Slack; shift = max(shift - 8, 0)) {
        for (uint i = cut.cellStart + thread; i < cut.cellEnd; i += Threads) {
            uint64_t entry = entryAt(i), bucket = (entry - border.entry) >> shift;
            if (entry >= border.entry && bucket < Threads) {
                atomicAdd(coarse[uint(bucket)], 1);
            }
        }
        barrier();
        uint count = coarse[thread], place = border.place + sumBefore(count);
        coarse[thread] = 0;
        if (cut.place - place < count) {
            chosen = uvec2(place, thread);
        }
        barrier();
        border = Border(chosen.x, border.entry + (uint64_t(chosen.y) << shift));
    }
    return border;
}

// Collects into held the entries between two borders, one of which splits a cell.
void gather(Cut start, Border from, Cut end, Border to) {
    if (threadIndex() == 0) {
        gathered = 0;
    }
    barrier();
    uint last = to.entry != 0 ? end.cellEnd : to.place;
    for (uint i = start.cellStart + threadIndex(); i < last; i += Threads) {
        uint64_t entry = entryAt(i);
        if (entry >= from.entry && entry <= to.entry - 1) {
            held[atomicAdd(gathered, 1)] = entry;
        }
    }
    barrier();
}

#define FOR_OWN(i) [[unroll]] for (uint i = 0; i < PerThread; i++) if (i * Threads + thread < count)

void main() {
    uint run = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x, thread = threadIndex();
    if (run >= runs) {
        return;
    }
    Cut start = cuts[run], end = Cut(start.listEnd, start.listEnd, start.listEnd, start.listEnd);
    if (start.place + SplatRunLength < start.listEnd) {
        end = cuts[run + 1];
    }
    Border from = settle(start), to = settle(end);
    uint count = to.place - from.place;
    uint64_t own[PerThread];
    if ((from.entry | to.entry) != 0) {
        gather(start, from, end, to);
        FOR_OWN(i) own[i] = held[i * Threads + thread];
    } else {
        FOR_OWN(i) own[i] = entryAt(from.place + i * Threads + thread);
    }

    uvec2 range = uvec2(~0u, 0);
    FOR_OWN(i) range = widened(range, own[i]);
    [[unroll]] for (uint i = 0; i < PerThread; i++) {
        fine[i * Threads + thread] = 0;
    }
    range = keyRange(range);
    // Fixed point, with the coarse bucket in the top 8 bits.
    uint stretch = ~0u / (range.y - range.x + 1), spots[PerThread];
    FOR_OWN(i) {
        spots[i] = (keyOf(own[i]) - range.x) * stretch;
        atomicAdd(coarse[spots[i] >> 24], 1);
    }
    barrier();
    uint inCoarse = coarse[thread];
    coarse[thread] = sumBefore(inCoarse) << 16 | inCoarse;
    barrier();

    FOR_OWN(i) {
        uint span = coarse[spots[i] >> 24];
        uint bucket = (span >> 16) + ((spots[i] >> 8 & 0xffff) * (span & 0xffff) >> 16);
        spots[i] = bucket << 16 | atomicAdd(fine[bucket], 1);
    }
    barrier();
    uint sizes[PerThread], sum = 0;
    [[unroll]] for (uint i = 0; i < PerThread; i++) {
        sizes[i] = fine[thread * PerThread + i];
        sum += sizes[i];
    }
    uint before = sumBefore(sum);
    [[unroll]] for (uint i = 0; i < PerThread; i++) {
        fine[thread * PerThread + i] = before << 16 | sizes[i];
        before += sizes[i];
    }
    barrier();

    FOR_OWN(i) {
        uint span = fine[spots[i] >> 16];
        held[(span >> 16) + (spots[i] & 0xffff)] = own[i];
        spots[i] = span;
    }
    barrier();
    FOR_OWN(i) {
        uint rank = spots[i] >> 16, last = rank + (spots[i] & 0xffff);
        for (uint other = rank; other < last; other++) {
            rank += uint(held[other] < own[i]);
        }
        fine[rank] = uint(own[i]);
    }
    barrier();
    FOR_OWN(i) Words(tables.sorted).at[from.place + i * Threads + thread] = fine[i * Threads + thread];
}
