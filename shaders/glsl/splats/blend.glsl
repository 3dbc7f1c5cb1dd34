// Blends a batch of each bin's list, front to back. Each subgroup works alone on
// its own rows of a column of tiles, in rounds:
//
//  1. Each lane takes a splat whose mask covers those pixels.
//  2. It keeps the splat if that would show in the box around the open pixels.
//  3. Every lane blends all that were kept into its own pixels.
//
// splats/captures.glsl and splats/blend_styled.comp each hold the pixels, and keep and blend the splats.

#include "splats/work.glsl"

layout(std430) restrict readonly buffer Schedule { uvec4 schedule[]; };

// In one load. Read field by field, a job makes the whole pass 5% slower on an H200.
Job jobAt(uint index) {
    uvec4 words = schedule[index];
    return Job(words.xy, words.z, words.w);
}

vec2 middle() { return vec2(Wide ? SplatTileSize : SplatTileSize / 2, float(gl_SubgroupSize) / (2 * Apart)) - 0.5; }

// Where a subgroup's pixels are still open.
struct Opening {
    // Bits 0 to 15 are columns, and 16 to 23 are rows, or pairs of rows if there are
    // more. Bit 24 + n says that more than 2^−(n+1) of the light gets through somewhere.
    uint bits;
    vec2 low, high; // from the middle
    float halvings; // of the light, at the least
};

uint rowsPerBit() { return max(gl_SubgroupSize / 32, 1); }

uint openColumns(Duo through) { return (through.x > Duo(Closed).x ? 1u : 0) | (through.y > Duo(Closed).y ? 1u << Apart : 0); }

uint openBits(float z) {
    Duo most = seenThrough(left, z);
    uint lane = gl_SubgroupInvocationID, columns = openColumns(most);
    if (Wide) {
        columns |= openColumns(seenThrough(right, z)) << SplatTileSize;
        most = max(most, seenThrough(right, z));
    }
    uint halvings = (floatBitsToUint(1.0) - floatBitsToUint(float(max(most.x, most.y)))) >> 23;
    return subgroupOr(columns == 0 ? 0 : columns << (lane % Apart) | 0x10000u << (lane / Apart / rowsPerBit()) | 0xff000000u << halvings);
}

Opening openingOf(uint bits) {
    uvec2 lines = uvec2(bits & 0xffff, (bits >> 16) & 0xff);
    vec2 perBit = vec2(1, rowsPerBit());
    return Opening(bits, vec2(findLSB(lines)) * perBit - middle(), vec2(findMSB(lines)) * perBit + (perBit - 1.0 - middle()),
                   float(findLSB(bits >> 24)));
}

// The least u² + v² over a box of offsets from the splat's centre: it lies at the
// best X for the Y that is best for the nearest X.
float leastOver(Projected p, vec2 low, vec2 high) {
    float skew = p.scale.x * p.shear;
    float dy = clamp(-p.scale.x * skew / (skew * skew + p.scale.y * p.scale.y) * clamp(0.0, low.x, high.x), low.y, high.y);
    float u = p.scale.x * clamp(-p.shear * dy, low.x, high.x) + skew * dy, v = p.scale.y * dy;
    return u * u + v * v;
}

// Returns whether it stopped before the end of the list.
bool blendList(Queue queue, vec2 origin) {
    Opening opening = Opening(0, vec2(0), vec2(0), 0.0);
    uint keptCount = 0;
    float reachedZ = -Farthest;
    while (true) {
        uint splat, taken = take(queue, splat);
        Record record = recordOf(splat), traits = traitsOf(splat);
        blendKept(keptCount); // the last round's, while the records arrive
        if (taken == 0) {
            return false;
        }
        uint bits = openBits(reachedZ);
        if (bits == 0) {
            return true;
        }
        if (bits != opening.bits) {
            opening = openingOf(bits);
        }

        Projected p = unpack(record);
        vec2 away = origin - p.center;
        float fall = leastOver(p, away + opening.low, away + opening.high);
        bool shows = fall <= reachOf(p, fadesOut(unpackTraits(traits).style) ? opening.halvings : 0.0);
        // Testing z keeps its register from being reused, which would wait for the load.
        keptCount = keep(all(bvec3(shows, gl_SubgroupInvocationID < taken, p.z < Farthest)), splat, record, traits, away);
        if (HidesBehindMeshes) {
            reachedZ = subgroupBroadcastFirst(p.z);
        }
    }
}

// The empty bins are last in the schedule, and each falls to one workgroup. That
// hides their writes behind the arithmetic of the others.
void clearEmptyBin() {
    uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    Job job = jobAt(tables.bins - 1 - min(group, tables.bins - 1));
    if (group >= tables.bins || job.count > 0) {
        return;
    }
    // Squarish patches fill whole sectors of a tiled image.
    const uvec2 Patch = uvec2(8, Threads / 8);
    uvec2 first = job.corner + uvec2(threadIndex() % Patch.x, threadIndex() / Patch.x);
    uvec2 end = min(job.corner + (uvec2(1) << tables.binShift), uvec2(camera.size));
    for (uint y = first.y; y < end.y; y += Patch.y) {
        for (uint x = first.x; x < end.x; x += Patch.x) {
            clearPixel(ivec2(x, y));
        }
    }
}

void blendColumn(Job job) {
    uint acrossShift = tables.binShift.y - findMSB(SplatTileSize), lane = gl_SubgroupInvocationID;
    uvec2 column = uvec2(gl_WorkGroupID.x & ((1u << acrossShift) - 1), gl_WorkGroupID.x >> acrossShift);
    uvec2 corner = column * uvec2(Wide ? 2 * SplatTileSize : SplatTileSize, SplatBinSize) + uvec2(0, gl_SubgroupID * gl_SubgroupSize / Apart);
    uvec2 place = uvec2(lane % Apart, lane / Apart);
    ivec2 pixel = ivec2(job.corner + corner + place), rightPixel = pixel + ivec2(SplatTileSize, 0);
    vec2 offset = vec2(place) - middle();

    rowY = Duo(offset.y);
    left = loadPixels(pixel, offset.x);
    if (Wide) {
        right = loadPixels(rightPixel, offset.x + SplatTileSize);
    }
    Queue queue = openQueue(job.first + firstOfBatch, min(job.count - firstOfBatch, tables.batchLength), (corner + place) >> (tables.binShift - 2));
    bool cutShort = blendList(queue, vec2(job.corner + corner) + 0.5 + middle());
    storePixels(left, pixel, cutShort);
    if (Wide) {
        storePixels(right, rightPixel, cutShort);
    }
}

void main() {
    Job job = jobAt(gl_WorkGroupID.y);
    if (job.count > firstOfBatch) {
        blendColumn(job);
    }
    if (!Resumes) {
        clearEmptyBin();
    }
}
