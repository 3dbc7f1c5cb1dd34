#version 460

#define DEPTH_ONLY
#include "frame/layout.glsl"
#include "frame/vertex.glsl"

layout(push_constant) uniform ViewBlock { ShadowView view; };

void main() {
    vec4 point = vec4(positionRelativeTo(view.origin), 1);
    vec2 center = 0.5 * (view.area.xy + view.area.zw), halfSize = 0.5 * (view.area.zw - view.area.xy) + float(ShadowMargin / 2);
    vec4 clipX = (view.pixelX - center.x * view.w) / halfSize.x, clipY = (view.pixelY - center.y * view.w) / halfSize.y;
    gl_Position = point * mat4(clipX, clipY, view.depth, view.w);
    handOnCoverage();
}
