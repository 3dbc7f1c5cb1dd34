#version 460
// Packs the transforms of the pieces that are kept, in their order, and points the draws at them.

#include "cull/pieces.glsl"

layout(std430) readonly buffer Kept { uint kept[]; };
layout(std430) readonly buffer Starts { uint starts[]; };
layout(std430) readonly buffer Plan { CullDraw plan[]; };
layout(std430) writeonly buffer KeptTransforms { mat3x4 keptTransforms[]; };
layout(std430) writeonly buffer Draws { CullDraw draws[]; };

uint keptBefore(uint piece) { return starts[piece / 32] + bitCount(kept[piece / 32] & ((1u << piece % 32) - 1)); }

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id < counts.pieces && (kept[id / 32] >> id % 32 & 1) != 0) {
        keptTransforms[keptBefore(id)] = transforms[pieces[id].instance];
    }
    if (id < counts.draws) {
        CullDraw draw = plan[id];
        uint first = keptBefore(draw.firstInstance);
        draw.instances = keptBefore(draw.firstInstance + draw.instances) - first;
        draw.firstInstance = first;
        draws[id] = draw;
    }
}
