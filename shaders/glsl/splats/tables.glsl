#ifndef SPLATS_TABLES
#define SPLATS_TABLES

#include "sort/layout.glsl"
#include "sort/words.glsl"
#include "splats/layout.glsl"

layout(std140) uniform TablesBlock { SplatTables tables; };

layout(buffer_reference, std430, buffer_reference_align = 8) restrict buffer Pairs { uvec2 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) restrict buffer Quartets { uvec4 at[]; };

// log2 of the least alpha that counts, 1/255.
const float MinLogAlpha = -7.99435344;

// sqrt(½·log2 e) turns standard deviations into the u and v of a Projected.
const float PerDeviation = 0.84932180;
// Beyond any depth.
const float Farthest = 3e38;

// A splat on the screen. At an offset d from its centre, its alpha is
// 2^(logOpacity−u²−v²), where u = scale.x·(d.x + shear·d.y) and v = scale.y·d.y.
struct Projected {
    vec2 center;
    vec2 scale;
    float shear;
    float z;
    vec3 color; // encoded, but linear where it is light
    float logOpacity;
};

// A Projected as it is stored, with its colour and opacity as halves.
struct Record {
    uvec4 shape;
    uvec4 rest;
};

Record pack(Projected p) {
    const float MaxHalf = 65504.0;
    vec3 color = min(p.color, MaxHalf);
    return Record(floatBitsToUint(vec4(p.center, p.scale)),
                  uvec4(floatBitsToUint(vec2(p.shear, p.z)), packHalf2x16(color.rg), packHalf2x16(vec2(color.b, p.logOpacity))));
}

Projected unpack(Record r) {
    vec4 shape = uintBitsToFloat(r.shape), look = vec4(unpackHalf2x16(r.rest.z), unpackHalf2x16(r.rest.w));
    return Projected(shape.xy, shape.zw, uintBitsToFloat(r.rest.x), uintBitsToFloat(r.rest.y), look.rgb, look.a);
}

// The u² + v² beyond which a tile need not blend a Gaussian, behind others that have
// halved the light so many times. Past it the splat adds next to nothing, and is
// also down to its tail, or faint fog would vanish. Only a small splat is cut short
// like this: the tiles that it does reach draw most of its tail anyway.
float reachOf(Projected p, float halvings) {
    const float Negligible = 0.0057, LogTail = 2.0, SmallDeviation = 20.0;
    float whole = p.logOpacity - MinLogAlpha, cut = max(p.logOpacity - log2(Negligible) - halvings, LogTail);
    return p.scale.x * p.scale.y > pow(PerDeviation / SmallDeviation, 2.0) ? min(whole, cut) : whole;
}

Record recordAt(uint64_t records, uint splat) {
    Quartets record = Quartets(records + uint64_t(splat) * SplatRecordSize);
    return Record(record.at[0], record.at[1]);
}

Record recordOf(uint splat) { return recordAt(tables.projected, splat); }

void storeRecord(uint64_t records, uint splat, Record record) {
    Quartets target = Quartets(records + uint64_t(splat) * SplatRecordSize);
    target.at[0] = record.shape;
    target.at[1] = record.rest;
}

#endif
