// A subgroup walks its cells' masks together:
//
//  1. Each lane reads another word, so that empty words cost almost nothing.
//  2. For each word that has lights, each lane fetches one. In clustered mode it
//     keeps the light only if it reaches the box around the subgroup's points.
//  3. The lights that are kept queue up in shared memory, and every lane shades
//     its own point with all of them in one tight loop.

layout(std430) readonly buffer MaskWords { uint maskWords[]; };

// Each subgroup has its own part of the queue, with two places a lane.
shared Emitter queue[2 * WALK_TOGETHER];
shared uint queuedIds[2 * WALK_TOGETHER];

struct Patch {
    vec3 low;
    vec3 high;
    vec3 center;
    float radius;
};

Patch patchAround(vec3 position, bool present) {
    // A lane without a surface borrows the position of one that has.
    uint lender = subgroupBallotFindLSB(subgroupBallot(present));
    position = subgroupShuffle(position, present ? gl_SubgroupInvocationID : lender);
    vec3 low = subgroupMin(position), high = subgroupMax(position), center = 0.5 * (low + high);
    return Patch(low, high, center, length(max(high - center, center - low)));
}

bool reachesPatch(Emitter light, Patch box) {
    vec3 gap = light.sphere.xyz - clamp(light.sphere.xyz, box.low, box.high);
    bool near = dot(gap, gap) * light.sphere.w < 1.0 + LightReachMargin;

    // The cone is tested against the box's bounding sphere.
    vec3 toCenter = box.center - light.sphere.xyz;
    float along = dot(toCenter, light.cone.xyz), distance2 = dot(toCenter, toCenter);
    float radius = box.radius + LightReachMargin * (box.radius + sqrt(distance2));
    float cosine = outerCosine(light.color.w, light.cone.w);
    float outside = cosine * sqrt(max(0.0, distance2 - along * along)) - sineOf(cosine) * along;
    return near && (cosine == -1.0 || outside <= radius && along >= -radius);
}

void addQueuedLights(inout vec3 sum, Receiver r, uint first, uint end) {
    subgroupBarrier();
    if (grid.mode == LightModeClustered) {
        for (uint i = first; i < end; i++) {
            addLocalLight(sum, r, queue[i], queuedIds[i]);
        }
    } else {
        for (uint i = first; i < end; i++) {
            if (inRange(queue[i].sphere, r.position)) {
                addLocalLight(sum, r, queue[i], queuedIds[i]);
            }
        }
    }
    subgroupBarrier();
}

void addCellLights(inout vec3 sum, Receiver r, uvec3 slabs) {
    uint lane = gl_SubgroupInvocationID, lanes = min(gl_SubgroupSize, 32);
    bool present = r.normal != vec3(0), clustered = grid.mode == LightModeClustered;
    uint slices = subgroupOr(present ? 1u << (slabs.z - (clustered ? sliceSlab(0) : ViewSlabs.z)) : 0);
    Patch box = patchAround(r.position, present);

    // The walk stands at the lowest of bits, in the word of the lowest busy lane.
    uint nextWord = batch.firstWord, mine = 0, busy = 0, bits = 0, firstId = 0;
    uint queueStart = 2 * gl_SubgroupSize * gl_SubgroupID;
    bool more = true;
    while (more) {
        uint queueEnd = queueStart;
        while (queueEnd - queueStart <= gl_SubgroupSize) {
            while ((bits | busy) == 0 && nextWord < batch.endWord) {
                uint word = nextWord + lane;
                mine = 0;
                if (lane < lanes && word < batch.endWord) {
                    uint across = maskWords[slabs.x * grid.words + word] & maskWords[slabs.y * grid.words + word];
                    for (uint left = slices; left != 0;) {
                        mine |= maskWords[((clustered ? sliceSlab(0) : ViewSlabs.z) + takeLowest(left)) * grid.words + word];
                    }
                    mine &= across;
                }
                busy = subgroupBallot(mine != 0).x;
                nextWord += lanes;
            }
            more = (bits | busy) != 0;
            if (!more) {
                break;
            }
            if (bits == 0) {
                uint source = takeLowest(busy);
                bits = subgroupShuffle(mine, source);
                firstId = 32 * (nextWord - lanes + source);
            }
            bool keep = lane < 32 && (bits >> lane & 1) != 0;
            Emitter light = emitterOf(min(firstId + lane, grid.localLights - 1));
            keep = keep && (!clustered || reachesPatch(light, box));
            uvec4 kept = subgroupBallot(keep);
            if (keep) {
                uint at = queueEnd + subgroupBallotExclusiveBitCount(kept);
                queue[at] = light;
                queuedIds[at] = firstId + lane;
            }
            queueEnd += bitCount(kept.x);
            bits = lanes == 32 ? 0 : bits >> lanes;
            firstId += lanes;
        }
        addQueuedLights(sum, r, queueStart, queueEnd);
    }
}
