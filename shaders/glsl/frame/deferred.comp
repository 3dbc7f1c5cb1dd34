#version 460
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require

#define WALK_TOGETHER (ShadeGroupSize * ShadeGroupSize)
#include "frame/deferred.glsl"

layout(local_size_x = ShadeGroupSize * ShadeGroupSize) in;
writeonly uniform image2D shaded;

void main() {
    // A Z curve gives a subgroup of any size a compact patch of pixels.
    uint i = gl_LocalInvocationIndex;
    uvec2 within = uvec2(i & 1 | i >> 1 & 2 | i >> 2 & 4, i >> 1 & 1 | i >> 2 & 2 | i >> 3 & 4);
    uvec2 pixel = gl_WorkGroupID.xy * ShadeGroupSize + within;
    vec4 color = shadePixel(pixel);
    if (all(lessThan(pixel, uvec2(camera.size)))) {
        imageStore(shaded, ivec2(pixel), color);
    }
}
