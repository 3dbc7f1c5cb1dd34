// glTF's metallic-roughness material at a fragment.
#ifndef FRAME_MATERIAL
#define FRAME_MATERIAL

#define VARYING in
#include "common/vectors.glsl"
#include "frame/layout.glsl"
#include "frame/surface.glsl"
#include "frame/varyings.glsl"

layout(constant_id = 1) const uint Coverage = CoverageOpaque;

#ifdef SHADES
// Lighting has three uniform blocks already, and lavapipe 22.3 can crash on a branch that reads a fourth.
layout(std430) readonly buffer MaterialBlock { MeshMaterial material; };
#else
layout(std140) uniform MaterialBlock { MeshMaterial material; };
#endif
uniform sampler2D baseColorMap;

#ifdef EXACT_FEATURES
bool has(uint feature) { return (MeshFeatures & feature) != 0; }
#else
bool has(uint feature) { return (MeshFeatures & feature) != 0 && (material.flags & feature) != 0; }
#endif

bool hasMap(uint map) { return has(1u << map); }

// Where a map is read, and how that changes to the next pixel.
struct MapPoint {
    vec2 uv;
    vec2 stepX;
    vec2 stepY;
};

// Derivatives are taken before the material's transform, since lavapipe 22.3
// gives helper invocations nothing from a storage buffer.
MapPoint mapPoint(uint map) {
    vec4 u = material.mapRows[2 * map], v = material.mapRows[2 * map + 1];
    bool second = MayHaveSecondUVs && u.w != 0.0;
    vec4 stepX = dFdx(uvs), stepY = dFdy(uvs);
    mat2 linear = mat2(u.xy, v.xy);
    return MapPoint((second ? uvs.zw : uvs.xy) * linear + vec2(u.z, v.z), (second ? stepX.zw : stepX.xy) * linear, (second ? stepY.zw : stepY.xy) * linear);
}

#ifdef SHADES
vec4 sampleAt(sampler2D image, MapPoint at) { return textureGrad(image, at.uv, at.stepX, at.stepY); }
#else
vec4 sampleAt(sampler2D image, MapPoint at) { return texture(image, at.uv); }
#endif

vec4 readMap(sampler2D image, uint map) { return hasMap(map) ? sampleAt(image, mapPoint(map)) : vec4(1); }

vec4 baseColor() { return material.baseColor * (MayHaveColors ? vertexColor : vec4(1)) * readMap(baseColorMap, BaseColorMap); }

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

// Shape is the geometry at a fragment, before any normal map.
struct Shape {
    vec3 stepX; // along the surface to the next pixel, both scaled alike
    vec3 stepY;
    vec3 faceNormal; // on the side that is seen
    vec3 normal;     // on the front
    float side;      // 1 on the front, and -1 on the back
};

const bool IsThin = (MeshFeatures & (MeshLines | MeshPoints)) != 0;

vec3 givenNormal() { return MayHaveNormals ? vertexNormal : vec3(0); }

Shape evaluateShape() {
    vec3 stepX = dFdx(fromEye), stepY = dFdy(fromEye);
    vec3 extent = abs(stepX) + abs(stepY);
    float toUnitSize = 1.0 / max(extent.x + extent.y + extent.z, 1e-30);
    stepX *= toUnitSize;
    stepY *= toUnitSize;
    float side = IsThin || gl_FrontFacing ? 1.0 : -1.0;
    vec3 faceNormal = unitOr(IsThin ? givenNormal() : cross(stepY, stepX), vec3(0, 1, 0));
    return Shape(stepX, stepY, faceNormal, unitOr(givenNormal(), faceNormal * side), side);
}

// A normal map's normal for the front of the surface. Without tangents the
// frame follows the map's coordinates, whose V runs against the map's Y.
vec3 mappedNormal(sampler2D image, uint map, float scale, Shape shape) {
    MapPoint at = mapPoint(map);
    vec2 uvX = at.stepX, uvY = at.stepY;
    vec3 normal = shape.normal, stepX = shape.stepX, stepY = shape.stepY;
    vec3 tangent = MayHaveTangents ? vertexTangent.xyz : vec3(0);
    float handedness = MayHaveTangents && vertexTangent.w < 0.0 ? -1.0 : 1.0;
    if (tangent == vec3(0)) {
        float winding = sign(uvX.x * uvY.y - uvX.y * uvY.x);
        tangent = (stepX * uvY.y - stepY * uvX.y) * winding;
        handedness = -winding * sign(dot(cross(stepX, stepY), normal));
    }
    tangent = unitOr(tangent - normal * dot(normal, tangent), vec3(0));
    vec3 mapped = (sampleAt(image, at).xyz * 2.0 - 1.0) * vec3(vec2(scale), 1);
    return unitOr(mat3(tangent, cross(normal, tangent) * handedness, normal) * mapped, normal);
}

// The caller must pass alpha to discardUncovered.
Surface evaluateMaterial(Shape shape, out float alpha) {
    Surface s;
    s.faceNormal = shape.faceNormal;
    s.normal = (hasMap(NormalMap) ? mappedNormal(normalMap, NormalMap, material.normalScale, shape) : shape.normal) * shape.side;

    vec4 color = baseColor(), finish = readMap(metallicRoughnessMap, MetallicRoughnessMap);
    s.baseColor = clamp(color.rgb, 0.0, 1.0);
    s.metallic = material.metallic * finish.b;
    s.roughness = material.roughness * finish.g;
    s.occlusion = hasMap(OcclusionMap) ? mix(1.0, readMap(occlusionMap, OcclusionMap).r, material.occlusionStrength) : 1.0;
    s.emissive = has(MeshGlows) ? material.emissive * readMap(emissiveMap, EmissiveMap).rgb : vec3(0);
    s.unlit = has(MeshUnlit) || IsThin && givenNormal() == vec3(0);
    alpha = color.a;
    return s;
}
#endif

#endif
