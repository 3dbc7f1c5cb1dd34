#version 460
// Takes the place of the sort where order does not matter: copies one run's entries without their keys.

#include "splats/tables.glsl"
#include "splats/work.glsl"

layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer Cuts { Cut cuts[]; };
layout(std430) restrict readonly buffer Launches { SplatLaunches launches; };

void main() {
    uint run = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    if (run >= launches.runs) {
        return;
    }
    Cut cut = cuts[run];
    uint end = min(cut.place + SplatRunLength, (cut.listEnd + 3) & ~3u);
    for (uint place = cut.place + gl_LocalInvocationIndex; place < end; place += gl_WorkGroupSize.x) {
        Words(tables.sorted).at[place] = place < cut.listEnd ? Pairs(tables.entries).at[place].x : 0; // padding covers nothing
    }
}
