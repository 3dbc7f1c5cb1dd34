#ifndef COMMON_COLOR
#define COMMON_COLOR

const float Pi = 3.14159265358979;

vec3 encodeSRGB(vec3 linear) {
    return mix(1.055 * pow(max(linear, 0.0031308), vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, lessThanEqual(linear, vec3(0.0031308)));
}

vec3 decodeSRGB(vec3 encoded) {
    return mix(pow((max(encoded, 0.04045) + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, lessThanEqual(encoded, vec3(0.04045)));
}

vec3 straight(vec4 premultiplied) { return premultiplied.a > 0.0 ? clamp(premultiplied.rgb / premultiplied.a, 0.0, 1.0) : vec3(0); }
vec4 encodePremultiplied(vec4 linear) { return vec4(encodeSRGB(straight(linear)), 1) * linear.a; }
vec4 decodePremultiplied(vec4 encoded) { return vec4(decodeSRGB(straight(encoded)), 1) * encoded.a; }

float greatest(vec3 v) { return max(v.r, max(v.g, v.b)); }

float luminance(vec3 linear) { return dot(linear, vec3(0.2126, 0.7152, 0.0722)); }

#endif
