#version 460
// The smallest useful pass, for the tests of the GPU layer and the frame graph.

layout(local_size_x = 64) in;
layout(constant_id = 0) const uint Offset = 0;

layout(push_constant) uniform Push { uint count; uint factor; };
layout(std430) readonly buffer Source { uint source[]; };
layout(std430) writeonly buffer Target { uint target[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < count) {
        target[i] = source[i] * factor + Offset;
    }
}
