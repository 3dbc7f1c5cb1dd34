#ifndef SPLATS_TILE
#define SPLATS_TILE
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_vote : require
// What splats/blend.glsl shares with the code that holds its pixels.

layout(local_size_x = 128) in;
// Carries on from the picture that an earlier batch left.
layout(constant_id = 1) const bool Resumes = false;
// A wide tile gives each thread four pixels in place of two.
layout(constant_id = 2) const bool Wide = false;

#include "common/camera.glsl"
#include "sort/group.glsl"
#include "splats/queue.glsl"
#include "splats/sight.glsl"

layout(push_constant) uniform Push {
    uint firstOfBatch;
    SplatVeils veils;
};
layout(rgba16f) restrict uniform image2D colorLayer;

const uint Threads = gl_WorkGroupSize.x;
// Four threads share a row, so a thread's pixels are this far apart.
const int Apart = 4;

bool inPicture(ivec2 pixel) { return all(lessThan(vec2(pixel), camera.size)); }

// A place for each lane's splat among the subgroup's, with the count of those that show first.
uint slotFor(bool shows, out uint count) {
    uvec4 ballot = subgroupBallot(shows);
    uint before = subgroupBallotExclusiveBitCount(ballot);
    count = subgroupBallotBitCount(ballot);
    return gl_SubgroupID * gl_SubgroupSize + (shows ? before : count + gl_SubgroupInvocationID - before);
}

#endif
