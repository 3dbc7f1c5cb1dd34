#version 460

#include "common/camera.glsl"
#include "frame/vertex.glsl"

invariant gl_Position;

vec3 unitOrZero(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }

void main() {
    fromEye = positionRelativeTo(camera.eye);
    gl_Position = cameraToClip(directionToCamera(fromEye));

    mat3 rows = mat3(rowX.xyz, rowY.xyz, rowZ.xyz) * inversesqrt(dot(rowX.xyz, rowX.xyz) + dot(rowY.xyz, rowY.xyz) + dot(rowZ.xyz, rowZ.xyz));
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    float handedness = dot(rows[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    if (MayHaveNormals) {
        vertexNormal = unitOrZero(normal.xyz * cofactors) * handedness;
    }
    if (MayHaveTangents) {
        vertexTangent = vec4(unitOrZero(tangent.xyz * rows), tangent.w * handedness);
    }
    if (MayTransmit) {
        instanceScale = pow(abs(dot(rowX.xyz, cross(rowY.xyz, rowZ.xyz))), 1.0 / 3.0);
    }
    if ((MeshFeatures & MeshPoints) != 0) {
        gl_PointSize = 1.0;
    }
    handOnCoverage();
}
