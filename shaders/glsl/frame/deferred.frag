#version 460

#include "frame/deferred.glsl"

layout(location = 0) out vec4 color;

void main() { color = shadePixel(uvec2(gl_FragCoord.xy)); }
