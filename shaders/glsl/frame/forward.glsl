// Shading in the mesh pass. The result is premultiplied.

#define SHADES
#include "frame/material.glsl"
#include "frame/shade.glsl"

layout(early_fragment_tests) in; // no forward pass writes depth
layout(location = 0) out vec4 color;

Site locateFragment(Surface surface) { return locate(uvec2(gl_FragCoord.xy), gl_FragCoord.z, surface); }

vec3 shadeFragment(Site site, Surface surface) {
    vec3 direct = vec3(0);
    if (NeedsLight) {
        addDirectLight(direct, site.receiver, site.pixel, site.z);
    }
    return finishShading(site, surface, direct);
}

float coverageOf(float alpha) { return Coverage == CoverageBlended ? clamp(alpha, 0.0, 1.0) : 1.0; }
