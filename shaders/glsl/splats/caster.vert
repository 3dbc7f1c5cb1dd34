#version 460
// Wraps a splat, for a shadow map, in a quad that lies where the light's rays meet its greatest density.

#include "common/hash.glsl"
#include "splats/layout.glsl"

layout(push_constant) uniform Push {
    SplatPage page;
    SplatLens lens;
};
#define SPLAT_CHUNK gl_InstanceIndex
#define SPLAT_PLACE gl_VertexIndex / 4
#include "splats/storage.glsl"

layout(location = 0) out vec2 uv; // in deviations, or in a segment's radii
// The opacity, the half-length of a segment or else −1, and a share that shifts the dither.
layout(location = 1) flat out vec3 look;

// Fainter than this, a splat stops no ray of the dither.
const float Faintest = 1.0 / 64.0;

vec3 perpendicularTo(vec3 unit) { return normalize(cross(unit, abs(unit.x) < 0.6 ? vec3(1, 0, 0) : vec3(0, 1, 0))); }

void main() {
    Splat splat = loadSplat();
    mat3 axes = axesInCamera(splat);
    vec3 center = vec4(splat.position, 1) * pageToCamera(), ray = lens.orthographic != 0 ? vec3(0, 0, 1) : unitOfTiny(center, vec3(0, 0, 1));
    vec3 sizes = vec3(length(axes[0]), length(axes[1]), length(axes[2])), point;
    bool opaque = (page.style & SplatBlendMask) == SplatOpaque;
    float opacity = opaque ? step(0.5, splat.opacity) : splat.opacity, thickness;
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1 & 1) * 2.0 - 1.0;
    look = vec3(opacity, -1, float(goldenHash(SPLAT_CHUNK * SplatChunkSize + SPLAT_PLACE) >> 8) / 16777216.0);
    if ((page.style & SplatSegment) != 0) {
        vec3 across = unitOfTiny(cross(axes[0], ray), perpendicularTo(ray)), along = cross(ray, across);
        look.y = abs(dot(axes[0], along)) / sizes.y;
        uv = corner * vec2(look.y + 1.0, 1);
        point = center + corner.x * (axes[0] + along * sizes.y) + corner.y * across * sizes.y;
        thickness = sizes.y;
    } else {
        vec3 whitened = unitOfTiny(ray * cofactorsOf(axes), vec3(0, 0, 1)), first = perpendicularTo(whitened);
        float reach = sqrt(2.0 * log(max(splat.opacity / (opaque ? 0.5 : Faintest), 1.0)));
        point = center + axes * (corner.x * first + corner.y * cross(whitened, first)) * reach;
        uv = corner * (opaque ? 1.0 : reach);
        look.y = opaque ? 0.0 : -1.0;
        thickness = lens.shell + 1.5 * (sizes.x + sizes.y + sizes.z); // coarse splats make a thick shell
    }
    // A relit pixel lies somewhere within a shell of splats, which must not shade it.
    point += (lens.orthographic != 0 ? ray : unitOfTiny(point, ray)) * thickness;
    gl_Position = opacity < Faintest ? vec4(0, 0, 0, 1)
                                     : vec4(point.xy * lens.focal, lens.depthScale * point.z + lens.depthBias, lens.orthographic != 0 ? 1.0 : point.z);
}
