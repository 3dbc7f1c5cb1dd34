#ifndef COMMON_CAMERA
#define COMMON_CAMERA

#include "common/layout.glsl"

layout(std140) uniform CameraBlock { Camera camera; };

// What a depth buffer holds where nothing was drawn.
const float EmptyDepth = 0.0;

vec3 directionToCamera(vec3 v) {
    return vec3(dot(camera.right, v), dot(camera.down, v), dot(camera.forward, v));
}

vec3 directionToWorld(vec3 v) {
    return camera.right * v.x + camera.down * v.y + camera.forward * v.z;
}

// The clip position of a point in camera space, jittered as meshes are.
vec4 cameraToClip(vec3 t) {
    float w = camera.orthographic != 0 ? 1.0 : t.z;
    vec2 pixelTimesW = camera.focal * t.xy + (camera.center - camera.jitter - 0.5 * camera.size) * w;
    return vec4(pixelTimesW * 2.0 / camera.size, camera.depthScale * t.z + camera.depthBias, w);
}

// The camera-space Z of a value in the depth buffer.
float depthToZ(float depth) {
    return camera.orthographic != 0 ? (depth - camera.depthBias) / camera.depthScale
                                    : camera.depthBias / (depth - camera.depthScale);
}

// The camera-space point at depth z under a position in pixels.
vec3 pixelToCamera(vec2 pixel, float z) {
    return vec3((pixel - camera.center) / camera.focal * (camera.orthographic != 0 ? 1.0 : z), z);
}

#endif
