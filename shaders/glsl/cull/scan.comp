#version 460
// One workgroup counts the pieces that are kept before each word of bits.

#include "cull/layout.glsl"

layout(local_size_x = CullGroupSize) in;
layout(push_constant) uniform CountsBlock { CullCounts counts; };
layout(std430) readonly buffer Kept { uint kept[]; };
layout(std430) writeonly buffer Starts { uint starts[]; };

shared uint totals[CullGroupSize];

void main() {
    uint lane = gl_LocalInvocationIndex, words = counts.pieces / 32 + 1, each = (words + CullGroupSize - 1) / CullGroupSize;
    uint first = lane * each, end = min(first + each, words), total = 0;
    for (uint word = first; word < end; word++) {
        total += bitCount(kept[word]);
    }
    totals[lane] = total;
    barrier();
    uint start = 0;
    for (uint earlier = 0; earlier < lane && first < end; earlier++) {
        start += totals[earlier];
    }
    for (uint word = first; word < end; word++) {
        starts[word] = start;
        start += bitCount(kept[word]);
    }
}
