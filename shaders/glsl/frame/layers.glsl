// glTF's material extensions under light. From the top: a clearcoat, a sheen, and
// metal or a dielectric whose body scatters light or lets it through.
//
// What each punctual light adds is precise, as in lighting/reflect.glsl.

// Layers is what a Receiver lacks of a fragment's material.
struct Layers {
    vec3 metal; // its colour, times metallic
    float metallic;
    vec3 reflectance; // of the dielectric, head on
    float specular;   // the weight of that reflection
    float transmission;
    vec3 transmittance;  // of the volume
    float refractedBlur; // the share of the roughness that blurs what is behind
    vec3 sheenColor;
    float sheenRoughness;
    float coat; // its weight, times its Fresnel term
    float coatRoughness;
    vec3 coatNormal;
};

Layers layers;

vec3 halfwayBetween(vec3 a, vec3 b) {
    precise vec3 sum = a + b, halfway = sum * inversesqrt(max(preciseDot(sum, sum), 1e-12));
    return halfway;
}

// GGX, times the cosine of the light.
float specularLobe(vec3 normal, vec3 toEye, vec3 toLight, vec3 halfway, float alpha) {
    precise float lit = clamp(preciseDot(normal, toLight), 0.0, 1.0), facing = clamp(preciseDot(normal, toEye), 1e-4, 1.0);
    precise float aligned = clamp(preciseDot(normal, halfway), 0.0, 1.0);
    precise float lobe = lit * ggx(lit, facing, aligned, min(alpha, 1.0));
    return lobe;
}

// The share of an even sky that a white sheen reflects. The fit passes 1 at grazing angles.
float sheenAlbedo(float cosine) { return textureLod(splitSumTable, vec2(cosine, layers.sheenRoughness), 0.0).b; }

float belowSheen(float cosine) {
    precise float share = 1.0 - greatest(layers.sheenColor) * min(sheenAlbedo(cosine), 1.0);
    return share;
}

// Estevez and Kulla's fit of the sheen's masking.
float sheenFit(float x, float alpha) {
    precise float t = (1.0 - alpha) * (1.0 - alpha);
    precise vec4 k = vec4(21.5473, 3.82987, 0.19823, -1.97760) * (1.0 - t) + vec4(25.3245, 3.32435, 0.16801, -1.27393) * t;
    precise float fit = k.x / (1.0 + k.y * pow(max(x, 1e-9), k.z)) + k.w * x - 4.32054 * (1.0 - t) - 4.85967 * t;
    return fit;
}

float sheenLambda(float cosine, float alpha) {
    precise float fit = sheenFit(min(cosine, 1.0 - cosine), alpha), lambda = exp(cosine < 0.5 ? fit : 2.0 * sheenFit(0.5, alpha) - fit);
    return lambda;
}

// The Charlie lobe, times the cosine of the light.
float sheenLobe(Receiver r, float lit, vec3 halfway) {
    precise float alpha = layers.sheenRoughness * layers.sheenRoughness, aligned = preciseDot(r.normal, halfway);
    precise float facing = max(r.facing, 0.5 / float(SheenTableSize));
    precise float density = (2.0 + 1.0 / alpha) * pow(max(1.0 - aligned * aligned, 1e-9), 0.5 / alpha) * (0.5 / Pi);
    precise float lobe = density / (4.0 * facing * (1.0 + sheenLambda(facing, alpha) + sheenLambda(lit, alpha)) * max(sheenAlbedo(facing), 1.0));
    return lit > 0.0 ? lobe : 0.0;
}

void addLayeredReflection(inout vec3 sum, Receiver r, vec3 color, float lux, vec3 toLight, float blur) {
    precise float cosine = preciseDot(r.normal, toLight), lit = clamp(cosine, 0.0, 1.0);
    // A light behind the surface shines through as its mirror image would be reflected.
    precise vec3 inFront = toLight - r.normal * (2.0 * min(cosine, 0.0));
    precise vec3 halfway = halfwayBetween(inFront, r.toEye);
    precise float edge = schlickWeight(preciseDot(r.toEye, halfway));
    precise vec3 fresnel = (layers.reflectance * (1.0 - edge) + edge) * layers.specular;
    precise vec3 mirror = fresnel * (1.0 - layers.metallic) + layers.metal * (1.0 - edge) + layers.metallic * edge;

    precise vec3 body = vec3(lit * (1.0 - layers.transmission) / Pi);
    if (MayTransmit && cosine < 0.0) {
        precise float alpha = max(r.alpha * layers.refractedBlur, MinRoughness * MinRoughness) + blur;
        body = layers.transmittance * (layers.transmission * specularLobe(r.normal, r.toEye, inFront, halfway, alpha));
    }
    precise float alpha = r.alpha + blur;
    precise vec3 reflected = r.diffuse * body * (1.0 - greatest(fresnel)) + mirror * specularLobe(r.normal, r.toEye, toLight, halfway, alpha);
    if (has(MeshSheen)) {
        reflected = reflected * min(belowSheen(r.facing), belowSheen(abs(cosine))) + layers.sheenColor * sheenLobe(r, lit, halfway);
    }
    if (has(MeshCoat)) {
        precise float coatAlpha = layers.coatRoughness * layers.coatRoughness + blur;
        reflected = reflected * (1.0 - layers.coat) +
                    layers.coat * specularLobe(layers.coatNormal, r.toEye, toLight, halfwayBetween(toLight, r.toEye), coatAlpha);
    }
    precise vec3 total = sum + color * ((SumsIlluminance ? vec3(lit) : reflected) * lux);
    sum = total;
}

Scatter baseScatter(Receiver r, float roughness, vec3 reflectance) {
    float dielectric = layers.specular * (1.0 - layers.metallic);
    return scatterOf(r, roughness, reflectance * dielectric + layers.metal, dielectric + layers.metallic);
}

// The share of an even sky that enters the dielectric's body and is not absorbed.
vec3 bodyShare(Receiver r, float roughness) {
    return r.diffuse * unscattered(baseScatter(r, roughness, vec3(greatest(layers.reflectance))));
}

vec3 environmentLight(Receiver r, float roughness) {
    vec3 light = reflectedSky(r, roughness, baseScatter(r, roughness, layers.reflectance), bodyShare(r, roughness) * (1.0 - layers.transmission));
    if (has(MeshSheen)) {
        // Even a smooth sheen gathers light from a wide ring, so a rough GGX lobe stands in for it.
        vec3 sky = mirroredSky(r.toEye, r.normal, 0.0, mix(0.5, 1.0, layers.sheenRoughness));
        light = light * belowSheen(r.facing) + layers.sheenColor * min(sheenAlbedo(r.facing), 1.0) * sky;
    }
    if (has(MeshCoat)) {
        light = mix(light, mirroredSky(r.toEye, layers.coatNormal, layers.coatRoughness * layers.coatRoughness, layers.coatRoughness), layers.coat);
    }
    return light * look.environmentScale;
}

// The share of what lies behind the surface that reaches the eye.
vec3 transmittedShare(Receiver r, float roughness) {
    return bodyShare(r, roughness) * layers.transmittance * (layers.transmission * (1.0 - layers.coat) * (has(MeshSheen) ? belowSheen(r.facing) : 1.0));
}
