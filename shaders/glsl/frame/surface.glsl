// A point of a mesh with its material evaluated, and its 16 bytes in the G-buffer.
#ifndef FRAME_SURFACE
#define FRAME_SURFACE

#include "common/color.glsl"

struct Surface {
    vec3 baseColor;
    vec3 emissive;
    vec3 normal;
    vec3 faceNormal;
    float metallic;
    float roughness;
    float occlusion;
    bool unlit;
};

vec2 signOf(vec2 v) { return vec2(v.x < 0.0 ? -1.0 : 1.0, v.y < 0.0 ? -1.0 : 1.0); }

vec2 foldOctahedron(vec3 v) {
    v /= abs(v.x) + abs(v.y) + abs(v.z);
    return v.z < 0.0 ? (1.0 - abs(v.yx)) * signOf(v.xy) : v.xy;
}

vec3 unfoldOctahedron(vec2 p) {
    float z = 1.0 - abs(p.x) - abs(p.y);
    return normalize(vec3(p - signOf(p) * max(-z, 0.0), z));
}

// Emission is stored as its square root, in three 9-bit mantissas and one exponent.
uint packEmissive(vec3 emissive) {
    vec3 root = min(sqrt(emissive), 65000.0);
    int exponent = clamp((floatBitsToInt(max(root.r, max(root.g, root.b)) * (1.0 + 1.0 / 512.0)) >> 23) - 126, -15, 16);
    uvec3 mantissas = uvec3(root * intBitsToFloat((127 + 9 - exponent) << 23) + 0.5);
    return mantissas.r | mantissas.g << 9 | mantissas.b << 18 | uint(exponent + 15) << 27;
}

vec3 unpackEmissive(uint word) {
    vec3 root = vec3(uvec3(word, word >> 9, word >> 18) & 511u) * uintBitsToFloat(((word >> 27) + 127 - 24) << 23);
    return root * root;
}

uvec4 packSurface(Surface s, vec3 encodedColor) {
    return uvec4(packUnorm4x8(vec4(encodedColor, s.occlusion)),
                 packSnorm2x16(foldOctahedron(s.normal)) & ~1u | uint(s.unlit),
                 packUnorm4x8(vec4(s.metallic, s.roughness, 0, 0)) | packSnorm4x8(vec4(0, 0, foldOctahedron(s.faceNormal))),
                 packEmissive(s.emissive));
}

Surface unpackSurface(uvec4 words) {
    vec4 color = unpackUnorm4x8(words.x), finish = unpackUnorm4x8(words.z);
    return Surface(decodeSRGB(color.rgb), unpackEmissive(words.w), unfoldOctahedron(unpackSnorm2x16(words.y & ~1u)),
                   unfoldOctahedron(unpackSnorm4x8(words.z).zw), finish.x, finish.y, color.a, (words.y & 1) != 0);
}

#endif
