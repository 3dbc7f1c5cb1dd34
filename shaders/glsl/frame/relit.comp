#version 460
// Turns the sums over relit splats into a G-buffer of matte surfaces, which is then shaded as the meshes' is.

#include "common/camera.glsl"
#include "frame/look.glsl"
#include "frame/surface.glsl"

layout(local_size_x = ResolveGroupSize, local_size_y = ResolveGroupSize) in;
layout(constant_id = 0) const bool KeepsCapturedLight = true;

uniform sampler2D splatColor;
uniform sampler2D splatAlbedo;
uniform sampler2D splatFacing;
uniform sampler2D splatDepth;
layout(rgba32ui) writeonly uniform uimage2D gbuffer;
layout(r32f) writeonly uniform image2D depthBuffer;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(vec2(pixel), camera.size))) {
        return;
    }
    vec3 facing = texelFetch(splatColor, pixel, 0).a > 0.0 ? texelFetch(splatFacing, pixel, 0).xyz : vec3(0);
    float depth = EmptyDepth;
    vec4 front = facing.x > 0.0 ? texelFetch(splatDepth, pixel, 0) : vec4(0);
    if (front.a > 0.0) {
        vec3 albedo = min(texelFetch(splatAlbedo, pixel, 0).rgb / facing.x, 1.0), linear = decodeSRGB(albedo);
        vec2 lean = facing.yz / facing.x;
        vec3 normal = normalize(directionToWorld(vec3(2.0 * lean, dot(lean, lean) - 1.0)));
        // The captured light looks the same at any exposure, as it does on splats that are not relit.
        vec3 glow = KeepsCapturedLight ? linear * (front.y / front.a / look.exposure) : vec3(0);
        imageStore(gbuffer, pixel, packSurface(Surface(linear, glow, normal, normal, 0.0, 1.0, 1.0, false), albedo));
        vec4 clip = cameraToClip(vec3(0, 0, front.x / front.a));
        depth = clip.w > 0.0 ? clamp(clip.z / clip.w, 1e-30, 1.0) : 1.0;
    }
    imageStore(depthBuffer, pixel, vec4(depth));
}
