// Wraps each splat, far to near, in a parallelogram that touches its ellipse on all sides.

#include "common/camera.glsl"
#include "splats/tables.glsl"

layout(constant_id = 0) const uint Order = SplatOrderOfSeen;

layout(std430) readonly buffer Seen { uint seen; };

// Keeps the corners of an enormous splat within the rasteriser's precision.
const float MinScale = 1e-6;

// Returns whether the vertex belongs to a splat that is drawn.
bool findSplat(out uint splat) {
    uint drawn = gl_InstanceIndex * SplatQuadsPerInstance + gl_VertexIndex / 4;
    gl_Position = vec4(0, 0, 0, 1);
    if (drawn >= seen) {
        return false;
    }
    uint place = Order == SplatOrderOfAll ? drawn : seen - 1 - drawn;
    splat = Order == SplatOrderOfStorage ? place : Words(tables.sorted).at[place];
    return Order == SplatOrderOfSeen || Words(tables.keys).at[splat] != SortOmitted;
}

// Sets the position's X and Y, and returns the Projected's u and v there.
vec2 placeCorner(Projected p) {
    vec2 uv = (vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1 & 1) * 2.0 - 1.0) * sqrt(max(p.logOpacity - MinLogAlpha, 0.0));
    vec2 offset = uv / max(p.scale, MinScale);
    offset.x -= p.shear * offset.y;
    gl_Position.xy = (p.center + offset) * 2.0 / camera.size - 1.0;
    return uv;
}
