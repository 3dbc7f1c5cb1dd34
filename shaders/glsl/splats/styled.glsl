// The fragments of splats/styled.vert. LIGHT and RELIT say which layers there are targets for.

#include "splats/layers.glsl"

layout(push_constant) uniform Push { SplatVeils veils; };

layout(location = 0) flat in uvec4 shape;
layout(location = 1) flat in uvec4 rest;
layout(location = 2) flat in uvec4 traitShape;
layout(location = 3) flat in uvec4 traitRest;

layout(location = 0) out vec4 targets[1 + 2 * LIGHT + 3 * RELIT];

void main() {
    Sight sight = sightOf(ivec2(gl_FragCoord.xy), veils);
    Layers layers = layersOf(unpack(Record(shape, rest)), unpackTraits(Record(traitShape, traitRest)), sight, veils);
    float alpha = layers.color.a;
    if (alpha == 0.0 && layers.light == vec3(0)) {
        discard;
    }
    targets[0] = layers.color;
#if LIGHT
    targets[1] = vec4(layers.light, alpha);
    targets[2] = vec4(layers.haze, 0, 0, alpha);
#endif
#if RELIT
    targets[1 + 2 * LIGHT] = vec4(layers.albedo, alpha);
    targets[2 + 2 * LIGHT] = vec4(layers.facing, alpha);
    targets[3 + 2 * LIGHT] = layers.depth;
#endif
}
