#version 460
// Writes the indirect draw of the sorted quads, or calls it off if they cover too much.

#include "splats/layout.glsl"

layout(local_size_x = 1) in;

layout(push_constant) uniform Push { uint maxArea; };
layout(std430) readonly buffer Seen { uint seen; };
layout(std430) buffer Area { uint area; };
layout(std430) writeonly buffer Draw { uint draw[5]; };
layout(std430) writeonly buffer Needs { SplatNeeds needs; };

void main() {
    bool overdrawn = area > maxArea;
    draw = uint[](6 * SplatQuadsPerInstance, overdrawn ? 0 : (seen + SplatQuadsPerInstance - 1) / SplatQuadsPerInstance, 0, 0, 0);
    needs = SplatNeeds(0.0, 0, 0, uint(overdrawn));
    area = 0;
}
