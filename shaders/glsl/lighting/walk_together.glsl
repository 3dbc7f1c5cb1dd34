// A subgroup walks its cells' masks together:
//
//  1. Each lane reads another word, so that empty words cost almost nothing.
//  2. For each word that has lights, each lane fetches one. In clustered mode it
//     keeps the light only if it reaches the box around the subgroup's points.
//  3. The lights that are kept go to shared memory, and every lane shades its own
//     point with all of them in one tight loop.

#include "common/lanes.glsl"

const bool LanesInStep = (LightFeatures & LightFeatureLanesInStep) != 0;

layout(std430) readonly buffer MaskWords { uint maskWords[]; };

shared Emitter keptLights[WALK_TOGETHER];
shared uint keptIds[WALK_TOGETHER];

struct Patch {
    vec3 low;
    vec3 high;
    vec3 center;
    float radius;
};

// Flips between a float's bits and an integer of the same order, which hardware reduces faster.
ivec3 flipOrder(ivec3 bits) { return bits ^ bits >> 31 & 0x7fffffff; }

Patch patchAround(vec3 position, bool present) {
    ivec3 ordered = flipOrder(floatBitsToInt(position));
    vec3 low = intBitsToFloat(flipOrder(subgroupMin(present ? ordered : ivec3(0x7fffffff))));
    vec3 high = intBitsToFloat(flipOrder(subgroupMax(present ? ordered : ivec3(0x80000000))));
    vec3 center = 0.5 * (low + high);
    return Patch(low, high, center, length(max(high - center, center - low)));
}

bool reachesPatch(Emitter light, Patch box) {
    vec3 gap = light.sphere.xyz - clamp(light.sphere.xyz, box.low, box.high);
    bool near = dot(gap, gap) * light.sphere.w < 1.0 + LightReachMargin;
    if (!near || light.color.w == 0.0) {
        return near;
    }

    // The cone is tested against the box's bounding sphere.
    vec3 toCenter = box.center - light.sphere.xyz;
    float along = dot(toCenter, light.cone.xyz), distance2 = dot(toCenter, toCenter);
    float radius = box.radius + LightReachMargin * (box.radius + sqrt(distance2));
    float cosine = outerCosine(light);
    float outside = cosine * sqrt(max(0.0, distance2 - along * along)) - sineOf(cosine) * along;
    return outside <= radius && along >= -radius;
}

// lavapipe reads memory one lane at a time, but shuffles in one instruction. It also
// runs both sides of a branch, and a loop's body once more than a test at its top allows.
void addLightsByShuffle(inout vec3 sum, Receiver r, Emitter light, uint firstId, uint keepers) {
    do {
        uint lane = takeLowest(keepers);
        Emitter theirs = Emitter(subgroupShuffle(light.sphere, lane), subgroupShuffle(light.color, lane), subgroupShuffle(light.cone, lane));
        addLocalLight(sum, r, theirs, firstId + lane);
    } while (keepers != 0);
}

void addLightsThroughMemory(inout vec3 sum, Receiver r, Emitter light, uint id, uint keepers) {
    uint first = gl_SubgroupSize * gl_SubgroupID, end = first + bitCount(keepers);
    if ((keepers & gl_SubgroupEqMask.x) != 0) {
        uint at = first + bitCount(keepers & gl_SubgroupLtMask.x);
        keptLights[at] = light;
        keptIds[at] = id;
    }
    meetLanes(LanesInStep);
    if (grid.mode == LightModeClustered) {
        [[dont_unroll]] for (uint i = first; i < end; i++) {
            addLocalLight(sum, r, keptLights[i], keptIds[i]);
        }
    } else {
        for (uint i = first; i < end; i++) {
            if (inRange(keptLights[i].sphere, r.position)) {
                addLocalLight(sum, r, keptLights[i], keptIds[i]);
            }
        }
    }
    meetLanes(LanesInStep);
}

// bits is not empty. A subgroup of fewer than 32 lanes takes the word in pieces.
void addWordLights(inout vec3 sum, Receiver r, uint firstId, uint bits, Patch box) {
    uint lane = gl_SubgroupInvocationID;
    do {
        if (gl_SubgroupSize < 32) {
            firstId += findLSB(bits);
            bits >>= findLSB(bits);
        }
        bool keep = lane < 32 && (bits >> lane & 1) != 0;
        Emitter light;
        if (keep || gl_SubgroupSize == 32) {
            light = emitterOf(firstId + lane);
        }
        uint keepers = subgroupBallot(keep && (grid.mode != LightModeClustered || reachesPatch(light, box))).x;
        if (keepers != 0 && (LightFeatures & LightFeatureSoftware) != 0) {
            addLightsByShuffle(sum, r, light, firstId, keepers);
        } else if (keepers != 0 && (LightFeatures & LightFeatureSoftware) == 0) {
            addLightsThroughMemory(sum, r, light, firstId + lane, keepers);
        }
        bits &= gl_SubgroupSize < 32 ? ~0u << gl_SubgroupSize : 0;
    } while (bits != 0);
}

void addCellLights(inout vec3 sum, Receiver r, uvec3 slabs) {
    uint lane = gl_SubgroupInvocationID, lanes = min(gl_SubgroupSize, 32);
    bool present = r.normal != vec3(0), clustered = grid.mode == LightModeClustered;
    uint firstSlab = clustered ? sliceSlab(0) : ViewSlabs.z, depthSlabs = subgroupOr(present ? 1u << (slabs.z - firstSlab) : 0);
    Patch box;
    if (clustered) {
        box = patchAround(r.position, present);
    }

    for (uint firstWord = batch.firstWord; firstWord < batch.endWord; firstWord += lanes) {
        uint word = firstWord + lane, mine = 0;
        if (lane < lanes && word < batch.endWord) {
            uint across = maskWords[slabs.x * grid.words + word] & maskWords[slabs.y * grid.words + word];
            for (uint left = depthSlabs; left != 0;) {
                mine |= maskWords[(firstSlab + takeLowest(left)) * grid.words + word];
            }
            mine &= across;
        }
        for (uint busy = subgroupBallot(mine != 0).x; busy != 0;) {
            uint source = takeLowest(busy), bits = subgroupShuffle(mine, source);
            addWordLights(sum, r, 32 * (firstWord + source), bits, box);
        }
    }
}
