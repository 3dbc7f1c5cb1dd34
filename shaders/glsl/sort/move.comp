#version 460
// Moves a block's keys and values to their places by one digit, keeping the order of equal digits.

#include "sort/keys.glsl"

layout(local_size_x = SortDigits) in;

#include "sort/group.glsl"

layout(std430) readonly buffer Counts { uint counts[]; };
layout(std430) readonly buffer Totals { uint totals[]; };
layout(std430) writeonly buffer Moved { uint moved; };

const uint MaskWords = SortDigits / 32;

shared uint nextPlace[SortDigits];
// A bit for each thread that holds the digit in this round.
shared uint holders[MaskWords][SortDigits];

void main() {
    uint thread = threadIndex(), total;
    nextPlace[thread] = sumBefore(totals[thread], total) + counts[thread * pass.blocks + gl_WorkGroupID.x];
    if (gl_WorkGroupID.x == 0 && thread == 0) {
        moved = total;
    }
    for (uint word = 0; word < MaskWords; word++) {
        holders[word][thread] = 0;
    }
    barrier();

    for (uint round = 0; round < SortRounds; round++) {
        uint place = placeOf(round, thread), key = keyAt(place), digit = digitOf(key);
        uint ownWord = thread / 32, ownBit = 1u << (thread % 32), value = place;
        if (key != SortOmitted) {
            atomicOr(holders[ownWord][digit], ownBit);
            if (pass.shift != 0) {
                value = Words(pass.valuesIn).at[place];
            }
        }
        barrier();
        uint target = nextPlace[digit] + bitCount(holders[ownWord][digit] & (ownBit - 1));
        for (uint word = 0; word < ownWord; word++) {
            target += bitCount(holders[word][digit]);
        }
        barrier();
        if (key != SortOmitted) {
            holders[ownWord][digit] = 0;
            atomicAdd(nextPlace[digit], 1);
            Words(pass.keysOut).at[target] = key;
            Words(pass.valuesOut).at[target] = value;
        }
        barrier();
    }
}
