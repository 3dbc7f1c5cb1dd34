#ifndef SPLATS_PIXELS
#define SPLATS_PIXELS
// Two pixels of one row, which a thread blends as one vector.

#include "common/camera.glsl"
#include "splats/tables.glsl"

layout(constant_id = 0) const bool HasMeshes = false;
// Carries on from the picture that an earlier batch left.
layout(constant_id = 1) const bool Resumes = false;

layout(rgba16f) restrict uniform image2D picture;
uniform sampler2D meshDepth;

// Four threads share a row, so a thread's pixels are this far apart.
const int Apart = 4;
// A pixel is closed once this little light gets through it.
const float Closed = 1.0 / 64.0;

struct Pixels {
    Sum red, green, blue, through;
    Sum x; // from the middle of the subgroup's pixels
    vec2 meshZ;
};

bool inPicture(ivec2 pixel) { return all(lessThan(vec2(pixel), camera.size)); }

Pixels loadPixels(ivec2 first, float x) {
    mat2x4 earlier;
    vec2 meshZ;
    [[unroll]] for (int i = 0; i < 2; i++) {
        ivec2 pixel = first + ivec2(Apart * i, 0);
        earlier[i] = !inPicture(pixel) ? vec4(0, 0, 0, 1) : Resumes ? imageLoad(picture, pixel) : vec4(0);
        float depth = HasMeshes && inPicture(pixel) ? texelFetch(meshDepth, pixel, 0).x : EmptyDepth;
        meshZ[i] = depth == EmptyDepth ? Farthest : depthToZ(depth);
    }
    mat4x2 sums = transpose(earlier);
    return Pixels(toSum(Duo(sums[0])), toSum(Duo(sums[1])), toSum(Duo(sums[2])), toSum(Duo(1.0 - sums[3])), toSum(Duo(x, x + Apart)), meshZ);
}

// With cutShort, what is left of the list is taken to look like what closed the pixel.
void storePixels(Pixels pixels, ivec2 first, bool cutShort) {
    mat4x2 sums = mat4x2(fromSum(pixels.red), fromSum(pixels.green), fromSum(pixels.blue), 1.0 - vec2(fromSum(pixels.through)));
    [[unroll]] for (int i = 0; i < 2; i++) {
        ivec2 pixel = first + ivec2(Apart * i, 0);
        vec4 sum = transpose(sums)[i];
        if (inPicture(pixel)) {
            imageStore(picture, pixel, cutShort && sum.a >= 1.0 - Closed ? sum / sum.a : sum);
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

void blendInto(inout Pixels pixels, Slice splat) {
    Duo u = fma(splat.slope, fromSum(pixels.x), splat.offset), logAlpha = fma(-u, u, splat.peak);
    // A step at MinLogAlpha, in one instruction.
    Duo counts = clamp(fma(logAlpha, Duo(256), Duo(2047)), Duo(0), Duo(1));
    Duo weight = exp2(logAlpha) * counts * seenThrough(pixels, splat.z);
    pixels.red = toSum(fma(weight, splat.red, fromSum(pixels.red)));
    pixels.green = toSum(fma(weight, splat.green, fromSum(pixels.green)));
    pixels.blue = toSum(fma(weight, splat.blue, fromSum(pixels.blue)));
    pixels.through = toSum(fromSum(pixels.through) - weight);
}

#endif
