#ifndef COMMON_LANES
#define COMMON_LANES
#extension GL_KHR_shader_subgroup_basic : require

// Orders a subgroup's use of shared memory. On lavapipe 26, subgroups that pass different
// numbers of subgroupBarrier never finish. Its lanes run in step, so they need not wait.
void meetLanes(bool inStep) {
    if (inStep) {
        subgroupMemoryBarrierShared();
    } else {
        subgroupBarrier();
    }
}

#endif
