#version 460
// Gives each cell its place among the entries, with a bin's cells side by side
// from near to far, and cuts each bin's list into runs. Leaves the counts at zero.
#extension GL_EXT_control_flow_attributes : require

#include "splats/work.glsl"
#include "splats/tables.glsl"

layout(local_size_x = SplatPlanGroupSize) in;

#include "sort/group.glsl"

layout(std430) restrict buffer Counts { uvec4 counts[]; };
layout(std430) restrict buffer Taken { uint entriesTaken, runsTaken; };
layout(std430) restrict writeonly buffer Cursors { uvec4 cursors[]; };
layout(std430) restrict writeonly buffer Lists { uvec2 lists[]; };
layout(std430) restrict writeonly buffer Cuts { Cut cuts[]; };

const uint OwnQuartets = SplatMinSlabs / 4;

shared uint entriesBefore[SplatPlanGroupSize + 1], extrasBefore[SplatPlanGroupSize];
shared uint firstEntry, firstRun;

uint runsFor(uint length) { return (length + SplatRunLength - 1) / SplatRunLength; }

void main() {
    uint thread = threadIndex(), firstQuartet = (gl_WorkGroupID.x * SplatPlanGroupSize + thread) * OwnQuartets;
    uvec4 own[OwnQuartets], sums = uvec4(0);
    [[unroll]] for (uint i = 0; i < OwnQuartets; i++) {
        own[i] = counts[firstQuartet + i];
        sums += own[i];
    }
    uint sum = sums.x + sums.y + sums.z + sums.w, entries, before = sumBefore(sum, entries);
    entriesBefore[thread + 1] = before + sum;
    if (thread == 0) {
        entriesBefore[0] = 0;
    }
    barrier();

    // The first of a bin's threads leads it.
    uint threadsPerBin = (1u << tables.slabShift) / SplatMinSlabs, leader = thread & ~(threadsPerBin - 1);
    uint length = entriesBefore[leader + threadsPerBin] - entriesBefore[leader];
    // Lists are padded to whole quartets. The padding and the runs are summed in one word.
    const uint PaddingBits = 10, PaddingMask = (1u << PaddingBits) - 1;
    uint extras, ownExtras = runsFor(length) << PaddingBits | (-length & 3);
    extrasBefore[thread] = sumBefore(thread == leader ? ownExtras : 0, extras);
    if (thread == 0 && entries > 0) {
        firstEntry = atomicAdd(entriesTaken, entries + (extras & PaddingMask));
        firstRun = atomicAdd(runsTaken, extras >> PaddingBits);
    }
    barrier();

    uint origin = firstEntry + (extrasBefore[leader] & PaddingMask), listStart = origin + entriesBefore[leader];
    if (thread == leader) {
        lists[firstQuartet * 4 >> tables.slabShift] = uvec2(listStart, length);
    }
    if (sum == 0) {
        return;
    }
    uint start = origin + before, run = runsFor(start - listStart);
    uint nextCut = listStart + run * SplatRunLength;
    run += firstRun + (extrasBefore[leader] >> PaddingBits);
    [[unroll]] for (uint i = 0; i < OwnQuartets; i++) {
        uvec4 starts;
        [[unroll]] for (uint j = 0; j < 4; j++) {
            uint end = start + own[i][j];
            for (; nextCut < end && run < cuts.length(); nextCut += SplatRunLength) {
                cuts[run++] = Cut(nextCut, start, end, listStart + length);
            }
            starts[j] = start;
            start = end;
        }
        cursors[firstQuartet + i] = starts;
        counts[firstQuartet + i] = uvec4(0);
    }
}
