#ifndef SPLATS_LAYERS
#define SPLATS_LAYERS
// What a splat of any style gives a pixel. Both rasterisers only lay these over each other.
//
// A ray ends at the first splat that stops it. So a splat that takes the colour that it
// has through the veils in front of it can be laid over all the veils, and the order is right.

#include "common/color.glsl"
#include "splats/sight.glsl"

// Each but depth is premultiplied by the coverage, which is its alpha.
struct Layers {
    vec4 color;  // encoded
    vec3 light;  // linear, times the exposure
    float haze;  // the part of the coverage that volumes absorb
    vec3 albedo; // of relit splats, encoded
    vec3 facing; // their part of the coverage, and their lean
    // Their Z and captured light, with an alpha that is three splats' worth. So the mean
    // lies about where the transmittance falls below 0.7, and moves smoothly.
    vec4 depth;
};

const Layers NoLayers = Layers(vec4(0), vec3(0), 0.0, vec3(0), vec3(0), vec4(0));

// A splat at one pixel.
struct Touch {
    float a;
    float orderZ, surfaceZ;
    vec2 lean;
};

Touch touchGaussian(Projected p, Traits traits, vec2 offset) {
    vec2 uv = p.scale * vec2(offset.x + p.shear * offset.y, offset.y);
    float logAlpha = p.logOpacity - dot(uv, uv);
    return Touch(logAlpha < MinLogAlpha ? 0.0 : exp2(logAlpha) * traits.strength, p.z, planeZ(p, traits.slope, offset), traits.lean);
}

// Round ends close the joints of solid lines. Other lines end flat, so that their joints do not count twice.
Touch touchSegment(Traits traits, vec2 offset) {
    float halfLength = length(traits.halfway);
    vec2 direction = halfLength > 1e-3 ? traits.halfway / halfLength : vec2(1, 0);
    float along = dot(offset, direction), within = clamp(along, -halfLength, halfLength), share = 0.5 + 0.5 * within / max(halfLength, 1e-3);
    bool endsRound = halfLength <= 1e-3 || !sums(traits.style) && (traits.strength > 0.99 || !blends(traits.style, SplatNormal));
    vec2 aside = offset - direction * (endsRound ? within : along);
    float radius = mix(traits.radii.x, traits.radii.y, share);
    float covered = clamp(radius + 0.5 - length(aside), 0.0, 1.0) * (endsRound ? 1.0 : max(min(halfLength - along, 0.5) + min(halfLength + along, 0.5), 0.0));

    // A line's ends are shaded as its sides, or they would show as ribs at the joints. A pixel
    // spans much of a thin line, whose mean normal leans less than its rim's.
    aside = halfLength > 1e-3 ? offset - direction * along : offset;
    vec2 zs = traits.endZs, side = aside / (max(radius, length(aside)) + 1.0);
    float z = camera.orthographic == 0 ? zs.x * zs.y / mix(zs.y, zs.x, share) : mix(zs.x, zs.y, share);
    float height = sqrt(max(1.0 - dot(side, side), 0.0));
    float surfaceZ = z - height * radius * (camera.orthographic == 0 ? z : 1.0) / camera.focal.y;
    return Touch(covered * traits.strength, surfaceZ, surfaceZ, leanOf(vec3(side, -height)));
}

Layers layersOf(Projected p, Traits traits, inout Sight sight, SplatVeils veils) {
    vec2 offset = sight.pixel - p.center;
    Touch touch = isSegment(traits.style) ? touchSegment(traits, offset) : touchGaussian(p, traits, offset);
    // What shows through meshes is drawn over glass, and so not behind it too.
    bool overlays = blends(traits.style, SplatAdditive);
    bool shows = overlays ? !BehindGlass : isBeforeMesh(sight, touch.orderZ) && isPastGlass(sight, touch.orderZ);
    float a = shows ? touch.a : 0.0, alpha = isSegment(traits.style) ? a : min(a, 0.99);
    if (blends(traits.style, SplatOpaque)) {
        alpha = step(0.5, a);
    } else if (blends(traits.style, SplatVolumetric)) {
        float thickness = traits.amount * a;
        a *= thickness < 0.01 ? 1.0 - 0.5 * thickness : (1.0 - exp(-thickness)) / thickness;
        alpha = traits.amount * a;
    } else if (emits(traits.style)) {
        alpha = 0.0;
    }

    vec4 veil = HasVeils && a > 0.0 && !overlays ? veilBefore(sight, touch.orderZ, veils) : vec4(0);
    float own = alpha * (1.0 - veil.a);
    Layers layers = NoLayers;
    layers.color = vec4(veil.rgb, 1) * alpha;
    if (emits(traits.style)) {
        layers.light = p.color * (a * (1.0 - veil.a) * tables.exposure);
        layers.haze = own;
    } else if (isRelit(traits.style)) {
        float through = 1.0 - alpha;
        layers.albedo = p.color * own;
        layers.facing = vec3(1, touch.lean) * own;
        layers.depth = vec4(touch.surfaceZ, traits.amount, 0, 1) * (1.0 - through * through * through);
    } else {
        layers.color.rgb += p.color * own;
    }
    return layers;
}

#endif
