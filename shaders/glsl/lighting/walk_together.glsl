// A subgroup walks its cells' masks together:
//
//  1. Each lane reads another word, so that empty words cost almost nothing.
//  2. For each word that has lights, each lane fetches one. In clustered mode it
//     keeps the light only if it reaches the box around the subgroup's points.
//  3. The lights that are kept go to shared memory, and every lane shades its own
//     point with all of them in one tight loop.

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

// Shades every lane's point with the lights of the lanes that keep theirs.
void addKeptLights(inout vec3 sum, Receiver r, Emitter light, uint id, bool keep) {
    uvec4 keepers = subgroupBallot(keep);
    if (keepers.x == 0) {
        return;
    }
    uint first = gl_SubgroupSize * gl_SubgroupID, end = first + bitCount(keepers.x);
    if (keep) {
        uint at = first + bitCount(keepers.x & gl_SubgroupLtMask.x);
        keptLights[at] = light;
        keptIds[at] = id;
    }
    subgroupBarrier();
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
    subgroupBarrier();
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
            for (uint firstBit = 0; firstBit < 32; firstBit += lanes) {
                uint bit = (firstBit + lane) % 32, id = 32 * (firstWord + source) + bit;
                if (lanes == 32 || (bits >> firstBit & (1u << lanes) - 1) != 0) {
                    Emitter light = emitterOf(id);
                    addKeptLights(sum, r, light, id, lane < lanes && (bits >> bit & 1) != 0 && (!clustered || reachesPatch(light, box)));
                }
            }
        }
    }
}
