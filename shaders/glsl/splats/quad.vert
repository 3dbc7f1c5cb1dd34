#version 460

#include "splats/corner.glsl"

layout(location = 0) out vec2 uv;
layout(location = 1) flat out uvec2 colorAndOpacity;

void main() {
    uint splat;
    if (!findSplat(splat)) {
        return;
    }
    Record record = recordOf(splat);
    Projected p = unpack(record);
    uv = placeCorner(p);
    colorAndOpacity = record.rest.zw;
    vec4 clip = cameraToClip(vec3(0, 0, p.z));
    gl_Position.z = clamp(clip.z / clip.w, 0.0, 1.0);
}
