// The relit layers of splats/layers.glsl, for splats/captures.glsl.

layout(rgba16f) restrict uniform image2D albedoLayer;
layout(rgba16f) restrict uniform image2D facingLayer;
layout(rgba32f) restrict uniform image2D depthLayer;

// The sums of two pixels.
struct Relief {
    Sum red, green, blue, coverage, leanX, leanY;
    // These are floats because depth errs by the same share of the whole distance as its weights do.
    vec2 z, capturedLight, unweighted;
    vec2 x;
};

// Of each splat in a round: its Z in the middle of the subgroup's pixels, the slope there, and its lean.
shared uvec4 keptPlanes[Threads];
// As halves: 1 if it is relit, and its captured light.
shared uint keptShares[Threads];

void keepPlane(uint slot, Record record, Projected p, vec2 away) {
    Traits traits = unpackTraits(record);
    float z = planeZ(p, traits.slope, away), stretch = camera.orthographic != 0 ? 1.0 : z / p.z;
    keptPlanes[slot] = uvec4(floatBitsToUint(vec3(z, traits.slope * (stretch * stretch))), record.shape.w);
    keptShares[slot] = packHalf2x16(vec2(isRelit(traits.style), traits.amount));
}

Duo relitShare(uint slot) { return PartlyRelit ? unpackDuo(keptShares[slot]).xx : Duo(1); }

void addToRelief(inout Relief relief, uint slot, float y, Duo alpha, Duo weight, Duo red, Duo green, Duo blue) {
    uvec4 plane = keptPlanes[slot];
    vec3 z = uintBitsToFloat(plane.xyz);
    Duo lean = unpackDuo(plane.w);
    relief.red = toSum(fma(weight, red, fromSum(relief.red)));
    relief.green = toSum(fma(weight, green, fromSum(relief.green)));
    relief.blue = toSum(fma(weight, blue, fromSum(relief.blue)));
    relief.coverage = toSum(fromSum(relief.coverage) + weight);
    relief.leanX = toSum(fma(weight, lean.xx, fromSum(relief.leanX)));
    relief.leanY = toSum(fma(weight, lean.yy, fromSum(relief.leanY)));

    vec2 depthWeight = relief.unweighted * vec2(alpha * fma(alpha, alpha - Duo(3), Duo(3))); // 1 − (1 − alpha)³
    relief.z += depthWeight * (z.y * relief.x + (z.x + z.z * y));
    relief.capturedLight += depthWeight * unpackHalf2x16(keptShares[slot]).y;
    relief.unweighted -= depthWeight;
}

Relief loadRelief(ivec2 first, float x) {
    mat2x3 albedos = mat2x3(0), facings = mat2x3(0), depths = mat2x3(0);
    [[unroll]] for (int i = 0; i < 2; i++) {
        ivec2 pixel = first + ivec2(Apart * i, 0);
        if (Resumes && inPicture(pixel)) {
            albedos[i] = imageLoad(albedoLayer, pixel).rgb;
            facings[i] = imageLoad(facingLayer, pixel).xyz;
            depths[i] = imageLoad(depthLayer, pixel).xyw;
        }
    }
    mat3x2 albedo = transpose(albedos), facing = transpose(facings), depth = transpose(depths);
    return Relief(toSum(Duo(albedo[0])), toSum(Duo(albedo[1])), toSum(Duo(albedo[2])), toSum(Duo(facing[0])), toSum(Duo(facing[1])), toSum(Duo(facing[2])),
                  depth[0], depth[1], 1.0 - depth[2], vec2(x, x + Apart));
}

// Stores pixel i of the two, with its sums divided by closure.
void storeRelief(Relief relief, int i, ivec2 pixel, float alpha, float closure) {
    mat3x2 albedo = mat3x2(fromSum(relief.red), fromSum(relief.green), fromSum(relief.blue));
    mat3x2 facing = mat3x2(fromSum(relief.coverage), fromSum(relief.leanX), fromSum(relief.leanY));
    imageStore(albedoLayer, pixel, vec4(transpose(albedo)[i], alpha) / closure);
    imageStore(facingLayer, pixel, vec4(transpose(facing)[i], alpha) / closure);
    imageStore(depthLayer, pixel, vec4(relief.z[i], relief.capturedLight[i], 0, 1.0 - relief.unweighted[i]));
}
