#ifndef SORT_WORDS
#define SORT_WORDS
#extension GL_EXT_buffer_reference : require

// An array that is reached by its address, and so may be larger than a binding.
layout(buffer_reference, std430, buffer_reference_align = 4) restrict buffer Words { uint at[]; };

#endif
