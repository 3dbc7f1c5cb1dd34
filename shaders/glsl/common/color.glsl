#ifndef COMMON_COLOR
#define COMMON_COLOR

const float Pi = 3.14159265358979;

vec3 encodeSRGB(vec3 linear) {
    return mix(1.055 * pow(max(linear, 0.0031308), vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, lessThanEqual(linear, vec3(0.0031308)));
}

vec3 decodeSRGB(vec3 encoded) {
    return mix(pow((max(encoded, 0.04045) + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, lessThanEqual(encoded, vec3(0.04045)));
}

float luminance(vec3 linear) { return dot(linear, vec3(0.2126, 0.7152, 0.0722)); }

#endif
