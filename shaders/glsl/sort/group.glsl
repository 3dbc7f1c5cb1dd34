#ifndef SORT_GROUP
#define SORT_GROUP
#extension GL_KHR_shader_subgroup_arithmetic : require

// Numbers the threads of a workgroup so that each subgroup's are consecutive,
// which gl_LocalInvocationIndex does not promise.
uint threadIndex() { return gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID; }

shared uint subgroupTotals[gl_WorkGroupSize.x / 4];

// The sum of value over the threads before this one, and over all. The whole
// workgroup calls it, with a barrier between one call and the next.
uint sumBefore(uint value, out uint total) {
    uint upToHere = subgroupInclusiveAdd(value);
    if (gl_SubgroupInvocationID == gl_SubgroupSize - 1) {
        subgroupTotals[gl_SubgroupID] = upToHere;
    }
    barrier();
    uint before = upToHere - value;
    total = 0;
    for (uint i = 0; i < gl_WorkGroupSize.x / gl_SubgroupSize; i++) {
        before += i < gl_SubgroupID ? subgroupTotals[i] : 0;
        total += subgroupTotals[i];
    }
    return before;
}

uint sumBefore(uint value) {
    uint total;
    return sumBefore(value, total);
}

#endif
