#version 460
// Projects and shades the splats that can be seen. Also counts the entries of each
// cell for tiles, or the area that large splats cover for quads.

#include "splats/layout.glsl"

layout(local_size_x = SplatChunkSize) in;
layout(constant_id = 0) const bool ForTiles = true;
layout(constant_id = 1) const bool Draft = false;

#include "common/camera.glsl"
#include "common/hash.glsl"
#include "splats/blocks.glsl"

layout(push_constant) uniform Push { SplatPage page; };
#define SPLAT_CHUNK gl_WorkGroupID.x
#define SPLAT_PLACE threadIndex()
#include "splats/projection.glsl"

layout(std430) restrict buffer Counts { uint counts[]; };

Footprint footprintOf(Projected p, vec2 deviation) {
    float reach = reachOf(p, 0.0);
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
    Traits traits;
    Projected p = project(splat, deviation, traits);
    Footprint footprint = footprintOf(p, deviation);
    // The filter widens each of these to a pixel, so a quarter of them, chosen by a hash, still cover about as much.
    if (Draft && !emits(page.style) && max(deviation.x, deviation.y) < 1.0 && goldenHash(index) >> 30 != 0) {
        footprint = Footprint(SortOmitted, uvec2(0));
    }

    Words(tables.keys).at[index] = footprint.key;
    if (footprint.key != SortOmitted) {
        p.color = max(splat.baseColor + viewDependentColor(normalize(splat.position * page.eye.w - page.eye.xyz)), 0.0);
        p.color = emits(page.style) ? decodeSRGB(p.color) : p.color;
        storeRecord(tables.projected, index, pack(p));
        if (HasTraits) {
            storeRecord(tables.traits, index, packTraits(traits));
        }
    }
    if (ForTiles) {
        Pairs(tables.boxes).at[index] = footprint.box;
        countEntries(footprint);
    } else {
        countArea(footprint);
    }
}
