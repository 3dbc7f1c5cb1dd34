// glTF's metallic-roughness material at a fragment.
#ifndef FRAME_MATERIAL
#define FRAME_MATERIAL

#define VARYING in
#include "frame/layout.glsl"
#include "frame/surface.glsl"
#include "frame/varyings.glsl"

layout(constant_id = 1) const uint Coverage = CoverageOpaque;

layout(std140) uniform MaterialBlock { MeshMaterial material; };
uniform sampler2D baseColorMap;

const uint BaseColorMap = 0, MetallicRoughnessMap = 1, NormalMap = 2, OcclusionMap = 3, EmissiveMap = 4;

bool hasMap(uint map) { return (material.flags >> map & 1) != 0; }

vec2 mapCoordinates(uint map) {
    vec4 u = material.mapRows[2 * map], v = material.mapRows[2 * map + 1];
    vec3 uv = vec3(u.w == 0.0 ? uvs.xy : uvs.zw, 1);
    return vec2(dot(u.xyz, uv), dot(v.xyz, uv));
}

vec4 readMap(sampler2D image, uint map) { return hasMap(map) ? texture(image, mapCoordinates(map)) : vec4(1); }

vec4 baseColor() { return material.baseColor * vertexColor * readMap(baseColorMap, BaseColorMap); }

// Call this after every derivative has been taken.
void discardUncovered(float alpha) {
    if (Coverage != CoverageOpaque && (alpha < material.alphaCutoff) == (Coverage == CoverageMasked)) {
        discard;
    }
}

#ifndef DEPTH_ONLY
uniform sampler2D metallicRoughnessMap;
uniform sampler2D normalMap;
uniform sampler2D occlusionMap;
uniform sampler2D emissiveMap;

vec3 unitOr(vec3 v, vec3 fallback) {
    float length2 = dot(v, v);
    return length2 > 1e-30 ? v * inversesqrt(length2) : fallback;
}

// The normal map's normal for the front of the surface. Without tangents the
// frame follows the map's coordinates, whose V runs against the map's Y.
vec3 mappedNormal(vec3 normal, vec3 stepX, vec3 stepY) {
    vec2 uv = mapCoordinates(NormalMap), uvX = dFdx(uv), uvY = dFdy(uv);
    vec3 tangent = vertexTangent.xyz;
    float handedness = vertexTangent.w < 0.0 ? -1.0 : 1.0;
    if (tangent == vec3(0)) {
        float winding = sign(uvX.x * uvY.y - uvX.y * uvY.x);
        tangent = (stepX * uvY.y - stepY * uvX.y) * winding;
        handedness = -winding * sign(dot(cross(stepX, stepY), normal));
    }
    tangent = unitOr(tangent - normal * dot(normal, tangent), vec3(0));
    vec3 mapped = (texture(normalMap, uv).xyz * 2.0 - 1.0) * vec3(vec2(material.normalScale), 1);
    return unitOr(mat3(tangent, cross(normal, tangent) * handedness, normal) * mapped, normal);
}

Surface evaluateMaterial(out float alpha) {
    vec3 stepX = dFdx(fromEye), stepY = dFdy(fromEye);
    vec3 extent = abs(stepX) + abs(stepY);
    float toUnitSize = 1.0 / max(extent.x + extent.y + extent.z, 1e-30);
    stepX *= toUnitSize;
    stepY *= toUnitSize;

    Surface s;
    float side = gl_FrontFacing ? 1.0 : -1.0;
    s.faceNormal = unitOr(cross(stepY, stepX), vec3(0, 1, 0));
    s.normal = unitOr(vertexNormal, s.faceNormal * side);
    if (hasMap(NormalMap)) {
        s.normal = mappedNormal(s.normal, stepX, stepY);
    }
    s.normal *= side;

    vec4 color = baseColor(), finish = readMap(metallicRoughnessMap, MetallicRoughnessMap);
    s.baseColor = clamp(color.rgb, 0.0, 1.0);
    s.metallic = material.metallic * finish.b;
    s.roughness = material.roughness * finish.g;
    s.occlusion = mix(1.0, readMap(occlusionMap, OcclusionMap).r, material.occlusionStrength);
    s.emissive = material.emissive * readMap(emissiveMap, EmissiveMap).rgb;
    s.unlit = (material.flags & MaterialUnlit) != 0;
    alpha = color.a;
    discardUncovered(alpha);
    return s;
}
#endif

#endif
