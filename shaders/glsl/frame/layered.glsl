// Shades a fragment of a material with glTF's extensions.

#define LAYERED
#include "frame/forward.glsl"
#include "frame/layers.glsl"
#include "frame/film.glsl"

uniform sampler2D specularMap;
uniform sampler2D specularColorMap;
uniform sampler2D coatMap;
uniform sampler2D coatRoughnessMap;
uniform sampler2D coatNormalMap;
uniform sampler2D sheenColorMap;
uniform sampler2D sheenRoughnessMap;
uniform sampler2D transmissionMap;
uniform sampler2D thicknessMap;
uniform sampler2D filmMap;
uniform sampler2D filmThicknessMap;
uniform sampler2D behindGlass; // display colours, premultiplied, with mipmaps
uniform sampler2D overview;    // the same for the whole picture, where the view is a window of it

layout(constant_id = 4) const bool HasOverview = false;

void evaluateBase(inout Surface surface) {
    vec4 tint = readMap(specularColorMap, SpecularColorMap);
    if (has(MeshGlossiness)) {
        surface.roughness = 1.0 - (1.0 - surface.roughness) * tint.a;
    }
    layers.metal = surface.baseColor * surface.metallic;
    layers.metallic = surface.metallic;
    layers.reflectance = min(material.reflectance * tint.rgb, 1.0);
    layers.specular = material.specular * readMap(specularMap, SpecularMap).a;
}

void evaluateFilm(vec3 baseColor, float facing) {
    float weight = material.film * readMap(filmMap, FilmMap).r;
    float thickness = mix(material.filmThickness.x, material.filmThickness.y, readMap(filmThicknessMap, FilmThicknessMap).g);
    if (has(MeshFilm) && thickness > 0.0) {
        layers.reflectance = mix(layers.reflectance, reflectanceUnderFilm(layers.reflectance, material.filmIOR, thickness, facing), weight);
        layers.metal = mix(baseColor, reflectanceUnderFilm(baseColor, material.filmIOR, thickness, facing), weight) * layers.metallic;
    }
}

void evaluateSheen() {
    layers.sheenColor = material.sheenColor * readMap(sheenColorMap, SheenColorMap).rgb;
    layers.sheenRoughness = max(material.sheenRoughness * readMap(sheenRoughnessMap, SheenRoughnessMap).a, SheenMinRoughness);
}

void evaluateCoat(Shape shape, vec3 toEye) {
    vec3 normal = hasMap(CoatNormalMap) ? mappedNormal(coatNormalMap, CoatNormalMap, material.coatNormalScale, shape) : shape.normal;
    layers.coatNormal = turnedToEye(normal * shape.side, toEye);
    layers.coatRoughness = max(material.coatRoughness * readMap(coatRoughnessMap, CoatRoughnessMap).g, MinRoughness);
    float fresnel = mix(DielectricReflectance, 1.0, schlickWeight(dot(layers.coatNormal, toEye)));
    layers.coat = has(MeshCoat) ? material.coat * readMap(coatMap, CoatMap).r * fresnel : 0.0;
}

// Returns the length in metres of the way through the volume.
float evaluateGlass() {
    float thickness = MayTransmit ? material.thickness * readMap(thicknessMap, ThicknessMap).g * instanceScale : 0.0;
    layers.transmission = MayTransmit ? material.transmission * readMap(transmissionMap, TransmissionMap).r : 0.0;
    layers.transmittance = exp2(-material.absorption * thickness);
    layers.refractedBlur = clamp(2.0 / max(material.inverseIOR, 0.5) - 2.0, 0.0, 1.0);
    return thickness;
}

// Four taps hide the squares of a coarse level.
vec4 blurredAt(sampler2D picture, vec2 at, vec2 spread, float level) {
    vec4 sum = vec4(0);
    for (int tap = 0; tap < 4; tap++) {
        sum += 0.25 * textureLod(picture, at + spread * vec2((tap & 1) * 2 - 1, (tap & 2) - 1), level);
    }
    return sum;
}

// What is seen where the refracted ray leaves the volume.
vec4 lookThrough(Receiver r, float roughness, float thickness) {
    vec4 exit = cameraToClip(directionToCamera(fromEye + refract(-r.toEye, r.normal, material.inverseIOR) * thickness));
    vec2 at = thickness > 0.0 && exit.w > 0.0 ? (exit.xy / exit.w * 0.5 + 0.5) * camera.size : gl_FragCoord.xy;
    vec2 corner = HasOverview ? look.wholeArea.xy : vec2(0), size = HasOverview ? look.wholeArea.zw : camera.size;
    float level = log2(size.x) * roughness * layers.refractedBlur, spread = 0.5 * (exp2(level) - 1.0);
    vec2 within = HasOverview ? clamp(at, corner + 0.5, corner + size - 0.5) : at;
    vec4 behind = blurredAt(behindGlass, within / camera.size, spread / camera.size, level);
    if (HasOverview) {
        // The overview takes over where it is sharp enough, or the window may end. Only the second depends on the window.
        vec2 away = abs(within - gl_FragCoord.xy) + 4.0 * spread;
        float share = max(clamp(level - look.overviewLevel + 1.0, 0.0, 1.0) * min(level, 1.0), smoothstep(0.5, 1.0, max(away.x, away.y) / look.windowReach));
        share = within == clamp(within, vec2(0), camera.size) ? share : 1.0;
        behind = mix(behind, blurredAt(overview, (at - corner) / size, spread / size, level - look.overviewLevel), share);
    }
    return behind + vec4(decodeSRGB(look.background), 1) * (look.backgroundAlpha * (1.0 - behind.a));
}

void main() {
    float alpha;
    Shape shape = evaluateShape();
    Surface surface = evaluateMaterial(shape, alpha);
    evaluateBase(surface);
    Site site = locateFragment(surface);
    evaluateFilm(surface.baseColor, site.receiver.facing);
    evaluateSheen();
    evaluateCoat(shape, site.receiver.toEye);
    float thickness = evaluateGlass();
    discardUncovered(alpha);

    surface.emissive *= 1.0 - layers.coat;
    vec4 color = vec4(shadeFragment(site, surface), 1);
    if (has(MeshGlass) && Show == ShowPicture) {
        // What is behind has been through the tone map already.
        vec3 share = transmittedShare(site.receiver, surface.roughness);
        vec4 behind = lookThrough(site.receiver, surface.roughness, thickness);
        color.rgb = min(color.rgb + share * behind.rgb, 1.0);
        color.a = max(1.0 - dot(share, vec3(1.0 / 3.0)) * (1.0 - behind.a), greatest(color.rgb));
    }
    emit(color * coverageOf(alpha));
}
