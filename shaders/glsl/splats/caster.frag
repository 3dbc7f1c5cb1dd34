#version 460
// A splat stops as many of each 4×4 texels as its alpha says, and the shadow's filter averages them.

layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec3 look;

void main() {
    bool solid = look.y >= 0.0;
    vec2 away = vec2(max(abs(uv.x) - max(look.y, 0.0), 0.0), uv.y);
    float alpha = look.x * (solid ? step(dot(away, away), 1.0) : exp(-0.5 * dot(away, away)));
    uvec2 texel = uvec2(gl_FragCoord.xy);
    uint mixed = texel.x ^ texel.y, bayer = (mixed & 1) << 3 | (texel.y & 1) << 2 | (mixed & 2) | (texel.y >> 1 & 1);
    if (alpha <= fract(float(bayer) / 16.0 + look.z)) {
        discard;
    }
}
