#version 460
// Lays splats over meshes over the background, averages the samples of a pixel
// in linear light, and writes 8-bit sRGB with straight alpha.

#include "frame/compose.glsl"

layout(push_constant) uniform StepBlock { ResolveStep current; };
layout(rgba32f) uniform image2D sampleSum;
layout(rgba8) writeonly uniform image2D picture;

// One sample: encoded and premultiplied.
vec4 composite(ivec2 pixel) {
    vec4 color = vec4(look.background, 1) * look.backgroundAlpha;
    if (HasMeshes) {
        vec4 mesh = texelFetch(meshColor, pixel, 0);
        if (mesh.a < 1.0) {
            mesh += vec4(decodeSRGB(look.background), 1) * (look.backgroundAlpha * (1.0 - mesh.a));
        }
        color = encodePremultiplied(mesh);
    }
    return HasSplats ? splatsOver(color, pixel) : color;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(picture)))) {
        return;
    }
    vec4 color = composite(pixel);
    color.rgb = straight(color);
    if (current.count > 1) {
        vec4 sum = vec4(decodeSRGB(color.rgb), 1) * color.a + (current.index > 0 ? imageLoad(sampleSum, pixel) : vec4(0));
        imageStore(sampleSum, pixel, sum);
        color = vec4(encodeSRGB(straight(sum)), sum.a / float(current.index + 1));
    }
    // Rounding here, rather than in the store, is the same on every device.
    imageStore(picture, pixel, floor(color * 255.0 + 0.5) / 255.0);
}
