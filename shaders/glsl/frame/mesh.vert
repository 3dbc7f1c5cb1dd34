#version 460

#include "common/camera.glsl"
#include "common/vectors.glsl"
#include "frame/vertex.glsl"

invariant gl_Position;

void main() {
    fromEye = positionRelativeTo(camera.eye);
    gl_Position = cameraToClip(directionToCamera(fromEye));

    mat3 rows = mat3(rowX.xyz, rowY.xyz, rowZ.xyz), cofactors = cofactorsOf(rows);
    float handedness = dot(rows[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    if (MayHaveNormals) {
        vertexNormal = unitOr(normal.xyz * cofactors, vec3(0)) * handedness;
    }
    if (MayHaveTangents) {
        vertexTangent = vec4(unitOr(tangent.xyz * rows, vec3(0)), tangent.w * handedness);
    }
    if (MayTransmit) {
        instanceScale = pow(abs(dot(rowX.xyz, cross(rowY.xyz, rowZ.xyz))), 1.0 / 3.0);
    }
    if ((MeshFeatures & MeshPoints) != 0) {
        gl_PointSize = 1.0;
    }
    handOnCoverage();
}
