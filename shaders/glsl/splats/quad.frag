#version 460

layout(location = 0) in vec2 uv;
layout(location = 1) flat in uvec2 colorAndOpacity;
layout(location = 0) out vec4 premultiplied;

void main() {
    float alpha = min(0.99, exp2(unpackHalf2x16(colorAndOpacity.y).y - dot(uv, uv)));
    if (alpha < 1.0 / 255.0) {
        discard;
    }
    premultiplied = alpha * vec4(unpackHalf2x16(colorAndOpacity.x), unpackHalf2x16(colorAndOpacity.y).x, 1);
}
