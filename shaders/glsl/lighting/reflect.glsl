// What one light adds at one surface point: glTF's falloff and BRDF.
//
// Every lighting mode must give the same bits, so the arithmetic is precise and
// spells out its fused multiply-adds, and a light that cannot reach adds exactly zero.
#ifndef LIGHTING_REFLECT
#define LIGHTING_REFLECT

#include "lighting/fixture.glsl"
#include "lighting/grid.glsl"

layout(constant_id = 0) const uint LightFeatures = 0;
const bool HasFixtures = (LightFeatures & LightFeatureFixtures) != 0;
const bool HasLocalLights = (LightFeatures & LightFeatureLocal) != 0;
const bool HasDirectionalLights = (LightFeatures & LightFeatureDirectional) != 0;
const bool HasEnvironment = (LightFeatures & LightFeatureEnvironment) != 0;
const bool HasShadows = (LightFeatures & LightFeatureShadows) != 0;
const bool SumsIlluminance = (LightFeatures & LightFeatureIlluminance) != 0;

layout(std430) readonly buffer Fixtures { LightFixture fixtures[]; };

// Below this a point light's highlight is narrower than rounding.
const float MinRoughness = 0.045;
const float DielectricReflectance = 0.04;

// Receiver is a surface point, with all that does not depend on the light worked out.
struct Receiver {
    vec3 position;
    vec3 normal; // zero where there is no surface
    vec3 faceNormal;
    vec3 toEye;
    vec3 diffuse;
    vec3 reflectance;
    float facing; // normal · toEye
    float alpha;  // of GGX
};

// A mapped or interpolated normal can point away from the eye.
vec3 turnedToEye(vec3 normal, vec3 toEye) { return normalize(normal + toEye * max(0.0, 1e-3 - dot(normal, toEye))); }

Receiver makeReceiver(vec3 position, vec3 toEye, vec3 normal, vec3 faceNormal, vec3 baseColor, float metallic, float roughness) {
    normal = turnedToEye(normal, toEye);
    roughness = max(roughness, MinRoughness);
    return Receiver(position, normal, faceNormal, toEye, baseColor * (1.0 - metallic),
                    mix(vec3(DielectricReflectance), baseColor, metallic), clamp(dot(normal, toEye), 1e-4, 1.0), roughness * roughness);
}

// The share of a light that gets past the casters. The including shader defines it.
float shadowOf(uint shadow, Receiver receiver, vec3 fromLight);

#ifdef LAYERED
// Adds what a material with layers makes of light that is not yet weighted by any
// cosine, and whose size adds blur to each alpha. The including shader defines it.
void addLayeredReflection(inout vec3 sum, Receiver r, vec3 color, float lux, vec3 toLight, float blur);
#endif

float preciseDot(vec3 a, vec3 b) {
    precise float sum = fma(a.x, b.x, fma(a.y, b.y, a.z * b.z));
    return sum;
}

float schlickWeight(float cosine) {
    precise float grazing = clamp(1.0 - cosine, 0.0, 1.0), grazing2 = grazing * grazing, weight = grazing2 * grazing2 * grazing;
    return weight;
}

// GGX with height-correlated masking, from the normal's cosines to the light, the eye and the halfway vector.
float ggx(float lit, float facing, float aligned, float alpha) {
    precise float alpha2 = alpha * alpha, rest = 1.0 - alpha2;
    precise float spread = fma(aligned * aligned, -rest, 1.0);
    precise float masking = fma(lit, sqrt(fma(facing * facing, rest, alpha2)), facing * sqrt(fma(lit * lit, rest, alpha2)));
    precise float lobe = (alpha2 * (0.5 / Pi)) / (spread * spread * masking);
    return lobe;
}

// Adds the reflection of color·lux, which arrives at cosines to the normal and to the eye.
void addReflection(inout vec3 sum, Receiver r, vec3 color, float lux, float toNormal, float toEye, float alpha) {
    precise float inverseHalfway = inversesqrt(max(fma(toEye, 2.0, 2.0), 1e-8));
    precise float halfwayToNormal = clamp((toNormal + r.facing) * inverseHalfway, 0.0, 1.0);
    precise float halfwayToEye = fma(toEye, inverseHalfway, inverseHalfway);
    precise float fresnel = schlickWeight(halfwayToEye), specular = ggx(toNormal, r.facing, halfwayToNormal, alpha);

    precise float edge = lux * fresnel, core = lux - edge;
    precise vec3 matte = r.diffuse * ((1.0 - DielectricReflectance) / Pi);
    precise vec3 reflected = fma(r.reflectance, vec3(core * specular), fma(matte, vec3(core), vec3(edge * specular)));
    precise vec3 total = fma(color, SumsIlluminance ? vec3(lux) : reflected, sum);
    sum = total;
}

vec3 patternOf(uint id, vec3 direction, vec3 fromLight) {
    vec3 azimuth = fixtures[id].azimuth;
    precise vec3 side = cross(azimuth, direction);
    vec3 ray = vec3(preciseDot(fromLight, azimuth), preciseDot(fromLight, side), preciseDot(fromLight, direction));
    precise vec3 pattern = vec3(1);
    if (fixtures[id].profile != 0) {
        pattern *= profileAt(fixtures[id].profile, ray);
    }
    if (fixtures[id].cookie != 0) {
        pattern *= cookieAt(fixtures[id].cookie, fixtures[id].cookieScale, ray);
    }
    return pattern;
}

// The square of the distance over the square of the range.
float rangeSpent(vec4 sphere, vec3 position, out vec3 toLight, out float distance2) {
    precise vec3 offset = sphere.xyz - position;
    precise float squared = fma(offset.x, offset.x, fma(offset.y, offset.y, fma(offset.z, offset.z, 1e-20)));
    precise float spent = squared * sphere.w;
    toLight = offset;
    distance2 = squared;
    return spent;
}

bool inRange(vec4 sphere, vec3 position) {
    vec3 toLight;
    float distance2;
    return rangeSpent(sphere, position, toLight, distance2) < 1.0;
}

// This has no early way out for a light that misses, since the branch costs more
// than it saves on a list that is mostly hits. Callers with other lists ask inRange.
void addLocalLight(inout vec3 sum, Receiver r, Emitter light, uint id) {
    vec3 toLight;
    float distance2, spent = rangeSpent(light.sphere, r.position, toLight, distance2);
    precise float nearness = inversesqrt(distance2);
#ifdef LAYERED
    const float toNormal = 1.0;
#else
    precise float toNormal = clamp(preciseDot(r.normal, toLight) * nearness, 0.0, 1.0);
#endif
    precise float offAxis = -preciseDot(light.cone.xyz, toLight) * nearness;
    precise float falloff = nearness * clamp(fma(offAxis, light.color.w, light.cone.w), 0.0, 1.0);
    precise float lux = clamp(fma(spent, -spent, 1.0), 0.0, 1.0) * toNormal * (falloff * falloff);
    precise vec3 color = light.color.rgb;
    precise float alpha = r.alpha;
    if (HasFixtures && lux > 0.0) {
        precise float size = fixtures[id].radius * nearness;
        color *= patternOf(id, light.cone.xyz, toLight * -nearness);
        // A sphere blurs the reflected ray by its angular radius, and the halfway vector by half of that.
        alpha = min(1.0, fma(size, 0.5, alpha));
        lux /= max(1.0, size * size);
    }
    if (HasShadows && lux > 0.0 && fixtures[id].shadow != 0) {
        lux *= shadowOf(fixtures[id].shadow, r, -toLight);
    }
#ifdef LAYERED
    precise vec3 unitToLight = toLight * nearness;
    precise float blur = alpha - r.alpha;
    addLayeredReflection(sum, r, color, lux, unitToLight, blur);
#else
    precise float toEye = preciseDot(r.toEye, toLight) * nearness;
    addReflection(sum, r, color, lux, toNormal, toEye, alpha);
#endif
}

void addLightInRange(inout vec3 sum, Receiver r, uint id) {
    Emitter light = emitterOf(id);
    if (inRange(light.sphere, r.position)) {
        addLocalLight(sum, r, light, id);
    }
}

float sunShare(Receiver r, uint id, vec3 toLight) {
    return HasShadows && fixtures[id].shadow != 0 ? shadowOf(fixtures[id].shadow, r, -toLight) : 1.0;
}

void addDirectionalLights(inout vec3 sum, Receiver r) {
    for (uint id = grid.localLights; id < grid.localLights + grid.directionalLights; id++) {
        Emitter light = emitterOf(id);
        vec3 toLight = -light.cone.xyz;
#ifdef LAYERED
        addLayeredReflection(sum, r, light.color.rgb, sunShare(r, id, toLight), toLight, 0.0);
#else
        float toNormal = dot(r.normal, toLight);
        if (toNormal > 0.0) {
            addReflection(sum, r, light.color.rgb, toNormal * sunShare(r, id, toLight), toNormal, dot(r.toEye, toLight), r.alpha);
        }
#endif
    }
}

#endif
