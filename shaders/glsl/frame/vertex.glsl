// A mesh's vertex and its instance.
#define VARYING out
#include "frame/varyings.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 vertexUVs;
layout(location = 4) in vec4 color;
layout(location = 5) in vec4 rowX;
layout(location = 6) in vec4 rowY;
layout(location = 7) in vec4 rowZ;

// Subtracting before adding keeps precision far from the origin.
vec3 positionRelativeTo(vec3 origin) {
    return position * mat3(rowX.xyz, rowY.xyz, rowZ.xyz) + (vec3(rowX.w, rowY.w, rowZ.w) - origin);
}

void handOnCoverage() {
    if (MayHaveMaps) {
        uvs = vertexUVs;
    }
    if (MayHaveColors) {
        vertexColor = color;
    }
}
