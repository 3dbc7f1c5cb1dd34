#version 460

#include "frame/material.glsl"

layout(location = 0) out uvec4 words;

void main() {
    float alpha;
    words = packSurface(evaluateMaterial(alpha));
}
