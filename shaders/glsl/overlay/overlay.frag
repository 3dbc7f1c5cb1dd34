#version 460
// Colours stay encoded, so that a picture reaches the window byte for byte.

uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 premultiplied;

void main() {
    vec4 straight = color * texture(image, uv);
    premultiplied = vec4(straight.rgb, 1) * straight.a;
}
