// The one shading function. Each entry point only fetches a surface and stores the result.
#ifndef FRAME_SHADE
#define FRAME_SHADE

#include "frame/look.glsl"
#include "frame/shadow.glsl"
#include "frame/surface.glsl"
#include "lighting/lists.glsl"

layout(constant_id = 2) const uint Show = ShowPicture;

uniform samplerCube specularCube;
uniform samplerCube irradianceCube;
uniform sampler2D splitSumTable;

// Where a pixel's surface is. It is rebuilt from the depth in every entry point,
// so that it lies within the pixel's cell.
struct Site {
    uvec2 pixel;
    float z;
    Receiver receiver;
};

Site locate(uvec2 pixel, float depth, Surface s) {
    float z = depthToZ(depth);
    vec2 through = vec2(pixel) + 0.5 + camera.jitter;
    vec3 position = camera.eye + directionToWorld(pixelToCamera(through, z));
    vec3 toEye = -(camera.orthographic != 0 ? camera.forward : normalize(directionToWorld(pixelToCamera(through, 1.0))));
    return Site(pixel, z, makeReceiver(position, toEye, s.normal, s.faceNormal, s.baseColor, s.metallic, s.roughness));
}

const bool NeedsLight = Show == ShowPicture || Show == ShowIlluminance || Show == ShowLogLuminance;

vec3 intoEnvironment(vec3 v) {
    vec2 turn = look.environmentTurn;
    return vec3(turn.x * v.x - turn.y * v.z, v.y, turn.y * v.x + turn.x * v.z);
}

// The shares of an even sky that a specular lobe reflects at once, and after
// further bounces (Fdez-Agüera, 2019).
struct Scatter {
    vec3 single;
    vec3 multiple;
};

Scatter scatterOf(Receiver r, float roughness, vec3 headOn, float grazing) {
    vec2 table = textureLod(splitSumTable, vec2(r.facing, roughness), 0.0).rg;
    vec3 single = headOn * table.x + grazing * table.y;
    float lost = max(0.0, 1.0 - table.x - table.y);
    vec3 meanFresnel = mix(headOn, vec3(grazing), 1.0 / 21.0);
    return Scatter(single, lost * single * meanFresnel / (1.0 - lost * meanFresnel));
}

vec3 unscattered(Scatter scatter) { return max(1.0 - scatter.single - scatter.multiple, 0.0); }

vec3 mirroredSky(vec3 toEye, vec3 normal, float alpha, float roughness) {
    // A rough lobe leans from the mirror direction towards the normal.
    vec3 mirrored = mix(reflect(-toEye, normal), normal, alpha * alpha);
    return textureLod(specularCube, intoEnvironment(mirrored), roughness * (look.environmentLevels - 1.0)).rgb;
}

// The split sum, for a surface that also scatters a share evenly.
vec3 reflectedSky(Receiver r, float roughness, Scatter scatter, vec3 matte) {
    vec3 diffuse = textureLod(irradianceCube, intoEnvironment(r.normal), 0.0).rgb;
    return scatter.single * mirroredSky(r.toEye, r.normal, r.alpha, roughness) + (scatter.multiple + matte) * diffuse;
}

#ifdef LAYERED
vec3 environmentLight(Receiver r, float roughness);
#else
vec3 environmentLight(Receiver r, float roughness) {
    Scatter scatter = scatterOf(r, roughness, r.reflectance, 1.0);
    return reflectedSky(r, roughness, scatter, r.diffuse * unscattered(scatter)) * look.environmentScale;
}
#endif

// From 1 at the nearest depth to 0 at the farthest, by ratios where there is perspective.
float nearness(float z) {
    vec3 depths = vec3(look.depthRange, z);
    if (camera.orthographic == 0) {
        depths = log2(max(depths, 1e-3 * depths.y));
    }
    return clamp((depths.y - depths.z) / max(depths.y - depths.x, 1e-20), 0.0, 1.0);
}

vec3 debugColor(Site site, Surface s, vec3 direct) {
    float relief = 0.6 + 0.4 * site.receiver.facing;
    switch (Show) {
    case ShowLightCount:
        return falseColor(float(HasLocalLights ? listLength(site.pixel, site.z) : 0));
    case ShowSlices:
        return (0.5 + 0.45 * cos(2.4 * float(sliceAt(site.z)) + vec3(0, 2.1, 4.2))) * relief;
    case ShowOverflow:
        return (HasLocalLights && grid.mode == LightModeTiled && !hasTileList(site.pixel) ? vec3(1, 0.05, 0.02) : vec3(0.2)) * relief;
    case ShowNormals:
        return decodeSRGB(s.normal * 0.5 + 0.5);
    case ShowAlbedo:
        return s.baseColor;
    case ShowDepth:
        return decodeSRGB(vec3(nearness(site.z)));
    default:
        return falseColor(luminance(direct));
    }
}

// The linear display colour of a surface, given its direct light.
vec3 finishShading(Site site, Surface s, vec3 direct) {
    if (Show != ShowPicture && Show != ShowLogLuminance) {
        return debugColor(site, s, direct);
    }
    vec3 radiance = SumsIlluminance ? direct : direct + s.emissive;
    if (!SumsIlluminance && HasEnvironment) {
        radiance += environmentLight(site.receiver, s.roughness) * s.occlusion;
    }
    if (Show == ShowLogLuminance) {
        float level = luminance(radiance);
        return level > 0.0 && !s.unlit ? vec3(log2(min(level, 1e30)), 1, 0) : vec3(0);
    }
    return s.unlit ? s.baseColor : toneMap(radiance);
}

#endif
