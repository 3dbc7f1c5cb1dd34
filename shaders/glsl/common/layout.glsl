#ifndef COMMON_LAYOUT
#define COMMON_LAYOUT

// Camera is a scenes.View. Camera space has X right, Y down and Z forward.
struct Camera {
    uint orthographic; // first, because lavapipe compiles a shader again for each new first word
    float unused;
    vec2 focal;  // in pixels
    vec3 right;
    float depthScale; // clip z is depthScale·z + depthBias, and falls from near to far
    vec3 down;
    float depthBias;
    vec3 forward;
    float unused2;
    vec3 eye;
    float unused3;
    vec2 center; // in pixels
    vec2 size;   // in pixels
    vec2 jitter; // where meshes are sampled, from the centre of each pixel
    vec2 unused4;
};

#endif
