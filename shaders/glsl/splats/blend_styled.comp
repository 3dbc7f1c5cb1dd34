#version 460
// The blend, for splats of any style.

#define Duo vec2

#include "common/hash.glsl"
#include "splats/tile.glsl"
#include "splats/layers.glsl"

layout(rgba32f) restrict uniform image2D lightLayer;
layout(rgba32f) restrict uniform image2D hazeLayer;
layout(rgba16f) restrict uniform image2D albedoLayer;
layout(rgba16f) restrict uniform image2D facingLayer;
layout(rgba32f) restrict uniform image2D depthLayer;
layout(rgba32ui) restrict uniform uimage2D nearestSoFar;

// A pixel is closed once this little light gets through it.
const float Closed = HasLight ? 1.0 / 65536.0 : 1.0 / 256.0;

// Unsorted lists come in any order, so light is added in whole steps, which floats
// sum exactly up to the limit. That is far into the white of any tone map.
const float LightSteps = 262144.0, MostLight = 64.0;
// Floats about this large are one step apart, so adding it rounds. That is faster than floor.
const float Rounder = 0.75 * MostLight;

struct Pixel {
    Sight sight;
    Layers sum;
    uvec2 nearest; // the index and key of the opaque splat that it shows
};

struct Pixels {
    Pixel first, second;
};

Pixels left, right;
Duo rowY;

Pixel loadPixel(ivec2 at) {
    Pixel pixel = Pixel(sightOf(at, veils), NoLayers, uvec2(~0u));
    if (!inPicture(at)) {
        pixel.sum.color.a = 1.0;
    } else if (Resumes) {
        pixel.sum.color = imageLoad(colorLayer, at);
        if (HasLight) {
            vec4 haze = imageLoad(hazeLayer, at);
            pixel.sum.light = imageLoad(lightLayer, at).rgb;
            pixel.sum.haze = haze.x;
            pixel.sum.color.a = haze.a;
        }
        if (HasRelit) {
            pixel.sum.albedo = imageLoad(albedoLayer, at).rgb;
            pixel.sum.facing = imageLoad(facingLayer, at).rgb;
            pixel.sum.depth = imageLoad(depthLayer, at);
        }
        if (KeepsNearest) {
            pixel.nearest = imageLoad(nearestSoFar, at).xy;
        }
    }
    return pixel;
}

// The relit layers are read only where something covers the pixel.
void storeLayers(Layers sum, ivec2 at, bool withRelit) {
    imageStore(colorLayer, at, sum.color);
    if (HasLight) {
        imageStore(lightLayer, at, vec4(sum.light, sum.color.a));
        imageStore(hazeLayer, at, vec4(sum.haze, 0, 0, sum.color.a));
    }
    if (HasRelit && withRelit) {
        imageStore(albedoLayer, at, vec4(sum.albedo, sum.color.a));
        imageStore(facingLayer, at, vec4(sum.facing, sum.color.a));
        imageStore(depthLayer, at, sum.depth);
    }
}

void storePixel(Pixel pixel, ivec2 at) {
    if (inPicture(at)) {
        if (Unsorted && (SplatFeatures & 1 << SplatMax) == 0) {
            pixel.sum.light = min(pixel.sum.light, MostLight);
        }
        storeLayers(pixel.sum, at, true);
        if (KeepsNearest) {
            imageStore(nearestSoFar, at, uvec4(pixel.nearest, 0, 0));
        }
    }
}

void clearPixel(ivec2 at) { storeLayers(NoLayers, at, false); }

Pixels loadPixels(ivec2 first, float x) { return Pixels(loadPixel(first), loadPixel(first + ivec2(Apart, 0))); }

void storePixels(Pixels pixels, ivec2 first, bool cutShort) {
    storePixel(pixels.first, first);
    storePixel(pixels.second, first + ivec2(Apart, 0));
}

float openness(Pixel pixel, float z) {
    // Part of a segment is nearer than its place in the list, and additive splats show through meshes.
    const bool EndsAtMesh = !Unsorted && !HasSegments && (SplatFeatures & 1 << SplatAdditive) == 0;
    return Unsorted ? 1.0 : EndsAtMesh && z > pixel.sight.farZ ? 0.0 : 1.0 - pixel.sum.color.a;
}

Duo seenThrough(Pixels pixels, float z) { return Duo(openness(pixels.first, z), openness(pixels.second, z)); }

void blendInto(inout Pixel pixel, Projected p, Traits traits, uvec2 rank) {
    Layers layers = layersOf(p, traits, pixel.sight, veils);
    if (KeepsNearest) {
        if (layers.color.a > 0.0 && packUint2x32(rank) < packUint2x32(pixel.nearest)) {
            pixel.sum = layers;
            pixel.nearest = rank;
        }
        return;
    }
    float through = 1.0 - pixel.sum.color.a;
    if (blends(traits.style, SplatMax)) {
        pixel.sum.light = max(pixel.sum.light, layers.light * through);
    } else if (Unsorted) {
        // Rounding by a hash of the splat keeps the sum of many faint ones right.
        float dither = (float(goldenHash(rank.x) >> 28) - 7.5) / (16.0 * LightSteps);
        precise vec3 sum = pixel.sum.light + (layers.light + dither + Rounder - Rounder);
        pixel.sum.light = sum;
    } else {
        pixel.sum.light += layers.light * through;
    }
    pixel.sum.color += layers.color * through;
    pixel.sum.haze += layers.haze * through;
    pixel.sum.albedo += layers.albedo * through;
    pixel.sum.facing += layers.facing * through;
    pixel.sum.depth += layers.depth * (1.0 - pixel.sum.depth.a);
}

// The splats of one round.
shared uvec4 keptShapes[Threads], keptRests[Threads], keptTraitShapes[Threads], keptTraitRests[Threads];
shared uvec2 keptRanks[Threads];

// Splats that are blended in one stretch of code hide each other's latency.
const uint Together = 2;

void blendKept(uint count) {
    uint first = gl_SubgroupID * gl_SubgroupSize;
    [[dont_unroll]] for (uint next = first; next < first + count; next += Together) {
        [[unroll]] for (uint i = 0; i < Together; i++) {
            uint slot = next + i;
            Projected p = unpack(Record(keptShapes[slot], keptRests[slot]));
            Traits traits = unpackTraits(Record(keptTraitShapes[slot], keptTraitRests[slot]));
            blendInto(left.first, p, traits, keptRanks[slot]);
            blendInto(left.second, p, traits, keptRanks[slot]);
        }
    }
}

// Those that do not show go behind the others, without strength, to fill the last stretch.
uint keep(bool shows, uint index, Record record, Record traits, vec2 away) {
    uint count, slot = slotFor(shows, count);
    meetLanes(LanesInStep);
    keptShapes[slot] = record.shape;
    keptRests[slot] = record.rest;
    keptTraitShapes[slot] = uvec4(traits.shape.x, shows ? traits.shape.y : 0, traits.shape.zw);
    keptTraitRests[slot] = traits.rest;
    if (Unsorted) {
        keptRanks[slot] = uvec2(index, KeepsNearest ? Words(tables.keys).at[index] : 0);
    }
    meetLanes(LanesInStep);
    return count;
}

#include "splats/blend.glsl"
