#include "cull/layout.glsl"

layout(local_size_x = CullGroupSize) in;
layout(push_constant) uniform CountsBlock { CullCounts counts; };
layout(std430) readonly buffer Pieces { CullPiece pieces[]; };
layout(std430) readonly buffer Transforms { mat3x4 transforms[]; }; // three rows each
