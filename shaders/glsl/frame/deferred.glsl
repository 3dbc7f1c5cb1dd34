// Shades one pixel of the G-buffer with one batch of lights. Every batch but the
// last returns its running sum, which the next one takes up without rounding.

#include "frame/shade.glsl"

layout(constant_id = 1) const bool LastBatch = true;

uniform usampler2D gbuffer;
uniform sampler2D depthBuffer;
uniform sampler2D earlierSum;

vec4 shadePixel(uvec2 pixel) {
    ivec2 texel = min(ivec2(pixel), ivec2(camera.size) - 1);
    float depth = texelFetch(depthBuffer, texel, 0).r;
    uvec4 words = texelFetch(gbuffer, texel, 0);
    bool empty = depth == EmptyDepth;
#ifdef WALK_TOGETHER
    if (subgroupAll(empty)) {
#else
    if (empty) {
#endif
        return vec4(0);
    }
    Surface surface = unpackSurface(words);
    Site site = locate(uvec2(texel), depth, surface);
    vec3 direct = batch.firstWord == 0 ? vec3(0) : texelFetch(earlierSum, texel, 0).rgb;
    if (empty) {
        // This lane stays only to help its subgroup.
        site.receiver.position = camera.eye;
        site.receiver.normal = vec3(0);
    }
    if (NeedsLight) {
        addDirectLight(direct, site.receiver, site.pixel, site.z);
    }
    return empty ? vec4(0) : vec4(LastBatch ? finishShading(site, surface, direct) : direct, 1);
}
