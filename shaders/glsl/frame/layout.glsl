#ifndef FRAME_LAYOUT
#define FRAME_LAYOUT
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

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

// A material's maps. Those from PlainMaps on belong to glTF's extensions.
const uint BaseColorMap = 0;
const uint MetallicRoughnessMap = 1;
const uint NormalMap = 2;
const uint OcclusionMap = 3;
const uint EmissiveMap = 4;
const uint PlainMaps = 5;
const uint SpecularMap = 5;
const uint SpecularColorMap = 6;
const uint CoatMap = 7;
const uint CoatRoughnessMap = 8;
const uint CoatNormalMap = 9;
const uint SheenColorMap = 10;
const uint SheenRoughnessMap = 11;
const uint TransmissionMap = 12;
const uint ThicknessMap = 13;
const uint FilmMap = 14;
const uint FilmThicknessMap = 15;
const uint MaterialMaps = 16;

// Bits of MeshMaterial.flags and of the specialisation constant MeshFeatures.
// Bit i, below MaterialMaps, says that map i is there.
const uint MeshUnlit = 0x10000;
const uint MeshGlows = 0x20000;
const uint MeshSecondUVs = 0x40000;
const uint MeshCoat = 0x80000;
const uint MeshSheen = 0x100000;
const uint MeshGlass = 0x200000;
const uint MeshGlossiness = 0x400000; // it stands for roughness, times the alpha of SpecularColorMap
const uint MeshFilm = 0x800000;
// These come from the mesh, and are only in MeshFeatures.
const uint MeshNormals = 0x1000000;
const uint MeshTangents = 0x2000000;
const uint MeshColors = 0x4000000;
const uint MeshLines = 0x8000000;
const uint MeshPoints = 0x10000000;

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
    // Where the view is a window of a larger picture: see renderer/overview.go.
    vec4 wholeArea; // the picture's corner and size, in the view's pixels
    float overviewLevel; // log2 of its size over the overview's
    float windowReach;   // how far from any pixel that counts the window is sure to go on
    vec2 unused;
};

struct MeshMaterial {
    vec4 baseColor;
    vec3 emissive;
    float alphaCutoff;
    float metallic;
    float roughness;
    float normalScale;
    float occlusionStrength;
    vec3 encodedColor; // baseColor in sRGB
    uint flags;
    vec4 mapRows[32]; // two rows of each map's transform, with its UV set in the last element
    vec3 reflectance; // of the dielectric, head on
    float specular;
    vec3 sheenColor;
    float sheenRoughness;
    vec3 absorption; // halvings per metre
    float thickness;
    float coat;
    float coatRoughness;
    float coatNormalScale;
    float transmission;
    vec2 filmThickness; // the least and greatest, in nanometres
    float film;
    float filmIOR;
    vec3 unused;
    float inverseIOR;
};

// VeilPool is where a pass keeps the fragments of blended meshes.
struct VeilPool {
    uint64_t taken; // the address of a count, which goes on past the capacity
    uint64_t heads;
    uint64_t veils; // the first place is never used
    uint capacity;
    uint probeTurns; // above one where the driver may stop loops
};

// The count of a pass whose sort the driver has cut short.
const uint VeilsUnsorted = 0x7FFFFFFF;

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
