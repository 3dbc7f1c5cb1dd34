// The pixels of splats/blend.glsl for captures: two of one row, which a thread blends as one vector.
// The sums are those of splats/layers.glsl. With RELIT defined some or all of the captures are relit.

#include "splats/tile.glsl"

#ifdef RELIT
#include "splats/relief.glsl"
#endif

// A pixel is closed once this little light gets through it.
const float Closed = 1.0 / 64.0;

struct Pixels {
    Sum red, green, blue, through;
    Sum x; // from the middle of the subgroup's pixels
    Sight first, second;
    Sum veilRed, veilGreen, veilBlue, veilAlpha; // of the veils that have been passed
#ifdef RELIT
    Relief relief;
#endif
};

Pixels left, right;
Duo rowY; // from the middle of the subgroup's pixels

Pixels loadPixels(ivec2 first, float x) {
    mat2x4 earlier;
    [[unroll]] for (int i = 0; i < 2; i++) {
        ivec2 pixel = first + ivec2(Apart * i, 0);
        earlier[i] = !inPicture(pixel) ? vec4(0, 0, 0, 1) : Resumes ? imageLoad(colorLayer, pixel) : vec4(0);
    }
    mat4x2 sums = transpose(earlier);
    return Pixels(toSum(Duo(sums[0])), toSum(Duo(sums[1])), toSum(Duo(sums[2])), toSum(Duo(1.0 - sums[3])), toSum(Duo(x, x + Apart)),
                  sightOf(first, veils), sightOf(first + ivec2(Apart, 0), veils), Sum(0), Sum(0), Sum(0), Sum(0)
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
            imageStore(colorLayer, pixel, closes ? sum / sum.a : sum);
#ifdef RELIT
            storeRelief(pixels.relief, i, pixel, sum.a, closes ? sum.a : 1.0);
#endif
        }
    }
}

Duo beforeMesh(Pixels pixels, float z) { return Duo(vec2(isBeforeMesh(pixels.first, z), isBeforeMesh(pixels.second, z))); }

// How much of a splat at depth z, or behind it, could still be seen in each pixel.
Duo seenThrough(Pixels pixels, float z) { return fromSum(pixels.through) * beforeMesh(pixels, z); }

bool meetsVeil(Pixels pixels, float z) { return isPastVeil(pixels.first, z) || isPastVeil(pixels.second, z); }

void passVeils(inout Pixels pixels, float z) {
    mat4x2 veil = transpose(mat2x4(veilBefore(pixels.first, z, veils), veilBefore(pixels.second, z, veils)));
    pixels.veilRed = toSum(Duo(veil[0]));
    pixels.veilGreen = toSum(Duo(veil[1]));
    pixels.veilBlue = toSum(Duo(veil[2]));
    pixels.veilAlpha = toSum(Duo(veil[3]));
}

// A splat along a thread's row of pixels, where log2 of its alpha is peak − (slope·x + offset)².
struct Slice {
    Duo slope, offset, peak;
    Duo red, green, blue;
    float z;
};

// Adds one channel of a splat, of which a share shows as it was captured.
void addColor(inout Sum sum, Duo weight, Duo color, Duo share, Sum veil) {
    if (HasVeils) {
        sum = toSum(fma(weight, fma(color, share, fromSum(veil)), fromSum(sum)));
    } else if (PartlyRelit || !HasRelit) {
        sum = toSum(fma(weight * share, color, fromSum(sum)));
    }
}

void blendInto(inout Pixels pixels, Slice splat, uint slot) {
    Duo u = fma(splat.slope, fromSum(pixels.x), splat.offset), logAlpha = fma(-u, u, splat.peak);
    // A step at MinLogAlpha, in one instruction.
    Duo counts = clamp(fma(logAlpha, Duo(256), Duo(2047)), Duo(0), Duo(1));
    Duo pastGlass = Duo(vec2(isPastGlass(pixels.first, splat.z), isPastGlass(pixels.second, splat.z)));
    Duo alpha = exp2(logAlpha) * counts * beforeMesh(pixels, splat.z) * pastGlass, weight = alpha * fromSum(pixels.through);
    Duo share = HasVeils ? Duo(1) - fromSum(pixels.veilAlpha) : Duo(1);
#ifdef RELIT
    Duo relit = relitShare(slot);
    addToRelief(pixels.relief, slot, float(rowY.x), alpha * relit, weight * share * relit, splat.red, splat.green, splat.blue);
    share *= Duo(1) - relit;
#endif
    addColor(pixels.red, weight, splat.red, share, pixels.veilRed);
    addColor(pixels.green, weight, splat.green, share, pixels.veilGreen);
    addColor(pixels.blue, weight, splat.blue, share, pixels.veilBlue);
    pixels.through = toSum(fromSum(pixels.through) - weight);
}

const bool KeepsDepths = HidesBehindMeshes || BehindGlass || HasVeils;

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
    uint first = gl_SubgroupID * gl_SubgroupSize, last = first + max(count, 1) - 1;
    // Few rounds reach a veil, and the others need not look for one. Tiles among veils are never wide.
    if (HasVeils && count > 0 && subgroupAny(meetsVeil(left, keptDepths[last / 4][last % 4]))) {
        [[dont_unroll]] for (uint slot = first; slot <= last; slot++) {
            passVeils(left, keptDepths[slot / 4][slot % 4]);
            blend(slot, keptBlues[slot / 4][slot % 4], keptDepths[slot / 4][slot % 4]);
        }
        return;
    }
    [[dont_unroll]] for (uint four = first / 4; four < (first + count + 3) / 4; four++) {
        uvec4 blues = keptBlues[four];
        vec4 depths = KeepsDepths ? keptDepths[four] : vec4(0);
        [[unroll]] for (uint i = 0; i < 4; i++) {
            blend(4 * four + i, blues[i], depths[i]);
        }
    }
}

// Puts the splats that show first, and returns how many they are. The others go
// behind, invisible, to fill the last four. Away leads from a splat to the middle.
uint keep(bool shows, uint index, Record record, Record traits, vec2 away) {
    Projected p = unpack(record);
    uint count, slot = slotFor(shows, count);
    float skew = p.scale.x * p.shear;
    uvec4 splat = uvec4(packHalf2x16(vec2(p.scale.y, skew)),
                        packHalf2x16(vec2(p.scale.y * away.y, p.scale.x * away.x + skew * away.y)),
                        packHalf2x16(vec2(p.scale.x, shows ? p.logOpacity : -100.0)), record.rest.z);
    meetLanes(LanesInStep);
    kept[slot] = splat;
    keptBlues[slot / 4][slot % 4] = (record.rest.w & 0xffff) * 0x10001;
    if (KeepsDepths) {
        keptDepths[slot / 4][slot % 4] = p.z;
    }
#ifdef RELIT
    keepPlane(slot, traits, p, away);
#endif
    meetLanes(LanesInStep);
    return count;
}
