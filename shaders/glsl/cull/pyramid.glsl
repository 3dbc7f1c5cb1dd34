#include "common/camera.glsl"
#include "cull/layout.glsl"

// Where a texel of a level is kept. It holds the farthest depth of its pixels.
uint pyramidIndex(uint level, uvec2 texel) {
    uint shift = PyramidLevels - 1 - level, blocksAcross = (uint(camera.size.x) + PyramidBlockSize - 1) / PyramidBlockSize;
    uvec2 block = texel >> shift, within = texel - (block << shift);
    uint coarserTexels = ((1u << 2 * shift) - 1) / 3;
    return (block.y * blocksAcross + block.x) * PyramidBlockTexels + coarserTexels + (within.y << shift) + within.x;
}
