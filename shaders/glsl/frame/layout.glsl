#ifndef FRAME_LAYOUT
#define FRAME_LAYOUT

const uint ToneMapNeutral = 0;
const uint ToneMapACES = 1;
const uint ToneMapNone = 2;

// What the shading passes show.
const uint ShowPicture = 0;
const uint ShowLightCount = 1;
const uint ShowSlices = 2;
const uint ShowOverflow = 3;
const uint ShowNormals = 4;
const uint ShowAlbedo = 5;
const uint ShowDepth = 6;
const uint ShowIlluminance = 7;
const uint ShowLogLuminance = 8; // for the exposure meter: the logarithm in red, and 1 in green if the surface is lit

// False colours have this many stops, evenly spaced in the logarithm of the value.
const uint HeatStops = 7;

// Bits of MeshMaterial.flags. Bit i, below MaterialMaps, says that map i is there.
const uint MaterialMaps = 5;
const uint MaterialUnlit = 32;

// What a mesh pass does with alpha.
const uint CoverageOpaque = 0;
const uint CoverageMasked = 1;  // keeps what reaches the cutoff
const uint CoverageBlended = 2; // keeps what does not

const uint ShadeGroupSize = 8;
const uint ResolveGroupSize = 16;

struct Look {
    vec3 background; // sRGB-encoded
    float backgroundAlpha;
    vec2 environmentTurn; // cosine and sine
    float environmentScale;
    float environmentLevels;
    float exposure; // a factor
    uint toneMap;
    vec2 depthRange; // that ShowDepth spans
    vec4 heat[7];    // HeatStops sRGB-encoded colours, each with the base-2 logarithm of its value
};

struct MeshMaterial {
    vec4 baseColor;
    vec3 emissive;
    float alphaCutoff;
    float metallic;
    float roughness;
    float normalScale;
    float occlusionStrength;
    vec4 mapRows[10]; // two rows of each map's transform, with its UV set in the last element
    uvec3 unused;
    uint flags;
};

struct ResolveStep {
    uint index;
    uint count;
};

// ShadowView is a camera at a light, and where its picture lies in the atlas.
struct ShadowView {
    vec4 pixelX; // planes that give a point's pixel in the atlas, times w
    vec4 pixelY;
    vec4 depth; // times w
    vec4 w;
    vec4 area; // the least and greatest pixel that may be sampled
    vec3 origin; // points are taken relative to this, for precision
    float texelSize; // in metres, at w = 1
};

// A light's shadow word is its first view shifted left by this, and the number of its views.
const uint ShadowCountBits = 4;
const uint ShadowCubeFaces = 6;
// ShadowMargin is the pixels at the edge of a view that only the filter reads.
const uint ShadowMargin = 4;

#endif
