// Shades a fragment of glTF's core material.

#include "frame/forward.glsl"

void main() {
    float alpha;
    Surface surface = evaluateMaterial(evaluateShape(), alpha);
    discardUncovered(alpha);
    emit(vec4(shadeFragment(locateFragment(surface), surface), 1) * coverageOf(alpha));
}
