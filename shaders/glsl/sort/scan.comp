#version 460
// Turns one digit's count in each block into its count in all earlier blocks.

#include "sort/layout.glsl"

layout(local_size_x = SortDigits) in;

#include "sort/group.glsl"

layout(push_constant) uniform Push { SortPass pass; };
layout(std430) buffer Counts { uint counts[]; };
layout(std430) writeonly buffer Totals { uint totals[]; };

void main() {
    uint digit = gl_WorkGroupID.x, carry = 0;
    for (uint first = 0; first < pass.blocks; first += SortDigits) {
        uint block = first + threadIndex(), at = digit * pass.blocks + block, total;
        uint before = sumBefore(block < pass.blocks ? counts[at] : 0, total);
        if (block < pass.blocks) {
            counts[at] = carry + before;
        }
        carry += total;
        barrier();
    }
    if (threadIndex() == 0) {
        totals[digit] = carry;
    }
}
