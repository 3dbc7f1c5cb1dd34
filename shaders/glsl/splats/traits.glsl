#ifndef SPLATS_TRAITS
#define SPLATS_TRAITS
// What a splat has beyond a Projected, in a frame that is not all plain captures.

#include "common/camera.glsl"
#include "splats/tables.glsl"

layout(constant_id = 3) const uint SplatFeatures = 0;
const bool HasTraits = (SplatFeatures & SplatTraitFeatures) != 0;
const bool HasLight = (SplatFeatures & SplatLightFeatures) != 0;
const bool HasRelit = (SplatFeatures & SplatFeatureRelit) != 0;
const bool PartlyRelit = (SplatFeatures & SplatFeaturePartlyRelit) != 0;
const bool HasSegments = (SplatFeatures & SplatFeatureSegments) != 0;
const bool Unsorted = (SplatFeatures & SplatFeatureUnsorted) != 0;
// All splats are opaque, so each pixel keeps its nearest.
const bool KeepsNearest = Unsorted && !HasLight;

struct Traits {
    uint style;
    // Strength times the Projected's alpha is the splat's. That frees logOpacity to say how far it reaches.
    float strength;
    float amount;
    // Of a Gaussian: its normal's stereographic projection from +Z, and how Z changes with the pixel.
    vec2 lean, slope;
    // Of a segment: the way from its middle to its second end in pixels, and each end's radius and Z.
    vec2 halfway, radii, endZs;
};

// Modes has a bit for each. This is a constant where the frame has none of them, or no other.
bool blendsAny(uint style, uint modes) {
    const uint Present = SplatFeatures & (2 << SplatOpaque) - 1;
    return (Present & modes) != 0 && ((Present & ~modes) == 0 || (modes >> (style & SplatBlendMask) & 1) != 0);
}

bool blends(uint style, uint mode) { return blendsAny(style, 1u << mode); }
bool emits(uint style) { return blendsAny(style, SplatLightFeatures); }
bool sums(uint style) { return emits(style) && !blends(style, SplatMax); }
bool isSegment(uint style) { return HasSegments && (style & SplatSegment) != 0; }
bool isRelit(uint style) { return HasRelit && (style & SplatRelit) != 0; }
// The others are at full strength to their edge.
bool fadesOut(uint style) { return !isSegment(style) && !blends(style, SplatOpaque); }

vec2 leanOf(vec3 normal) { return normal.xy / max(1.0 - normal.z, 0.01); }

// The Z of a Gaussian's plane at an offset in pixels. In perspective it is 1/Z that changes evenly.
float planeZ(Projected p, vec2 slope, vec2 offset) {
    float rise = dot(slope, offset);
    return camera.orthographic != 0 ? p.z + rise : p.z / max(1.0 - rise / p.z, 0.5);
}

Record packTraits(Traits t) {
    bool segment = isSegment(t.style);
    return Record(uvec4(t.style, floatBitsToUint(vec2(t.strength, t.amount)), packHalf2x16(segment ? t.radii : t.lean)),
                  floatBitsToUint(vec4(segment ? t.endZs : t.slope, t.halfway)));
}

Traits unpackTraits(Record r) {
    if (!HasTraits) {
        return Traits(SplatNormal, 1.0, 0.0, vec2(0), vec2(0), vec2(0), vec2(0), vec2(0));
    }
    vec2 small = unpackHalf2x16(r.shape.w);
    vec4 rest = uintBitsToFloat(r.rest);
    return Traits(r.shape.x, uintBitsToFloat(r.shape.y), uintBitsToFloat(r.shape.z), small, rest.xy, rest.zw, small, rest.xy);
}

Record traitsOf(uint splat) { return HasTraits ? recordAt(tables.traits, splat) : Record(uvec4(0), uvec4(0)); }

#endif
