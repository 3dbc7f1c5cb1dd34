#version 460
// One workgroup puts the bins with the longest lists first, so that they do not
// hold up the end of the blend. It tells the host what the frame needs, and calls
// off the sort and the blend if that is more than there is.

#include "splats/tables.glsl"

const uint Classes = 256;

layout(local_size_x = Classes) in;

#include "sort/group.glsl"

layout(std430) restrict buffer Taken { uint entriesTaken, runsTaken; };
layout(std430) restrict readonly buffer Lists { uvec2 lists[]; };
layout(std430) restrict writeonly buffer Schedule { uvec4 schedule[]; };
layout(std430) restrict writeonly buffer SortGroups { uvec3 sortGroups; uint runs; };
layout(std430) restrict writeonly buffer Needs { SplatNeeds needs; };

const uint MaxGroupsAcross = 65535;

shared uint classPlaces[Classes], longest, coarseEntries;

// Eight classes for each doubling of the length.
uint classOf(uint length) { return Classes - 1 - ((floatBitsToUint(float(length + 1)) - floatBitsToUint(1.0)) >> 20) % Classes; }

void main() {
    uint thread = threadIndex();
    classPlaces[thread] = 0;
    if (thread == 0) {
        longest = coarseEntries = 0;
    }
    barrier();
    uint ownLongest = 0;
    float ownEntries = 0.0; // entriesTaken may have wrapped
    for (uint bin = thread; bin < tables.bins; bin += Classes) {
        uint length = lists[bin].y;
        atomicAdd(classPlaces[classOf(length)], 1);
        ownLongest = max(ownLongest, length);
        ownEntries += float(length);
    }
    const float Coarse = 1024.0;
    atomicMax(longest, ownLongest);
    atomicAdd(coarseEntries, uint(ceil(ownEntries / Coarse)));
    barrier();
    classPlaces[thread] = sumBefore(classPlaces[thread]);
    barrier();

    float entries = float(coarseEntries) * Coarse;
    entries = entries < 4e9 ? float(entriesTaken) * (1.0 + 1e-6) : entries;
    bool fits = entries <= float(tables.capacity) && longest <= tables.maxLength;
    for (uint bin = thread; bin < tables.bins; bin += Classes) {
        uvec2 list = lists[bin], corner = uvec2(bin % tables.binColumns, bin / tables.binColumns) << tables.binShift;
        schedule[atomicAdd(classPlaces[classOf(list.y)], 1)] = uvec4(corner, list.x, fits ? list.y : 0);
    }
    barrier();
    if (thread == 0) {
        uint count = fits ? runsTaken : 0;
        sortGroups = uvec3(min(count, MaxGroupsAcross), count / MaxGroupsAcross + 1, 1);
        runs = count;
        needs = SplatNeeds(entries, longest, uint(fits));
        entriesTaken = runsTaken = 0;
    }
}
