// Shading in the mesh pass. The result is premultiplied.

#ifdef COLLECTS_VEILS
#define MORE_CONSTANTS VeilPool pool; // a layered material leaves no binding free
#endif
#define SHADES
#include "frame/material.glsl"
#include "frame/shade.glsl"

layout(early_fragment_tests) in; // no forward pass writes depth

#ifdef COLLECTS_VEILS
#include "common/veils.glsl"

void emit(vec4 color) {
    if (color != vec4(0)) {
        uint place = atomicAdd(VeilCount(pool.taken).count, 1) + 1;
        if (place < pool.capacity) {
            uint next = atomicExchange(VeilHeads(pool.heads).at[headIndex(ivec2(gl_FragCoord.xy))], place);
            Veils(pool.veils).at[place] = uvec4(packVeilColor(color), floatBitsToUint(gl_FragCoord.z), next);
        }
    }
}
#else
layout(location = 0) out vec4 target;

void emit(vec4 color) { target = color; }
#endif

Site locateFragment(Surface surface) { return locate(uvec2(gl_FragCoord.xy), gl_FragCoord.z, surface); }

vec3 shadeFragment(Site site, Surface surface) {
    vec3 direct = vec3(0);
    if (NeedsLight) {
        addDirectLight(direct, site.receiver, site.pixel, site.z);
    }
    return finishShading(site, surface, direct);
}

float coverageOf(float alpha) { return Coverage == CoverageBlended ? clamp(alpha, 0.0, 1.0) : 1.0; }
