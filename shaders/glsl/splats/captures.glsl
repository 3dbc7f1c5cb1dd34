// The pixels of splats/blend.glsl for plain captures: two of one row, which a thread blends as one vector.
// With RELIT defined they are all relit, and their colour is the albedo.

#include "splats/tile.glsl"

#ifdef RELIT
#include "splats/relief.glsl"
#else
vec4 loadSum(ivec2 pixel) { return imageLoad(colorLayer, pixel); }
#endif

uniform sampler2D meshDepth;

// A pixel is closed once this little light gets through it.
const float Closed = 1.0 / 64.0;

struct Pixels {
    Sum red, green, blue, through;
    Sum x; // from the middle of the subgroup's pixels
    vec2 meshZ;
#ifdef RELIT
    Relief relief;
#endif
};

Pixels left, right;
Duo rowY; // from the middle of the subgroup's pixels

Pixels loadPixels(ivec2 first, float x) {
    mat2x4 earlier;
    vec2 meshZ;
    [[unroll]] for (int i = 0; i < 2; i++) {
        ivec2 pixel = first + ivec2(Apart * i, 0);
        earlier[i] = !inPicture(pixel) ? vec4(0, 0, 0, 1) : Resumes ? loadSum(pixel) : vec4(0);
        float depth = HasMeshes && inPicture(pixel) ? texelFetch(meshDepth, pixel, 0).x : EmptyDepth;
        meshZ[i] = depth == EmptyDepth ? Farthest : depthToZ(depth);
    }
    mat4x2 sums = transpose(earlier);
    return Pixels(toSum(Duo(sums[0])), toSum(Duo(sums[1])), toSum(Duo(sums[2])), toSum(Duo(1.0 - sums[3])), toSum(Duo(x, x + Apart)), meshZ
#ifdef RELIT
                  , loadRelief(first, x)
#endif
    );
}

void clearPixel(ivec2 pixel) { imageStore(colorLayer, pixel, vec4(0)); }

// With cutShort, what is left of the list is taken to look like what closed the pixel.
void storePixels(Pixels pixels, ivec2 first, bool cutShort) {
    mat4x2 sums = mat4x2(fromSum(pixels.red), fromSum(pixels.green), fromSum(pixels.blue), 1.0 - vec2(fromSum(pixels.through)));
    [[unroll]] for (int i = 0; i < 2; i++) {
        ivec2 pixel = first + ivec2(Apart * i, 0);
        vec4 sum = transpose(sums)[i];
        if (inPicture(pixel)) {
            bool closes = cutShort && sum.a >= 1.0 - Closed;
#ifdef RELIT
            storeRelief(pixels.relief, i, pixel, closes ? sum / sum.a : sum, closes ? sum.a : 1.0);
#else
            imageStore(colorLayer, pixel, closes ? sum / sum.a : sum);
#endif
        }
    }
}

// How much of a splat at depth z could still be seen in each pixel.
Duo seenThrough(Pixels pixels, float z) {
    return HasMeshes ? fromSum(pixels.through) * Duo(step(z, pixels.meshZ)) : fromSum(pixels.through);
}

// A splat along a thread's row of pixels, where log2 of its alpha is peak − (slope·x + offset)².
struct Slice {
    Duo slope, offset, peak;
    Duo red, green, blue;
    float z;
};

void blendInto(inout Pixels pixels, Slice splat, uint slot) {
    Duo u = fma(splat.slope, fromSum(pixels.x), splat.offset), logAlpha = fma(-u, u, splat.peak);
    // A step at MinLogAlpha, in one instruction.
    Duo counts = clamp(fma(logAlpha, Duo(256), Duo(2047)), Duo(0), Duo(1));
    Duo weight = exp2(logAlpha) * counts * seenThrough(pixels, splat.z);
    pixels.red = toSum(fma(weight, splat.red, fromSum(pixels.red)));
    pixels.green = toSum(fma(weight, splat.green, fromSum(pixels.green)));
    pixels.blue = toSum(fma(weight, splat.blue, fromSum(pixels.blue)));
    pixels.through = toSum(fromSum(pixels.through) - weight);
#ifdef RELIT
    addToRelief(pixels.relief, keptPlanes[slot], float(rowY.x), weight, fromSum(pixels.through));
#endif
}

// The splats of one round, as halves: see keep.
shared uvec4 kept[Threads], keptBlues[Threads / 4];
shared vec4 keptDepths[Threads / 4];

void blend(uint slot, uint blue, float z) {
    uvec4 splat = kept[slot];
    Duo vAndOffset = fma(unpackDuo(splat.x), rowY, unpackDuo(splat.y)), slopeAndTop = unpackDuo(splat.z), redGreen = unpackDuo(splat.w);
    Duo peak = fma(-vAndOffset.xx, vAndOffset.xx, slopeAndTop.yy);
    Slice slice = Slice(slopeAndTop.xx, vAndOffset.yy, peak, redGreen.xx, redGreen.yy, unpackDuo(blue), z);
    blendInto(left, slice, slot);
    if (Wide) {
        blendInto(right, slice, slot);
    }
}

void blendKept(uint count) {
    uint first = gl_SubgroupID * gl_SubgroupSize;
    [[dont_unroll]] for (uint four = first / 4; four < (first + count + 3) / 4; four++) {
        uvec4 blues = keptBlues[four];
        vec4 depths = HasMeshes ? keptDepths[four] : vec4(0);
        [[unroll]] for (uint i = 0; i < 4; i++) {
            blend(4 * four + i, blues[i], depths[i]);
        }
    }
}

// Puts the splats that show first, and returns how many they are. The others go
// behind, invisible, to fill the last four. Away leads from a splat to the middle.
uint keep(bool shows, uint index, Record record, vec2 away) {
    Projected p = unpack(record);
    uint count, slot = slotFor(shows, count);
    float skew = p.scale.x * p.shear;
    uvec4 splat = uvec4(packHalf2x16(vec2(p.scale.y, skew)),
                        packHalf2x16(vec2(p.scale.y * away.y, p.scale.x * away.x + skew * away.y)),
                        packHalf2x16(vec2(p.scale.x, shows ? p.logOpacity : -100.0)), record.rest.z);
    meetLanes(LanesInStep);
    kept[slot] = splat;
    keptBlues[slot / 4][slot % 4] = (record.rest.w & 0xffff) * 0x10001;
    if (HasMeshes) {
        keptDepths[slot / 4][slot % 4] = p.z;
    }
#ifdef RELIT
    keepPlane(slot, index, p, away);
#endif
    meetLanes(LanesInStep);
    return count;
}
