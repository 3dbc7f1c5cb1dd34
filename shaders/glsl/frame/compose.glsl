// Joins the layers of splats/layers.glsl to the meshes.

#include "frame/look.glsl"

layout(local_size_x = ResolveGroupSize, local_size_y = ResolveGroupSize) in;
layout(constant_id = 0) const bool HasMeshes = true;
layout(constant_id = 1) const bool HasSplats = true;
layout(constant_id = 2) const bool HasRelitSplats = false;
layout(constant_id = 3) const bool HasLightSplats = false;

uniform sampler2D meshColor; // linear, premultiplied
uniform sampler2D splatColor;
uniform sampler2D splatLight;
uniform sampler2D splatHaze;
uniform sampler2D splatFacing;
uniform sampler2D relitColor; // linear

// The shaded colour of the relit splats, and their share of the pixel.
vec4 relitAt(ivec2 pixel, float coverage) {
    return HasRelitSplats && coverage > 0.0 ? vec4(texelFetch(relitColor, pixel, 0).rgb, texelFetch(splatFacing, pixel, 0).x) : vec4(0);
}

// Both colours are encoded and premultiplied.
vec4 splatsOver(vec4 behind, ivec2 pixel) {
    vec4 splats = texelFetch(splatColor, pixel, 0);
    if (HasRelitSplats) {
        vec4 relit = relitAt(pixel, splats.a);
        splats.rgb += encodeSRGB(relit.rgb) * relit.a;
    }
    if (!HasLightSplats) {
        return splats + behind * (1.0 - splats.a);
    }
    // Haze dims linear light, where surfaces mix as encoded values.
    vec4 haze = texelFetch(splatHaze, pixel, 0);
    vec4 surfaces = decodePremultiplied(vec4(splats.rgb, haze.a - haze.x) + behind * (1.0 - haze.a));
    vec3 color = min(surfaces.rgb + toneMap(texelFetch(splatLight, pixel, 0).rgb / look.exposure), 1.0);
    return encodePremultiplied(vec4(color, max(surfaces.a + haze.x, greatest(color))));
}
