#ifndef COMMON_HASH
#define COMMON_HASH

// Consecutive indices spread evenly over the top bits.
uint goldenHash(uint index) { return index * 2654435769u; }

#endif
