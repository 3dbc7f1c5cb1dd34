// From radiance to the linear colour of a display.
#ifndef FRAME_LOOK
#define FRAME_LOOK

#include "common/color.glsl"
#include "frame/layout.glsl"

layout(std140) uniform LookBlock { Look look; };

// Khronos PBR Neutral, from the equations of its specification.
vec3 neutralToneMap(vec3 color) {
    const float reflectance = 0.04, knee = 0.8 - reflectance, desaturation = 0.15;
    float darkest = min(color.r, min(color.g, color.b));
    color -= darkest < 2.0 * reflectance ? darkest - darkest * darkest / (4.0 * reflectance) : reflectance;
    float peak = max(color.r, max(color.g, color.b));
    if (peak <= knee) {
        return color;
    }
    float newPeak = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(newPeak), color * (newPeak / peak), 1.0 / (desaturation * (peak - newPeak) + 1.0));
}

// Stephen Hill's fit of the ACES reference rendering and sRGB output transforms.
// The gain is the usual one that keeps mid-grey where the other operators put it.
vec3 acesToneMap(vec3 color) {
    const mat3 toRendering = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 toDisplay = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 v = toRendering * color / 0.6;
    return toDisplay * ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081));
}

vec3 toneMap(vec3 radiance) {
    vec3 color = min(radiance * look.exposure, 1e9);
    if (look.toneMap == ToneMapNeutral) {
        color = neutralToneMap(color);
    } else if (look.toneMap == ToneMapACES) {
        color = acesToneMap(color);
    }
    return clamp(color, 0.0, 1.0);
}

vec3 falseColor(float value) {
    float position = log2(max(value, 1e-30));
    vec3 color = look.heat[0].rgb;
    for (uint i = 1; i < HeatStops; i++) {
        color = mix(color, look.heat[i].rgb, clamp((position - look.heat[i - 1].a) / (look.heat[i].a - look.heat[i - 1].a), 0.0, 1.0));
    }
    return decodeSRGB(color);
}

#endif
