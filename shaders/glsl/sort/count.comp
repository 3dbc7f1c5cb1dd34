#version 460
// Counts each digit in each block of keys.

#include "sort/keys.glsl"

layout(local_size_x = SortDigits) in;
layout(std430) writeonly buffer Counts { uint counts[]; };

shared uint histogram[SortDigits];

void main() {
    uint thread = gl_LocalInvocationIndex;
    histogram[thread] = 0;
    barrier();
    for (uint round = 0; round < SortRounds; round++) {
        uint key = keyAt(placeOf(round, thread));
        if (key != SortOmitted) {
            atomicAdd(histogram[digitOf(key)], 1);
        }
    }
    barrier();
    counts[thread * pass.blocks + gl_WorkGroupID.x] = histogram[thread];
}
