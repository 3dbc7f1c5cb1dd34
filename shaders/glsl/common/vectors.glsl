#ifndef COMMON_VECTORS
#define COMMON_VECTORS

vec3 unitOr(vec3 v, vec3 fallback) {
    float length2 = dot(v, v);
    return length2 > 1e-36 ? v * inversesqrt(length2) : fallback;
}

// The transposed inverse but for a factor, which a flat matrix has too.
mat3 cofactorsOf(mat3 m) {
    m *= inversesqrt(dot(m[0], m[0]) + dot(m[1], m[1]) + dot(m[2], m[2]));
    return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

#endif
