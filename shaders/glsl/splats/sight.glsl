#ifndef SPLATS_SIGHT
#define SPLATS_SIGHT
// What lies along a pixel's ray besides splats: a mesh, glass and veils.

#include "common/veils.glsl"
#include "splats/traits.glsl"

const bool HidesBehindMeshes = (SplatFeatures & SplatFeatureMeshes) != 0;
const bool HasVeils = (SplatFeatures & SplatFeatureVeils) != 0;
const bool BehindGlass = (SplatFeatures & SplatFeatureBehindGlass) != 0;

uniform sampler2D meshDepth;
uniform sampler2D glassDepth;

struct Sight {
    vec2 pixel;
    float nearZ, farZ; // between which splats show
    uint firstVeil;
    // Splats from veiledFrom to veiledTo are seen through veil, and nextVeil lies at the end of that.
    vec4 veil;
    float veiledFrom, veiledTo;
    uint nextVeil;
};

Sight sightOf(ivec2 pixel, SplatVeils veils) {
    ivec2 within = min(pixel, ivec2(camera.size) - 1);
    float mesh = HidesBehindMeshes ? texelFetch(meshDepth, within, 0).x : EmptyDepth;
    float glass = BehindGlass ? texelFetch(glassDepth, within, 0).x : EmptyDepth;
    uint head = HasVeils ? VeilHeads(veils.heads).at[headIndex(pixel)] : NoVeil;
    return Sight(vec2(pixel) + 0.5, glass > mesh ? depthToZ(glass) : -Farthest, mesh == EmptyDepth ? Farthest : depthToZ(mesh),
                 head, vec4(0), -Farthest, -Farthest, head);
}

bool isBeforeMesh(Sight sight, float z) { return !HidesBehindMeshes || z <= sight.farZ; }
bool isPastGlass(Sight sight, float z) { return !BehindGlass || z > sight.nearZ; }
bool isPastVeil(Sight sight, float z) { return z > sight.veiledTo && sight.nextVeil != NoVeil; }

vec4 veilBefore(inout Sight sight, float z, SplatVeils veils) {
    if (z <= sight.veiledFrom) {
        sight.veil = vec4(0);
        sight.veiledFrom = sight.veiledTo = -Farthest;
        sight.nextVeil = sight.firstVeil;
    }
    while (isPastVeil(sight, z)) {
        uvec4 veil = Veils(veils.veils).at[sight.nextVeil];
        sight.veiledTo = depthToZ(veilDepth(veil));
        if (z > sight.veiledTo) {
            sight.veil = veilColor(veil);
            sight.veiledFrom = sight.veiledTo;
            sight.nextVeil = veil.w;
        }
    }
    return sight.veil;
}

#endif
