#version 460

layout(push_constant) uniform SizeBlock { vec2 targetSize; };
layout(location = 0) in vec2 pixel;
layout(location = 1) in vec2 vertexUV;
layout(location = 2) in vec4 vertexColor;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;

void main() {
    gl_Position = vec4(2.0 * pixel / targetSize - 1.0, 0, 1);
    uv = vertexUV;
    color = vertexColor;
}
