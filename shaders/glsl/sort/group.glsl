#ifndef SORT_GROUP
#define SORT_GROUP
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require

// Numbers the threads of a workgroup so that each subgroup's are consecutive,
// which gl_LocalInvocationIndex does not promise.
uint threadIndex() { return gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID; }

// subgroupInclusiveAdd where all lanes are active. NVIDIA's own allows for gaps, at twice the cost.
uint sumUpToLane(uint value) {
    [[unroll]] for (int bit = 0; bit < 6; bit++) {
        if (1u << bit < gl_SubgroupSize) {
            uint earlier = subgroupShuffleUp(value, 1u << bit);
            value += gl_SubgroupInvocationID >= 1u << bit ? earlier : 0;
        }
    }
    return value;
}

shared uint subgroupTotals[gl_WorkGroupSize.x / 4];

// The sum of value over the threads before this one, and over all. The whole
// workgroup calls it, with a barrier between one call and the next.
uint sumBefore(uint value, out uint total) {
    uint upToHere = sumUpToLane(value);
    if (gl_SubgroupInvocationID == gl_SubgroupSize - 1) {
        subgroupTotals[gl_SubgroupID] = upToHere;
    }
    barrier();
    uvec2 sums = uvec2(0);
    for (uint first = 0; first < gl_WorkGroupSize.x / gl_SubgroupSize; first += gl_SubgroupSize) {
        uint other = first + gl_SubgroupInvocationID;
        uint ofOther = other < gl_WorkGroupSize.x / gl_SubgroupSize ? subgroupTotals[other] : 0;
        sums += uvec2(other < gl_SubgroupID ? ofOther : 0, ofOther);
    }
    total = subgroupAdd(sums.y);
    return subgroupAdd(sums.x) + upToHere - value;
}

uint sumBefore(uint value) {
    uint total;
    return sumBefore(value, total);
}

#endif
