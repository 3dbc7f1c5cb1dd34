// The lights, and the grid of slabs that they are sorted into.
#ifndef LIGHTING_GRID
#define LIGHTING_GRID

#include "common/camera.glsl"
#include "lighting/layout.glsl"

layout(std140) uniform GridBlock { LightGrid grid; };
layout(std430) readonly buffer Lights { LightWord lightWords[]; };

// Emitter is one light of a LightWord.
struct Emitter {
    vec4 sphere;
    vec4 color;
    vec4 cone;
};

Emitter emitterOf(uint id) {
    uint word = id / 32, bit = id % 32;
    return Emitter(lightWords[word].spheres[bit], lightWords[word].colors[bit], lightWords[word].cones[bit]);
}

uint columnSlab(uint column) { return LightViewSlabs + column; }
uint rowSlab(uint row) { return LightViewSlabs + grid.columns + row; }
uint sliceSlab(uint slice) { return LightViewSlabs + grid.columns + grid.rows + slice; }

uint sliceAt(float z) {
    float slice = (camera.orthographic != 0 ? z : log2(z)) * grid.sliceScale + grid.sliceBias;
    return uint(clamp(slice, 0.0, float(LightSlices - 1)));
}

float sliceStart(uint slice) {
    float x = (float(slice) - grid.sliceBias) / grid.sliceScale;
    return camera.orthographic != 0 ? x : exp2(x);
}

// The cosine of a light's outer angle, widened against rounding; -1 without a cone.
float outerCosine(Emitter light) { return light.color.w > 0.0 ? -light.cone.w / light.color.w - LightConeMargin : -1.0; }

float sineOf(float cosine) { return sqrt(max(0.0, 1.0 - cosine * cosine)); }

#endif
