// What the mesh vertex shaders hand on. The including shader defines VARYING as in or out.
#include "frame/layout.glsl"

// What some draw of this pipeline has. The rest is neither fetched nor interpolated.
layout(constant_id = 3) const uint MeshFeatures = 0;
const bool MayHaveMaps = (MeshFeatures & ((1u << MaterialMaps) - 1)) != 0;
const bool MayHaveSecondUVs = (MeshFeatures & MeshSecondUVs) != 0;
const bool MayHaveNormals = (MeshFeatures & MeshNormals) != 0;
const bool MayHaveTangents = (MeshFeatures & MeshTangents) != 0;
const bool MayHaveColors = (MeshFeatures & MeshColors) != 0;
const bool MayTransmit = (MeshFeatures & MeshGlass) != 0;

layout(location = 0) VARYING vec4 uvs; // both sets
layout(location = 1) VARYING vec4 vertexColor;
#ifndef DEPTH_ONLY
layout(location = 2) VARYING vec3 fromEye;
layout(location = 3) VARYING vec3 vertexNormal;  // zero if the mesh has none
layout(location = 4) VARYING vec4 vertexTangent; // likewise
layout(location = 5) VARYING float instanceScale;
#endif
