#version 460
// Projects and shades the splats that can be seen. Also counts the entries of each
// cell for tiles, or the area that large splats cover for quads.

#include "splats/layout.glsl"

layout(local_size_x = SplatChunkSize) in;
layout(constant_id = 0) const bool ForTiles = true;

#include "common/camera.glsl"
#include "splats/blocks.glsl"
#include "splats/storage.glsl"

layout(std430) restrict buffer Counts { uint counts[]; };

// sqrt(½·log2 e) turns standard deviations into the u and v of a Projected.
const float PerDeviation = 0.84932180;
// The Jacobian is taken no farther outside the picture than this part of its size.
const float JacobianMargin = 0.15;

// Fills in all but the colour, and gives the standard deviations along X and Y.
Projected project(Splat splat, out vec2 deviation) {
    mat3x4 toCamera = mat3x4(page.toCamera[0], page.toCamera[1], page.toCamera[2]);
    vec3 t = vec4(splat.position, 1) * toCamera;
    bool perspective = camera.orthographic == 0;
    vec2 magnify = perspective ? camera.focal / t.z : camera.focal;

    Projected p;
    p.center = t.xy * magnify + camera.center;
    p.z = t.z;
    vec2 clamped = clamp(p.center, -JacobianMargin * camera.size, (1.0 + JacobianMargin) * camera.size);
    vec2 slope = perspective ? (clamped - camera.center) / camera.focal : vec2(0);
    vec3 alongX = magnify.x * (toCamera[0].xyz - slope.x * toCamera[2].xyz) * splat.axes;
    vec3 alongY = magnify.y * (toCamera[1].xyz - slope.y * toCamera[2].xyz) * splat.axes;

    // The cross product gives the determinant without cancellation, however thin the splat.
    vec3 normal = cross(alongX, alongY);
    vec2 variance = vec2(dot(alongX, alongX), dot(alongY, alongY));
    float blur = page.filterVariance, sharpArea = dot(normal, normal);
    float area = sharpArea + blur * (variance.x + variance.y + blur);
    variance += blur;

    deviation = sqrt(variance);
    p.scale = PerDeviation * vec2(deviation.y * inversesqrt(area), 1.0 / deviation.y);
    p.shear = -dot(alongX, alongY) / variance.y;
    p.logOpacity = log2(splat.opacity * (page.antialiased != 0 ? sqrt(max(0.000025, sharpArea / area)) : 1.0));
    return p;
}

Footprint footprintOf(Projected p, vec2 deviation) {
    float reach = p.logOpacity - MinLogAlpha;
    vec2 halfSize = sqrt(reach) / PerDeviation * deviation;
    vec2 first = max(ceil(p.center - 0.5 - halfSize), 0.0), last = min(floor(p.center - 0.5 + halfSize), camera.size - 1.0);
    bool finite = dot(abs(p.center) + halfSize, vec2(1)) < 1e18;
    if (!(p.z > depths.nearCull && reach > 0.0 && finite && all(lessThanEqual(first, last)))) {
        return Footprint(SortOmitted, uvec2(0));
    }
    return Footprint(floatBitsToUint(max(p.z + depths.keyOffset, 0.0)), uvec2(first.x, last.x) | uvec2(first.y, last.y) << 16);
}

void countEntries(Footprint footprint) {
    Block first = firstBlock(footprint);
    uvec4 peers = peersOf(first);
    bool leads = subgroupBallotExclusiveBitCount(peers) == 0;
    [[unroll]] for (uint i = 0; i < 4; i++) {
        uint count = subgroupBallotBitCount(peers & subgroupBallot(covers(first, i)));
        if (leads && count > 0) {
            atomicAdd(counts[cellOf(first, i)], count);
        }
    }
    uint further = shareFurtherBlocks(footprint);
    for (uint next = threadIndex(); next < further; next += SplatChunkSize) {
        Block block = furtherBlock(next);
        [[unroll]] for (uint i = 0; i < 4; i++) {
            if (covers(block, i)) {
                atomicAdd(counts[cellOf(block, i)], 1);
            }
        }
    }
}

void countArea(Footprint footprint) {
    const float LeastPicture = 256.0 * 256.0; // nothing takes long on a smaller one
    vec2 size = vec2(pixelOf(footprint.box.y) - pixelOf(footprint.box.x));
    uint area = uint(subgroupAdd(size.x * size.y) * SplatAreaUnits / max(camera.size.x * camera.size.y, LeastPicture));
    if (subgroupElect() && area > 0) {
        atomicAdd(counts[0], area);
    }
}

void main() {
    uint index = (page.firstChunk + gl_WorkGroupID.x) * SplatChunkSize + threadIndex();
    Splat splat = loadSplat();
    vec2 deviation;
    Projected p = project(splat, deviation);
    Footprint footprint = footprintOf(p, deviation);

    Words(tables.keys).at[index] = footprint.key;
    if (footprint.key != SortOmitted) {
        p.color = max(splat.baseColor + viewDependentColor(normalize(splat.position * page.eye.w - page.eye.xyz)), 0.0);
        Record record = pack(p);
        Quartets target = Quartets(tables.projected + uint64_t(index) * SplatRecordSize);
        target.at[0] = record.shape;
        target.at[1] = record.rest;
    }
    if (ForTiles) {
        Pairs(tables.boxes).at[index] = footprint.box;
        countEntries(footprint);
    } else {
        countArea(footprint);
    }
}
