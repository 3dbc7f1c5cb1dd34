#version 460
// Wraps each splat, far to near, in a parallelogram that touches its ellipse on all sides.

#include "common/camera.glsl"
#include "splats/tables.glsl"

layout(std430) readonly buffer Seen { uint seen; };

layout(location = 0) out vec2 uv;
layout(location = 1) flat out uvec2 colorAndOpacity;

// Keeps the corners of an enormous splat within the rasteriser's precision.
const float MinScale = 1e-6;

void main() {
    uint drawn = gl_InstanceIndex * SplatQuadsPerInstance + gl_VertexIndex / 4;
    gl_Position = vec4(0, 0, 0, 1);
    if (drawn >= seen) {
        return;
    }
    Record record = recordOf(Words(tables.sorted).at[seen - 1 - drawn]);
    Projected p = unpack(record);
    uv = (vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1 & 1) * 2.0 - 1.0) * sqrt(max(p.logOpacity - MinLogAlpha, 0.0));
    colorAndOpacity = record.rest.zw;

    vec2 offset = uv / max(p.scale, MinScale);
    offset.x -= p.shear * offset.y;
    vec4 clip = cameraToClip(vec3(0, 0, p.z));
    gl_Position.xyz = vec3((p.center + offset) * 2.0 / camera.size - 1.0, clamp(clip.z / clip.w, 0.0, 1.0));
}
