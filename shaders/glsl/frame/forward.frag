#version 460
// Shades in the mesh pass. The result is premultiplied.

#include "frame/material.glsl"
#include "frame/shade.glsl"

layout(early_fragment_tests) in; // no forward pass writes depth
layout(location = 0) out vec4 color;

void main() {
    float alpha;
    Surface surface = evaluateMaterial(alpha);
    Site site = locate(uvec2(gl_FragCoord.xy), gl_FragCoord.z, surface);
    vec3 direct = vec3(0);
    if (NeedsLight) {
        addDirectLight(direct, site.receiver, site.pixel, site.z);
    }
    color = vec4(finishShading(site, surface, direct), 1) * (Coverage == CoverageBlended ? clamp(alpha, 0.0, 1.0) : 1.0);
}
