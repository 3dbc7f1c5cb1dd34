// The patterns that luminaires throw: measured profiles and projected pictures.
#ifndef LIGHTING_FIXTURE
#define LIGHTING_FIXTURE

#include "common/color.glsl"

// A pattern is its width, its height and then its rows.
layout(std430) readonly buffer Patterns { uint patterns[]; };

// The four words around a position in a pattern. Rows wrap; columns do not.
uvec4 patternCorners(uint start, uvec2 size, uvec2 at) {
    uvec2 next = uvec2(min(at.x + 1, size.x - 1), at.y + 1 == size.y ? 0 : at.y + 1);
    uint top = start + 2 + at.y * size.x, bottom = start + 2 + next.y * size.x;
    return uvec4(patterns[top + at.x], patterns[top + next.x], patterns[bottom + at.x], patterns[bottom + next.x]);
}

// In both functions, ray is a unit vector from the light, along its azimuth, its
// 90° half-plane and its direction.
float profileAt(uint start, vec3 ray) {
    uvec2 size = uvec2(patterns[start], patterns[start + 1]);
    float sideways = length(ray.xy);
    precise vec2 turns = vec2(atan(sideways, ray.z), sideways > 0.0 ? atan(ray.y, ray.x) : 0.0) * (0.5 / Pi);
    precise vec2 position = vec2(clamp(2.0 * turns.x, 0.0, 1.0) * float(size.x - 1), fract(turns.y) * float(size.y));
    uvec2 at = min(uvec2(position), size - 1);
    vec4 corners = uintBitsToFloat(patternCorners(start, size, at));
    precise vec2 rows = mix(corners.xz, corners.yw, position.x - float(at.x));
    precise float value = mix(rows.x, rows.y, position.y - float(at.y));
    return value;
}

vec3 cookieTexel(uint word) {
    vec4 texel = unpackUnorm4x8(word);
    return decodeSRGB(texel.rgb) * texel.a;
}

vec3 cookieAt(uint start, float scale, vec3 ray) {
    uvec2 size = uvec2(patterns[start], patterns[start + 1]);
    precise vec2 position = 0.5 * (vec2(size) + vec2(ray.x, -ray.y) * (scale / ray.z * float(size.x)));
    if (ray.z <= 0.0 || position != clamp(position, vec2(0), vec2(size))) {
        return vec3(0);
    }
    position = clamp(position - 0.5, vec2(0), vec2(size - 1));
    uvec4 corners = patternCorners(start, size, uvec2(position));
    vec2 within = fract(position);
    precise vec3 value = mix(mix(cookieTexel(corners.x), cookieTexel(corners.y), within.x),
                             mix(cookieTexel(corners.z), cookieTexel(corners.w), within.x), within.y);
    return value;
}

#endif
