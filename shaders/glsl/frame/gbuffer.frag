#version 460

#define EXACT_FEATURES
#include "frame/material.glsl"

layout(location = 0) out uvec4 words;

void main() {
    float alpha;
    Surface surface = evaluateMaterial(evaluateShape(), alpha);
    discardUncovered(alpha);
    words = packSurface(surface, hasMap(BaseColorMap) || MayHaveColors ? encodeSRGB(surface.baseColor) : material.encodedColor);
}
