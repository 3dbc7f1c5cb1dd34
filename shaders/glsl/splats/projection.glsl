// Puts a splat on the screen.

#include "common/color.glsl"
#include "splats/storage.glsl"
#include "splats/traits.glsl"

// An ellipse on the screen, from how a unit Gaussian's three axes move X and Y.
struct Ellipse {
    vec2 variance; // with the filter's
    float covariance;
    float area, sharpArea; // the determinants with the filter and without
};

Ellipse ellipseOf(vec3 alongX, vec3 alongY, float blur) {
    // The cross product gives the determinant without cancellation, however thin the splat.
    vec3 normal = cross(alongX, alongY);
    vec2 variance = vec2(dot(alongX, alongX), dot(alongY, alongY));
    float sharpArea = dot(normal, normal);
    return Ellipse(variance + blur, dot(alongX, alongY), sharpArea + blur * (variance.x + variance.y + blur), sharpArea);
}

void setShape(inout Projected p, Ellipse e, out vec2 deviation) {
    deviation = sqrt(e.variance);
    p.scale = PerDeviation * vec2(deviation.y * inversesqrt(e.area), 1.0 / deviation.y);
    p.shear = -e.covariance / e.variance.y;
}

// Makes peak the splat's alpha at its centre, and draws it as far as a capture of opacity 2^logOpacity.
void setReach(inout Projected p, inout Traits traits, float peak, float logOpacity) {
    p.logOpacity = peak > 0.0 ? logOpacity : -100.0;
    traits.strength = peak * exp2(-logOpacity);
}

// Thousands of faint tails add up, and the sRGB curve shows a small fraction of 1/255.
float logReachOfLight(float peak) {
    float absorbed = blends(page.style, SplatVolumetric) ? page.amount : 0.0;
    return clamp(ceil(log2(max(peak * max(32.0 * tables.exposure, absorbed), 1.0))), 0.0, 20.0);
}

Projected projectGaussian(Splat splat, out vec2 deviation, inout Traits traits) {
    mat3x4 toCamera = pageToCamera();
    vec3 t = vec4(splat.position, 1) * toCamera;
    bool perspective = camera.orthographic == 0;
    vec2 magnify = perspective ? camera.focal / t.z : camera.focal;

    Projected p;
    p.center = t.xy * magnify + camera.center;
    p.z = t.z;
    vec2 clamped = clamp(p.center, depths.jacobianBox.xy, depths.jacobianBox.zw);
    vec2 slope = perspective ? (clamped - camera.center) / camera.focal : vec2(0);
    vec3 alongX = magnify.x * (toCamera[0].xyz - slope.x * toCamera[2].xyz) * splat.axes;
    vec3 alongY = magnify.y * (toCamera[1].xyz - slope.y * toCamera[2].xyz) * splat.axes;
    Ellipse e = ellipseOf(alongX, alongY, page.filterVariance);
    setShape(p, e, deviation);
    float peak = splat.opacity * (page.antialiased != 0 ? sqrt(max(0.000025, e.sharpArea / e.area)) : 1.0);
    p.logOpacity = log2(peak);

    vec3 ray = vec3(slope, 1), alongZ = toCamera[2].xyz * splat.axes;
    if (blends(page.style, SplatVolumetric)) {
        // The splat's mass, spread over its filtered footprint.
        peak = splat.opacity * sqrt(2.0 * Pi / e.area) * abs(dot(cross(alongX, alongY), alongZ)) * length(ray);
    } else if (sums(page.style) && page.antialiased == 0) {
        // The filter adds light, and must add no more in a small stand-in than in the real picture.
        peak *= sqrt(ellipseOf(alongX, alongY, page.filterVariance * tables.shrink * tables.shrink).area / e.area);
    }
    if (emits(page.style)) {
        setReach(p, traits, peak, logReachOfLight(peak));
    } else if (blends(page.style, SplatOpaque)) {
        setReach(p, traits, peak < 0.5 ? 0.0 : peak, max(ceil(log2(peak)), 0.0) - 6.0);
    }
    if (isRelit(page.style)) {
        // Rays near this one meet the splat's greatest density in a plane. The cofactors take
        // a ray into the space where the splat is round, from the left, and a normal back, from the right.
        mat3 cofactors = cofactorsOf(axesInCamera(splat));
        traits.lean = leanOf(-unitOfTiny(cofactors * unitOfTiny(ray * cofactors, vec3(0)), normalize(ray)));
        vec2 withZ = vec2(dot(alongX, alongZ), dot(alongY, alongZ));
        traits.slope = (withZ * e.variance.yx - withZ.yx * e.covariance) / e.area;
    }
    return p;
}

// The ellipse only encloses a segment, whose ends are projected exactly so that its neighbours' meet them.
Projected projectSegment(Splat splat, out vec2 deviation, inout Traits traits) {
    const float LeastRadius = 0.5, MostRadius = 60000.0;
    mat3 axes = axesInCamera(splat);
    vec3 middle = vec4(splat.position, 1) * pageToCamera(), halfway = axes[0].z < 0.0 ? -axes[0] : axes[0];
    vec3 near = middle - halfway, far = middle + halfway;
    if (near.z < depths.nearCull && far.z > depths.nearCull) {
        near = mix(near, far, (depths.nearCull - near.z) / (far.z - near.z));
    }
    traits.endZs = vec2(near.z, far.z);
    vec2 magnify = camera.orthographic == 0 ? 1.0 / traits.endZs : vec2(1);
    vec2 first = near.xy * magnify.x * camera.focal, second = far.xy * magnify.y * camera.focal;
    float radius = length(axes[1]);
    vec2 radii = radius * magnify * sqrt(camera.focal.x * camera.focal.y);
    traits.radii = clamp(radii, LeastRadius, MostRadius);
    traits.halfway = 0.5 * (second - first);

    Projected p;
    p.center = first + traits.halfway + camera.center;
    p.z = 0.5 * (near.z + far.z);
    // An ellipse around a box is √2 times its size, and a Projected reaches 3.2 deviations.
    const float PerSize = 1.42 / 3.2;
    float halfLength = length(traits.halfway), margin = traits.radii.x + 1.0;
    vec2 direction = halfLength > 1e-3 ? traits.halfway / halfLength : vec2(1, 0);
    vec2 along = direction * (PerSize * (halfLength + margin)), across = vec2(-direction.y, direction.x) * (PerSize * margin);
    setShape(p, ellipseOf(vec3(along.x, across.x, 0), vec3(along.y, across.y, 0), 0.0), deviation);

    float peak = splat.opacity;
    if (blends(page.style, SplatVolumetric)) { // the mean way through a cylinder, thinned as it was widened
        peak *= 0.5 * Pi * radius * min(radii.x / LeastRadius, 1.0);
    } else if (sums(page.style)) {
        peak *= clamp(radii.x / LeastRadius, min(tables.shrink, 1.0), 1.0);
    }
    setReach(p, traits, peak, 0.0);
    return p;
}

// Fills in all but the colour, and gives the standard deviations along X and Y.
Projected project(Splat splat, out vec2 deviation, out Traits traits) {
    traits = Traits(page.style, 1.0, page.amount, vec2(0), vec2(0), vec2(0), vec2(0), vec2(0));
    if (isSegment(page.style)) {
        return projectSegment(splat, deviation, traits);
    }
    return projectGaussian(splat, deviation, traits);
}
