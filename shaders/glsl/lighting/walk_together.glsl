// A subgroup walks its cells' masks together: each lane reads other words, so
// that empty ones cost almost nothing. In clustered mode each lane then tests
// one light of a word against the box around the subgroup's surface points, and
// only the lights that reach the box are shaded.

layout(std430) readonly buffer MaskWords { uint maskWords[]; };

struct Patch {
    vec3 low;
    vec3 high;
};

bool reachesPatch(uint id, Patch box) {
    vec3 position = lights[id].position;
    vec3 gap = position - clamp(position, box.low, box.high);
    bool inRange = dot(gap, gap) * lights[id].inverseRangeSquared < 1.0 + LightReachMargin;

    // The cone is tested against the box's bounding sphere.
    vec3 halfSize = 0.5 * (box.high - box.low), toCenter = box.low - position + halfSize;
    float along = dot(toCenter, lights[id].direction), distance2 = dot(toCenter, toCenter);
    float radius = length(halfSize) + LightReachMargin * sqrt(distance2);
    float cosine = outerCosine(lights[id].coneScale, lights[id].coneOffset);
    float outside = cosine * sqrt(max(0.0, distance2 - along * along)) - sineOf(cosine) * along;
    return inRange && (cosine == -1.0 || outside <= radius && along >= -radius);
}

uint keepReaching(uint bits, uint firstId, Patch box) {
    uint kept = 0;
    for (uint first = 0; first < 32 && bits >> first != 0; first += gl_SubgroupSize) {
        uint bit = first + gl_SubgroupInvocationID;
        kept |= subgroupBallot(bit < 32 && (bits >> bit & 1) != 0 && reachesPatch(firstId + bit, box)).x << first;
    }
    return kept;
}

void addCellLights(inout vec3 sum, Receiver r, uvec3 slabs) {
    bool present = r.normal != vec3(0), clustered = grid.mode == LightModeClustered;
    uint nearSlab = subgroupMin(present ? slabs.z : ~0u), farSlab = subgroupMax(present ? slabs.z : 0);
    Patch box;
    if (clustered) {
        box.low = subgroupMin(present ? r.position : vec3(LightEndless));
        box.high = subgroupMax(present ? r.position : vec3(-LightEndless));
    }
    uint lanes = min(gl_SubgroupSize, 32);
    for (uint firstWord = batch.firstWord; firstWord < batch.endWord; firstWord += lanes) {
        uint word = firstWord + gl_SubgroupInvocationID, mine = 0;
        if (gl_SubgroupInvocationID < lanes && word < batch.endWord) {
            for (uint slab = nearSlab; slab <= farSlab; slab++) {
                mine |= maskWords[slab * grid.words + word];
            }
            mine &= maskWords[slabs.x * grid.words + word] & maskWords[slabs.y * grid.words + word];
        }
        for (uint busy = subgroupBallot(mine != 0).x; busy != 0;) {
            uint lane = takeLowest(busy), firstId = 32 * (firstWord + lane);
            uint bits = subgroupShuffle(mine, lane);
            if (clustered) {
                bits = keepReaching(bits, firstId, box);
            }
            while (bits != 0) {
                addLocalLight(sum, r, firstId + takeLowest(bits));
            }
        }
    }
}
