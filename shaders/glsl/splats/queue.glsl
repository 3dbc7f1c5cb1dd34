#ifndef SPLATS_QUEUE
#define SPLATS_QUEUE
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
// Picks from a bin's list, in order, the entries whose masks cover a subgroup's pixels.

#include "common/lanes.glsl"
#include "splats/tables.glsl"

layout(constant_id = 0) const bool LanesInStep = false;

// Room for a quartet from each lane, behind fewer than one entry a lane.
const uint QueuePerLane = 5;

shared uint queued[gl_WorkGroupSize.x * QueuePerLane];

struct Queue {
    uint nextQuartet, endQuartet;
    uint rows, columns; // the bits of a mask that stand for the subgroup's pixels
    uint head, count;
};

// Quarter is the part of the bin that the thread's pixels are in.
Queue openQueue(uint first, uint length, uvec2 quarter) {
    uint rows = gl_SubgroupSize > 32 ? subgroupOr(1u << quarter.y) : 1u << quarter.y;
    uint columns = tables.maskBits > 4 ? 16u << quarter.x : rows;
    return Queue(first / 4, (first + length + 3) / 4, rows, columns, 0, 0);
}

bool runsLow(Queue q) { return q.count < gl_SubgroupSize && q.nextQuartet < q.endQuartet; }

bvec4 wanted(Queue q, uvec4 entries) {
    if (gl_SubgroupSize <= 32) {
        return equal(~entries & (q.rows | q.columns), uvec4(0));
    }
    return notEqual(min(entries & q.rows, entries & q.columns), uvec4(0));
}

void refill(inout Queue q) {
    uint lane = gl_SubgroupInvocationID, waiting = lane < q.count ? queued[q.head + lane] : 0;
    q.head = gl_SubgroupID * gl_SubgroupSize * QueuePerLane;
    meetLanes(LanesInStep);
    queued[q.head + lane] = waiting;
    meetLanes(LanesInStep);
    do {
        uvec4 entries = q.nextQuartet + lane < q.endQuartet ? Quartets(tables.sorted).at[q.nextQuartet + lane] : uvec4(0);
        q.nextQuartet += gl_SubgroupSize;
        bvec4 covers = wanted(q, entries);
        uint place = q.head + q.count;
        [[unroll]] for (uint i = 0; i < 4; i++) {
            place += subgroupBallotExclusiveBitCount(subgroupBallot(covers[i]));
        }
        [[unroll]] for (uint i = 0; i < 4; i++) {
            if (covers[i]) {
                queued[place] = entries[i];
            }
            place += uint(covers[i]);
        }
        q.count = subgroupShuffle(place, gl_SubgroupSize - 1) - q.head;
    } while (runsLow(q));
    meetLanes(LanesInStep);
}

// Gives each lane the index of the next splat, and returns how many there were.
// The lanes beyond those repeat the last.
uint take(inout Queue q, out uint splat) {
    if (runsLow(q)) {
        refill(q);
    }
    uint taken = min(q.count, gl_SubgroupSize);
    splat = taken > 0 ? queued[q.head + min(gl_SubgroupInvocationID, taken - 1)] >> tables.maskBits : 0;
    q.head += taken;
    q.count -= taken;
    return taken;
}

#endif
