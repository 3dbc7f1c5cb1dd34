#version 460
// One workgroup puts the bins with the longest lists first, so that they do not
// hold up the end of the blend. It tells the host what the frame needs, and calls
// off the sort and the blend if that is more than there is.

#include "splats/work.glsl"
#include "splats/tables.glsl"

const uint Classes = 256;

layout(local_size_x = Classes) in;

#include "sort/group.glsl"

layout(std430) restrict buffer Taken { uint entriesTaken, runsTaken; };
layout(std430) restrict readonly buffer Lists { uvec2 lists[]; };
layout(std430) restrict writeonly buffer Schedule { Job schedule[]; };
layout(std430) restrict writeonly buffer Launches { SplatLaunches launches; };
layout(std430) restrict writeonly buffer Needs { SplatNeeds needs; };

const uint MaxGroupsAcross = 65535;
// The entries are summed in this unit too, since entriesTaken may have wrapped.
const float Coarse = 1024.0;

shared uint classPlaces[Classes], longest, coarseEntries;

// Eight classes for each doubling of the length. Only empty lists are in the last.
uint classOf(uint length) { return Classes - 1 - ((floatBitsToUint(float(length + 1)) - floatBitsToUint(1.0)) >> 20); }

void survey(uint thread) {
    uint ownLongest = 0;
    float ownEntries = 0.0;
    for (uint bin = thread; bin < tables.bins; bin += Classes) {
        uint length = lists[bin].y;
        atomicAdd(classPlaces[classOf(length)], 1);
        ownLongest = max(ownLongest, length);
        ownEntries += float(length);
    }
    atomicMax(longest, ownLongest);
    atomicAdd(coarseEntries, uint(ceil(ownEntries / Coarse)));
}

void main() {
    uint thread = threadIndex();
    classPlaces[thread] = 0;
    if (thread == 0) {
        longest = coarseEntries = 0;
    }
    barrier();
    survey(thread);
    barrier();
    uint empty = classPlaces[classOf(0)];
    classPlaces[thread] = sumBefore(classPlaces[thread]);
    barrier();

    float entries = float(coarseEntries) * Coarse;
    bool wrapped = entries > 4e9, fits = !wrapped && entriesTaken <= tables.capacity && longest <= tables.maxLength;
    uint busy = fits ? tables.bins - empty : 0;
    for (uint bin = thread; bin < tables.bins; bin += Classes) {
        uvec2 list = lists[bin], corner = uvec2(bin % tables.binColumns, bin / tables.binColumns) << tables.binShift;
        schedule[atomicAdd(classPlaces[classOf(list.y)], 1)] = fits && list.y > 0 ? Job(corner, list.x, list.y) : Job(corner, busy, 0);
    }
    barrier();
    if (thread == 0) {
        uint runs = fits ? runsTaken : 0, across = tables.blendGroupsPerBin;
        launches.sortGroups = uvec3(min(runs, MaxGroupsAcross), runs / MaxGroupsAcross + 1, 1);
        launches.runs = runs;
        launches.blendGroups = uvec3(across, busy + (tables.bins - busy + across - 1) / across, 1);
        needs = SplatNeeds(wrapped ? entries : float(entriesTaken), longest, uint(!fits), 0);
        entriesTaken = runsTaken = 0;
    }
}
