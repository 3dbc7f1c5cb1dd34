#version 460
// A workgroup makes all levels of one block.

#include "cull/pyramid.glsl"

const uint Side = PyramidBlockSize >> PyramidShift;
layout(local_size_x = Side, local_size_y = Side) in;

uniform sampler2D depthBuffer;
layout(std430) writeonly buffer Pyramid { float pyramid[]; };

shared float farthest[Side][Side];

void main() {
    uvec2 texel = gl_GlobalInvocationID.xy, at = gl_LocalInvocationID.xy;
    float depth = 1.0;
    for (uint i = 0; i < 1u << 2 * PyramidShift; i++) {
        uvec2 pixel = (texel << PyramidShift) + uvec2(i & ((1u << PyramidShift) - 1), i >> PyramidShift);
        depth = min(depth, texelFetch(depthBuffer, min(ivec2(pixel), ivec2(camera.size) - 1), 0).r);
    }
    for (uint level = 0; level < PyramidLevels; level++) {
        uint step = 1u << level >> 1;
        if (((at.x | at.y) & ((1u << level) - 1)) == 0) {
            if (level > 0) {
                depth = min(min(depth, farthest[at.y][at.x + step]), min(farthest[at.y + step][at.x], farthest[at.y + step][at.x + step]));
            }
            farthest[at.y][at.x] = depth;
            pyramid[pyramidIndex(level, texel >> level)] = depth;
        }
        barrier();
    }
}
