#version 460

#include "splats/corner.glsl"
#include "splats/traits.glsl"

layout(location = 0) flat out uvec4 shape;
layout(location = 1) flat out uvec4 rest;
layout(location = 2) flat out uvec4 traitShape;
layout(location = 3) flat out uvec4 traitRest;

void main() {
    uint splat;
    if (!findSplat(splat)) {
        return;
    }
    Record record = recordOf(splat), traits = traitsOf(splat);
    shape = record.shape;
    rest = record.rest;
    traitShape = traits.shape;
    traitRest = traits.rest;
    placeCorner(unpack(record));
    if (KeepsNearest) { // a depth that falls as the key rises, whatever the camera's planes
        gl_Position.z = uintBitsToFloat(floatBitsToUint(1.0) - min(Words(tables.keys).at[splat] >> 1, 0x3f000000u));
    }
}
