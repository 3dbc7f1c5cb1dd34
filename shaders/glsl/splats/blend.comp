#version 460
// Blends a batch of each bin's list, front to back. Each subgroup works alone on
// its own pixels, in three steps:
//
//  1. It queues the entries whose masks cover its pixels.
//  2. Each lane takes one, and keeps it if the ellipse touches the box around
//     the pixels that are not yet opaque.
//  3. Every lane blends all that were kept into its pixels.
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_arithmetic : require

#include "common/camera.glsl"
#include "splats/tables.glsl"

layout(local_size_x = SplatBlendGroupSize) in;
layout(constant_id = 0) const bool HasMeshes = false;
layout(constant_id = 1) const bool Resumes = false;

layout(push_constant) uniform Push { uint firstOfBatch; };
layout(std430) restrict readonly buffer Schedule { uvec4 schedule[]; };
layout(rgba16f) restrict uniform image2D picture;
uniform sampler2D meshDepth;

const uint Threads = SplatBlendGroupSize, Pixels = SplatTileWidth / 4;
const uint ScanWidth = 3, QueueLength = 4;
// A subgroup stops once this little light gets through all of its pixels.
const float Opaque = 0.004;
// Alpha is computed times 1/Unit, so that below 1/255 it is too small for a
// normal float and becomes zero for free. Transmittance is kept times Unit.
const float Unit = 8.507059173e37 / 255.0;

shared uint queue[Threads * QueueLength];
shared vec4 keptShapes[Threads], keptRests[Threads], keptBlues[Threads / 4], keptDepths[Threads / 4];

uint lane, lanes, firstSlot;

vec2 offset; // of the thread's first pixel from the middle of its tile
vec3 color[Pixels];
float through[Pixels], meshZ[Pixels];

uint lanesBefore(uvec4 ballot) { return subgroupBallotExclusiveBitCount(ballot); }

void blend(vec4 shape, vec4 rest, float blue, float z) {
    float v = rest.x * offset.y + shape.w, peak = rest.y - v * v, skew = shape.y * offset.y + shape.z;
    [[unroll]] for (uint i = 0; i < Pixels; i++) {
        float u = shape.x * (offset.x + float(i)) + skew;
        precise float weight = (HasMeshes && z > meshZ[i] ? 0.0 : exp2(fma(-u, u, peak))) * through[i];
        color[i] += weight * vec3(rest.zw, blue);
        through[i] -= weight * Unit;
    }
}

// The least u² + v² over a box of offsets from the splat's centre. It lies on one
// of the two sides that face the centre.
float leastOver(Projected p, vec2 low, vec2 high) {
    vec2 nearest = clamp(vec2(0), low, high);
    float skew = p.scale.x * p.shear, rise = skew * skew + p.scale.y * p.scale.y;
    vec2 dx = vec2(nearest.x, clamp(-p.shear * nearest.y, low.x, high.x));
    vec2 dy = vec2(clamp(-p.scale.x * skew * nearest.x / rise, low.y, high.y), nearest.y);
    vec2 u = p.scale.x * dx + skew * dy, v = p.scale.y * dy, sum = u * u + v * v;
    return min(sum.x, sum.y);
}

void main() {
    lane = gl_SubgroupInvocationID, lanes = gl_SubgroupSize, firstSlot = gl_SubgroupID * lanes;
    uvec4 job = schedule[gl_WorkGroupID.y];
    if (Resumes && job.w <= firstOfBatch) {
        return;
    }
    uint inBin = gl_WorkGroupID.x * Threads + firstSlot + lane, tile = inBin / 32;
    uint acrossShift = tables.binShift.x - findMSB(SplatTileWidth);
    uvec2 tileCorner = uvec2(tile & ((1u << acrossShift) - 1), tile >> acrossShift) * uvec2(SplatTileWidth, SplatTileHeight);
    uvec2 local = tileCorner + uvec2(inBin % 4 * Pixels, inBin / 4 % SplatTileHeight);
    ivec2 pixel = ivec2(job.xy + local);
    uvec2 corner = subgroupBroadcastFirst(tileCorner), inTile = local - corner;
    const vec2 Middle = vec2(SplatTileWidth - 1, SplatTileHeight - 1) / 2.0;
    vec2 origin = vec2(job.xy + corner) + 0.5 + Middle;
    offset = vec2(inTile) - Middle;

    bvec4 inside;
    [[unroll]] for (uint i = 0; i < Pixels; i++) {
        ivec2 at = pixel + ivec2(i, 0);
        inside[i] = all(lessThan(vec2(at), camera.size));
        vec4 earlier = Resumes && inside[i] ? imageLoad(picture, at) : vec4(0);
        color[i] = earlier.rgb;
        through[i] = inside[i] ? (1.0 - earlier.a) * Unit : 0.0;
        float depth = HasMeshes && inside[i] ? texelFetch(meshDepth, at, 0).x : EmptyDepth;
        meshZ[i] = depth == EmptyDepth ? 3e38 : depthToZ(depth);
    }

    uvec2 quarter = local >> (tables.binShift - 2);
    uint rows = subgroupOr(1u << quarter.y), columns = tables.maskBits == 8 ? subgroupOr(16u << quarter.x) : rows;
    uint next = job.z + firstOfBatch, end = job.z + min(job.w, firstOfBatch + tables.batchLength);
    uint head = 0, tail = 0, queueMask = lanes * QueueLength - 1, firstQueued = firstSlot * QueueLength;
    uint scanned[ScanWidth];
    [[unroll]] for (uint i = 0; i < ScanWidth; i++) {
        uint place = next + i * lanes + lane;
        scanned[i] = place < end ? Words(tables.sorted).at[place] : 0;
    }

    uint openBits = 0, keptCount = 0;
    vec2 openLow, openHigh;
    float reachedZ = -3e38;
    while (true) {
        while (tail - head < lanes && next < end) {
            next += ScanWidth * lanes;
            [[unroll]] for (uint i = 0; i < ScanWidth; i++) {
                uint entry = scanned[i], place = next + i * lanes + lane;
                scanned[i] = place < end ? Words(tables.sorted).at[place] : 0;
                bool covers = (entry & rows) != 0 && (entry & columns) != 0;
                uvec4 ballot = subgroupBallot(covers);
                if (covers) {
                    queue[firstQueued + ((tail + lanesBefore(ballot)) & queueMask)] = entry;
                }
                tail += subgroupBallotBitCount(ballot);
            }
        }
        subgroupBarrier();
        uint taken = min(tail - head, lanes);
        Record record = Record(uvec4(0), uvec4(0));
        if (lane < taken) {
            record = recordOf(queue[firstQueued + ((head + lane) & queueMask)] >> tables.maskBits);
        }
        head += taken;

        // The splats kept in the last round are blended while those records arrive.
        for (uint group = firstSlot / 4; group * 4 < firstSlot + keptCount; group++) {
            vec4 blues = keptBlues[group], zs = HasMeshes ? keptDepths[group] : vec4(0);
            [[unroll]] for (uint i = 0; i < 4; i++) {
                blend(keptShapes[group * 4 + i], keptRests[group * 4 + i], blues[i], zs[i]);
            }
        }

        uint ownOpen = 0;
        [[unroll]] for (uint i = 0; i < Pixels; i++) {
            bool open = through[i] > Opaque * Unit && !(HasMeshes && reachedZ > meshZ[i]);
            ownOpen |= open ? 256u << (inTile.x + i) | 1u << inTile.y : 0;
        }
        uint nowOpen = subgroupOr(ownOpen);
        if (nowOpen == 0 || taken == 0) {
            break;
        }
        if (nowOpen != openBits) {
            openBits = nowOpen;
            uvec2 bits = uvec2(openBits >> 8, openBits & 0xff);
            openLow = vec2(findLSB(bits)) - Middle;
            openHigh = vec2(findMSB(bits)) - Middle;
        }

        Projected p = unpack(record);
        vec2 away = origin - p.center;
        float reach = reachSquared(p.opacity);
        bool keeps = lane < taken && leastOver(p, away + openLow, away + openHigh) <= reach;
        uvec4 ballot = subgroupBallot(keeps);
        keptCount = subgroupBallotBitCount(ballot);
        if (HasMeshes) {
            reachedZ = subgroupBroadcastFirst(p.z);
        }
        // The others go behind, invisible, to fill the last group of four.
        uint before = lanesBefore(ballot), slot = firstSlot + (keeps ? before : keptCount + lane - before);
        float skew = p.scale.x * p.shear;
        subgroupBarrier();
        keptShapes[slot] = vec4(p.scale.x, skew, p.scale.x * away.x + skew * away.y, p.scale.y * away.y);
        keptRests[slot] = vec4(p.scale.y, keeps ? reach - 126.0 : -1000.0, p.color.rg);
        keptBlues[slot / 4][slot % 4] = p.color.b;
        if (HasMeshes) {
            keptDepths[slot / 4][slot % 4] = p.z;
        }
    }

    [[unroll]] for (uint i = 0; i < Pixels; i++) {
        if (inside[i]) {
            imageStore(picture, pixel + ivec2(i, 0), vec4(color[i], 1.0 - through[i] / Unit));
        }
    }
}
