// Looking a point up in the shadow atlas, where nearer to the light is greater.
#ifndef FRAME_SHADOW
#define FRAME_SHADOW

#include "frame/layout.glsl"
#include "lighting/reflect.glsl"

layout(std430) readonly buffer ShadowViews { ShadowView shadowViews[]; };
uniform sampler2D shadowAtlas;

// A point's pixel in the atlas, its depth, and its w.
vec4 projectToAtlas(ShadowView view, vec3 point) {
    precise vec4 homogeneous = vec4(point, 1) * mat4(view.pixelX, view.pixelY, view.depth, view.w);
    precise vec4 projected = vec4(homogeneous.xyz / homogeneous.w, homogeneous.w);
    return projected;
}

// A cube's views look along +X, -X, +Y, -Y, +Z and -Z. Any other set of views is
// cascades, finest first.
uint chooseShadowView(uint shadow, vec3 position, vec3 fromLight) {
    uint index = shadow >> ShadowCountBits, count = shadow & ((1u << ShadowCountBits) - 1);
    if (count == ShadowCubeFaces) {
        vec3 size = abs(fromLight);
        if (size.x >= max(size.y, size.z)) {
            return index + uint(fromLight.x < 0.0);
        }
        return index + (size.y >= size.z ? 2 + uint(fromLight.y < 0.0) : 4 + uint(fromLight.z < 0.0));
    }
    for (uint last = index + count - 1; index < last; index++) {
        ShadowView view = shadowViews[index];
        vec2 pixel = projectToAtlas(view, position - view.origin).xy;
        if (pixel == clamp(pixel, view.area.xy + 2.0, view.area.zw - 2.0)) {
            break;
        }
    }
    return index;
}

// How depth changes from pixel to pixel along the receiver's face: a plane stays
// a plane under projection, so two directions within it tell.
vec2 depthSlope(ShadowView view, vec4 at, vec3 faceNormal) {
    precise vec3 rowX = view.pixelX.xyz - at.x * view.w.xyz, rowY = view.pixelY.xyz - at.y * view.w.xyz;
    precise vec3 rowDepth = view.depth.xyz - at.z * view.w.xyz;
    precise vec3 alongX = cross(rowY, faceNormal), alongY = cross(faceNormal, rowX);
    precise float area = preciseDot(rowX, alongX);
    // An edge-on face would slope without end.
    precise float least = 0.05 * preciseDot(rowX, rowX);
    precise vec2 slope = vec2(preciseDot(rowDepth, alongX), preciseDot(rowDepth, alongY)) / (area < 0.0 ? min(area, -least) : max(area, least));
    return slope;
}

// The weighted share of 2×2 texels that leave the receiver lit. corner lies between them.
float litShare(vec2 corner, vec3 at, vec2 slope, vec2 weightsX, vec2 weightsY) {
    vec4 casters = textureGather(shadowAtlas, corner / vec2(textureSize(shadowAtlas, 0)));
    precise vec4 rise = (corner.x - at.x + vec4(-0.5, 0.5, 0.5, -0.5)) * slope.x + (corner.y - at.y + vec4(0.5, 0.5, -0.5, -0.5)) * slope.y;
    // Where the face recedes it may end at a wall, which must not count as a caster.
    precise vec4 lit = step(casters, at.z + max(rise, 0.0)) * weightsX.xyyx * weightsY.yyxx;
    precise float share = lit.x + lit.y + lit.z + lit.w;
    return share;
}

// A tent filter over 4×4 texels. Each is compared with the receiver's own plane,
// so that a bias of about one texel is enough at any angle.
float shadowOf(uint shadow, Receiver r, vec3 fromLight) {
    ShadowView view = shadowViews[chooseShadowView(shadow, r.position, fromLight)];
    precise vec3 point = r.position - view.origin;
    // Far from the origin the position itself is coarser than a texel.
    precise float rounding = 1.5e-7 * preciseDot(abs(r.position), vec3(1));
    precise float texel = view.texelSize * (preciseDot(view.w.xyz, point) + view.w.w) + rounding;
    precise vec3 toLight = fromLight * -inversesqrt(preciseDot(fromLight, fromLight));
    precise vec3 lifted = point + (r.faceNormal + toLight * 0.5) * texel;
    vec4 at = projectToAtlas(view, lifted);
    // The cascades cover all that a caster can shade.
    if (view.w.w != 0.0 && (at.z < 0.0 || at.xy != clamp(at.xy, view.area.xy, view.area.zw))) {
        return 1.0;
    }
    vec2 slope = depthSlope(view, at, r.faceNormal);

    at.xy = clamp(at.xy, view.area.xy, view.area.zw);
    precise vec2 middle = floor(at.xy + 0.5), f = at.xy + 0.5 - middle;
    precise vec4 x = vec4(1.0 - f.x, 2.0 - f.x, 1.0 + f.x, f.x) * 0.25, y = vec4(1.0 - f.y, 2.0 - f.y, 1.0 + f.y, f.y) * 0.25;
    precise float share = litShare(middle + vec2(-1, -1), at.xyz, slope, x.xy, y.xy) + litShare(middle + vec2(1, -1), at.xyz, slope, x.zw, y.xy) +
                          litShare(middle + vec2(-1, 1), at.xyz, slope, x.xy, y.zw) + litShare(middle + vec2(1, 1), at.xyz, slope, x.zw, y.zw);
    return share;
}

#endif
