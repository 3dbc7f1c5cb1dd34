#ifndef SPLATS_STORAGE
#define SPLATS_STORAGE
#extension GL_EXT_control_flow_attributes : require
// Reads the thread's splat, as splats/encode.go stores it. The including shader
// declares page, and defines SPLAT_CHUNK and SPLAT_PLACE, which say where in it that is.

#include "common/vectors.glsl"
#include "splats/layout.glsl"

layout(std430) restrict readonly buffer Chunks { uvec4 chunks[]; };

uvec4 plane(uint index) { return chunks[(SPLAT_CHUNK * page.planes + index) * SplatChunkSize + SPLAT_PLACE]; }

struct Splat {
    vec3 position;
    float opacity;
    mat3 axes; // each as long as the standard deviation along it
    vec3 baseColor;
};

// Turns the stereographic projection of a unit quaternion into a matrix.
mat3 rotationOf(vec3 point) {
    float scale = 2.0 / (1.0 + dot(point, point));
    float w = scale - 1.0, x = point.x * scale, y = point.y * scale, z = point.z * scale;
    return mat3(1.0) + 2.0 * mat3(-y * y - z * z, x * y + w * z, x * z - w * y,
                                  x * y - w * z, -x * x - z * z, y * z + w * x,
                                  x * z + w * y, y * z - w * x, -x * x - y * y);
}

Splat loadSplat() {
    uvec4 place = plane(0), shape = plane(1);
    vec3 scale = exp2(vec3(shape.xyz & 0xffff) / SplatScaleSteps + SplatMinLogScale);
    mat3 turn = rotationOf(vec3(ivec3(shape.xyz) >> 16) / 32767.0);
    return Splat(uintBitsToFloat(place.xyz), unpackUnorm2x16(place.w).y * page.opacity,
                 mat3(turn[0] * scale.x, turn[1] * scale.y, turn[2] * scale.z),
                 vec3(unpackHalf2x16(shape.w), unpackHalf2x16(place.w).x));
}

mat3x4 pageToCamera() { return mat3x4(page.toCamera[0], page.toCamera[1], page.toCamera[2]); }

mat3 axesInCamera(Splat splat) { return transpose(mat3(pageToCamera())) * splat.axes; }

// For what the axes of a flat splat give, whose square may be too small for a float.
vec3 unitOfTiny(vec3 v, vec3 fallback) {
    float size = max(abs(v.x), max(abs(v.y), abs(v.z)));
    return size > 1e-36 ? normalize(v / size) : fallback;
}

// The part of the colour that bands 1 and up give, seen along the unit vector d.
vec3 viewDependentColor(vec3 d) {
    if (page.shDegree == 0) {
        return vec3(0);
    }
    uvec4 planes[3] = {plane(2), uvec4(0), uvec4(0)};
    if (page.shDegree > 1) {
        planes[1] = plane(3);
    }
    if (page.shDegree > 2) {
        planes[2] = plane(4);
    }
    float x = d.x, y = d.y, z = d.z, xx = x * x, yy = y * y, zz = z * z;
    float basis[15] = {
        -0.4886025119 * y, 0.4886025119 * z, -0.4886025119 * x,

        1.0925484306 * x * y, -1.0925484306 * y * z, 0.3153915653 * (3.0 * zz - 1.0),
        -1.0925484306 * x * z, 0.5462742153 * (xx - yy),

        -0.5900435899 * y * (3.0 * xx - yy), 2.8906114426 * x * y * z, -0.4570457995 * y * (5.0 * zz - 1.0),
        0.3731763326 * z * (5.0 * zz - 3.0), -0.4570457995 * x * (5.0 * zz - 1.0),
        1.4453057213 * z * (xx - yy), -0.5900435899 * x * (xx - 3.0 * yy),
    };
    vec3 sum = vec3(0);
    [[unroll]] for (int i = 0; i < 15; i++) {
        if (page.shDegree >= (i < 3 ? 1 : i < 8 ? 2 : 3)) {
            [[unroll]] for (int channel = 0; channel < 3; channel++) {
                int byte = 2 + 3 * i + channel;
                sum[channel] += basis[i] * float(bitfieldExtract(int(planes[byte / 16][byte / 4 % 4]), byte % 4 * 8, 8));
            }
        }
    }
    return sum * uintBitsToFloat(planes[0].x << 16);
}

#endif
