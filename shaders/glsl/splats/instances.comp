#version 460
// Writes the indirect draw of the sorted quads.

#include "splats/layout.glsl"

layout(local_size_x = 1) in;

layout(std430) readonly buffer Seen { uint seen; };
layout(std430) writeonly buffer Draw { uint draw[5]; };

void main() {
    draw = uint[](6 * SplatQuadsPerInstance, (seen + SplatQuadsPerInstance - 1) / SplatQuadsPerInstance, 0, 0, 0);
}
