#ifndef SPLATS_RUN
#define SPLATS_RUN
// Finds the entries of a run, which reaches from one cut to the next.
//
// A cut near the start of its cell moves back there. One deep in a large cell moves
// back to an entry that both of its runs find alike, by narrowing a histogram.

#include "splats/tables.glsl"
#include "splats/work.glsl"

// Short runs keep shared memory small: an H100 has 48 KiB of it for each
// multiprocessor under Vulkan.
const uint Threads = 256, PerThread = 4, MaxRun = Threads * PerThread;
// How far a cut may move back.
const uint Slack = MaxRun - SplatRunLength;

layout(local_size_x = Threads) in;

#include "sort/group.glsl"

shared uint held[2 * MaxRun], coarse[Threads];
shared uint least, greatest, gathered;
shared uvec2 chosen;

// An entry as a number that compares in drawing order.
uint64_t entryAt(uint place) { return packUint2x32(Pairs(tables.entries).at[place]); }
uint keyOf(uint64_t entry) { return uint(entry >> 32); }

void hold(uint place, uint64_t entry) {
    held[place] = keyOf(entry);
    held[MaxRun + place] = uint(entry);
}

uint64_t heldAt(uint place) { return packUint2x32(uvec2(held[MaxRun + place], held[place])); }

const uvec2 EmptyRange = uvec2(~0u, 0);

// The least and greatest of all threads' ranges. Also clears the coarse histogram.
uvec2 sharedRange(uvec2 own) {
    coarse[threadIndex()] = 0;
    if (threadIndex() == 0) {
        least = EmptyRange.x;
        greatest = EmptyRange.y;
    }
    own = uvec2(subgroupMin(own.x), subgroupMax(own.y));
    barrier();
    if (subgroupElect()) {
        atomicMin(least, own.x);
        atomicMax(greatest, own.y);
    }
    barrier();
    return uvec2(least, greatest);
}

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
    uvec2 range = EmptyRange;
    for (uint i = cut.cellStart + thread; i < cut.cellEnd; i += Threads) {
        uint key = keyOf(entryAt(i));
        range = uvec2(min(range.x, key), max(range.y, key));
    }
    range = sharedRange(range);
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
            hold(atomicAdd(gathered, 1), entry);
        }
    }
    barrier();
}

#endif
