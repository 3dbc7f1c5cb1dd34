#ifndef COMMON_LAYOUT
#define COMMON_LAYOUT

// Camera is a scenes.View. Camera space has X right, Y down and Z forward.
struct Camera {
    vec3 right;
    float depthScale; // clip z is depthScale·z + depthBias, and falls from near to far
    vec3 down;
    float depthBias;
    vec3 forward;
    uint orthographic;
    vec3 eye;
    float unused;
    vec2 focal;  // in pixels
    vec2 center; // in pixels
    vec2 size;   // in pixels
    vec2 jitter; // where meshes are sampled, from the centre of each pixel
};

#endif
