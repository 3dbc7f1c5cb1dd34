#version 460

#include "frame/forward.glsl"

void main() {
    float alpha;
    Surface surface = evaluateMaterial(evaluateShape(), alpha);
    discardUncovered(alpha);
    color = vec4(shadeFragment(locateFragment(surface), surface), 1) * coverageOf(alpha);
}
