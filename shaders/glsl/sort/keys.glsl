#ifndef SORT_KEYS
#define SORT_KEYS

#include "sort/layout.glsl"
#include "sort/words.glsl"

layout(push_constant) uniform Push { SortPass pass; };
layout(std430) readonly buffer Kept { uint kept; };

// The place of a thread's key in one round of its workgroup's block.
uint placeOf(uint round, uint thread) { return gl_WorkGroupID.x * SortBlockSize + round * SortDigits + thread; }

uint keyAt(uint place) {
    return place < kept ? Words(pass.keysIn).at[place] : SortOmitted;
}

uint digitOf(uint key) { return (key >> pass.shift) % SortDigits; }

#endif
