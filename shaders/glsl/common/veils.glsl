// A veil is a fragment of a blended mesh. Each pixel has a linked list of them.
#ifndef COMMON_VEILS
#define COMMON_VEILS
#extension GL_EXT_buffer_reference : require

#include "common/camera.glsl"

// A veil is its premultiplied colour as four halves, its depth, and the next one's index.
// Once frame/veils.comp has put a list in order from near to far, each colour is
// that of the veil with all those in front of it, and is encoded.
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Veils { uvec4 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer VeilHeads { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer VeilCount { uint count; };

const uint NoVeil = 0;

uint headIndex(ivec2 pixel) {
    uvec2 size = uvec2(camera.size), within = min(uvec2(pixel), size - 1);
    return within.y * size.x + within.x;
}

uvec2 packVeilColor(vec4 color) { return uvec2(packHalf2x16(color.rg), packHalf2x16(color.ba)); }
vec4 veilColor(uvec4 veil) { return vec4(unpackHalf2x16(veil.x), unpackHalf2x16(veil.y)); }
float veilDepth(uvec4 veil) { return uintBitsToFloat(veil.z); }

#endif
