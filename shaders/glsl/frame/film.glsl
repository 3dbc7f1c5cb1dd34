// A thin film over the base: the Airy sum of its reflections, over the visible spectrum.

// The eye's response in linear sRGB, from the single-lobe fits of Wyman, Sloan and Shirley (2013).
vec3 responseAt(float nanometres) {
    vec4 t = vec4((nanometres - vec2(595.8, 446.8)) / vec2(33.33, 19.44), log(nanometres / vec2(556.3, 449.8)) / vec2(0.075, 0.051));
    vec4 lobes = vec4(1.065, 0.366, 1.014, 1.839) * exp(-0.5 * t * t);
    const mat3 fromXYZ = mat3(3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570);
    return fromXYZ * vec3(lobes.x + lobes.y, lobes.zw);
}

// The amplitude that a boundary reflects, by Schlick. It is negative into a denser medium.
vec3 reflectedAmplitude(vec3 from, vec3 into, float cosine) {
    vec3 headOn = (from - into) / (from + into);
    return sign(headOn) * sqrt(mix(headOn * headOn, vec3(1), schlickWeight(cosine)));
}

// The head-on reflectance that, under Schlick's formula, reflects as much at this
// angle as the base does with the film on it.
vec3 reflectanceUnderFilm(vec3 reflectance, float ior, float nanometres, float facing) {
    vec3 root = sqrt(min(reflectance, 0.9999));
    float inside = sqrt(1.0 - (1.0 - facing * facing) / (ior * ior));
    vec3 top = reflectedAmplitude(vec3(1), vec3(ior), facing), bottom = reflectedAmplitude(vec3(ior), (1.0 + root) / (1.0 - root), inside);
    vec3 sum = vec3(0), white = vec3(0);
    for (float wavelength = 400.0; wavelength <= 700.0; wavelength += 15.0) {
        vec3 beat = 2.0 * top * bottom * cos(4.0 * Pi * ior * nanometres * inside / wavelength);
        sum += responseAt(wavelength) * (top * top + bottom * bottom + beat) / max(1.0 + top * top * bottom * bottom + beat, 1e-6);
        white += responseAt(wavelength);
    }
    float edge = min(schlickWeight(facing), 0.999);
    return clamp((sum / white - edge) / (1.0 - edge), 0.0, 1.0);
}
