// The relit layers of splats/layers.glsl, for splats/captures.glsl, where every splat is relit alike.

#include "splats/traits.glsl"

layout(rgba16f) restrict uniform image2D albedoLayer;
layout(rgba16f) restrict uniform image2D facingLayer;
layout(rgba32f) restrict uniform image2D depthLayer;

// The sums of two pixels. Depth is weighted by how the cube of the transmittance falls.
struct Relief {
    Sum leanX, leanY, cube;
    vec2 z, x;
};

// Of each splat in a round: its Z in the middle of the subgroup's pixels, the slope there, and its lean.
shared uvec4 keptPlanes[Threads];

void keepPlane(uint slot, uint index, Projected p, vec2 away) {
    Record record = traitsOf(index);
    vec2 slope = unpackTraits(record).slope;
    float z = planeZ(p, slope, away), stretch = camera.orthographic != 0 ? 1.0 : z / p.z;
    keptPlanes[slot] = uvec4(floatBitsToUint(vec3(z, slope * (stretch * stretch))), record.shape.w);
}

void addToRelief(inout Relief relief, uvec4 plane, float y, Duo weight, Duo through) {
    vec3 z = uintBitsToFloat(plane.xyz);
    Duo lean = unpackDuo(plane.w);
    // The weights must sum to exactly what divides them, or depth errs by a share of the whole distance.
    precise Duo cube = through * through * through;
    relief.leanX = toSum(fma(weight, lean.xx, fromSum(relief.leanX)));
    relief.leanY = toSum(fma(weight, lean.yy, fromSum(relief.leanY)));
    relief.z += (vec2(fromSum(relief.cube)) - vec2(cube)) * (z.y * relief.x + (z.x + z.z * y));
    relief.cube = toSum(cube);
}

Relief loadRelief(ivec2 first, float x) {
    mat2x4 earlier = mat2x4(0);
    [[unroll]] for (int i = 0; i < 2; i++) {
        ivec2 pixel = first + ivec2(Apart * i, 0);
        if (Resumes && inPicture(pixel)) {
            earlier[i] = vec4(imageLoad(facingLayer, pixel).yz, imageLoad(depthLayer, pixel).wx);
        }
    }
    mat4x2 sums = transpose(earlier);
    return Relief(toSum(Duo(sums[0])), toSum(Duo(sums[1])), toSum(Duo(1.0 - sums[2])), sums[3], vec2(x, x + Apart));
}

vec4 loadSum(ivec2 pixel) { return imageLoad(albedoLayer, pixel); }

// Stores pixel i of the two, whose sums have been divided by closure.
void storeRelief(Relief relief, int i, ivec2 pixel, vec4 sum, float closure) {
    float weight = 1.0 - vec2(fromSum(relief.cube))[i];
    imageStore(colorLayer, pixel, vec4(0, 0, 0, sum.a));
    imageStore(albedoLayer, pixel, sum);
    imageStore(facingLayer, pixel, vec4(sum.a, vec2(vec2(fromSum(relief.leanX))[i], vec2(fromSum(relief.leanY))[i]) / closure, sum.a));
    imageStore(depthLayer, pixel, vec4(relief.z[i], capturedLight * weight, 0, weight));
}
