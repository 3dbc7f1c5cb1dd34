#version 460
// Makes meshes and splats one picture of the meshes' kind: for glass to show, or for the meter to read.

#include "frame/compose.glsl"

layout(constant_id = 4) const bool Meters = false;

layout(rgba16f) writeonly uniform image2D flattened;

// See ShowLogLuminance.
vec4 reading(vec4 mesh, ivec2 pixel) {
    float coverage = texelFetch(splatColor, pixel, 0).a;
    vec4 relit = relitAt(pixel, coverage);
    vec2 sum = mesh.rg * (1.0 - coverage) + relit.rg * relit.a;
    float level = HasLightSplats ? luminance(texelFetch(splatLight, pixel, 0).rgb) / look.exposure : 0.0;
    if (level > 0.0) {
        sum = vec2(log2(level + (sum.y > 0.0 ? sum.y * exp2(sum.x / sum.y) : 0.0)), 1);
    }
    return vec4(sum, 0, 1);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(flattened)))) {
        vec4 mesh = HasMeshes ? texelFetch(meshColor, pixel, 0) : vec4(0);
        imageStore(flattened, pixel, Meters ? reading(mesh, pixel) : decodePremultiplied(splatsOver(encodePremultiplied(mesh), pixel)));
    }
}
