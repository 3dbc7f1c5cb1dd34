#version 460
// Marks the lights that touch each slab. A workgroup takes 32 lights, and writes
// their word in the masks of a run of slabs.

#include "lighting/grid.glsl"

// Sharing a word among threads shortens the pass, which is all latency.
const uint ThreadsPerWord = 4;

layout(local_size_x = LightSlabsPerGroup, local_size_y = ThreadsPerWord) in;
layout(std430) writeonly buffer Masks { uint masks[]; };

// In camera space: the position and range, the direction and outer cosine, the outer sine and slack.
shared vec4 spheres[32];
shared vec4 cones[32];
shared vec2 margins[32];
shared uint words[LightSlabsPerGroup];

void stageLight(uint slot, uint id) {
    Emitter light = emitterOf(id);
    float cosine = outerCosine(light), range = light.sphere.w > 0.0 ? inversesqrt(light.sphere.w) : LightEndless;
    spheres[slot] = vec4(directionToCamera(light.sphere.xyz - camera.eye), range);
    cones[slot] = vec4(directionToCamera(light.cone.xyz), cosine);
    margins[slot] = vec2(sineOf(cosine), LightPositionMargin * dot(abs(light.sphere.xyz) + abs(camera.eye), vec3(1)));
}

// The plane, facing towards greater pixels, through a pixel edge along X or Y.
vec4 pixelPlane(uint axis, float pixel) {
    vec3 along = axis == 0 ? vec3(1, 0, 0) : vec3(0, 1, 0);
    vec2 offsets = (pixel - camera.center) / camera.focal;
    float offset = axis == 0 ? offsets.x : offsets.y;
    return camera.orthographic != 0 ? vec4(along, -offset) : vec4(normalize(along - vec3(0, 0, offset)), 0);
}

// The two planes of a slab, facing each other.
void slabPlanes(uint slab, out vec4 low, out vec4 high) {
    if (slab == 2 || slab >= sliceSlab(0)) {
        uint slice = slab - sliceSlab(0);
        float near = slab == 2 || slice == 0 ? grid.near : sliceStart(slice);
        float far = slab == 2 || slice == LightSlices - 1 ? grid.far : sliceStart(slice + 1);
        low = vec4(0, 0, 1, LightReachMargin * abs(near) - near);
        high = vec4(0, 0, -1, LightReachMargin * abs(far) + far);
        return;
    }
    uint axis = slab < LightViewSlabs ? slab : uint(slab >= rowSlab(0));
    float start = 0.0, end = axis == 0 ? camera.size.x : camera.size.y;
    if (slab >= LightViewSlabs) {
        uint index = slab - (axis == 0 ? columnSlab(0) : rowSlab(0));
        start = float(index << grid.cellShift);
        end = min(end, float((index + 1) << grid.cellShift));
    }
    low = pixelPlane(axis, start);
    high = -pixelPlane(axis, end);
}

// Whether any of a light's sphere, or of its cone's part of it, is in front of the plane.
bool reachesPast(vec4 plane, vec4 sphere, vec4 cone, vec2 margin) {
    float alignment = dot(plane.xyz, cone.xyz);
    float reach = alignment >= cone.w || cone.w == -1.0 ? 1.0 : alignment * cone.w + sineOf(alignment) * margin.x;
    return dot(plane.xyz, sphere.xyz) + plane.w + margin.y + sphere.w * max(0.0, reach + LightReachMargin) >= 0.0;
}

void main() {
    uint word = gl_WorkGroupID.x, slot = gl_LocalInvocationID.x, slab = gl_WorkGroupID.y * LightSlabsPerGroup + slot;
    uint count = min(32, grid.localLights - min(grid.localLights, 32 * word));
    bool leader = gl_LocalInvocationID.y == 0;
    if (leader) {
        words[slot] = 0;
        if (slot < count) {
            stageLight(slot, 32 * word + slot);
        }
    }
    vec4 low, high;
    slabPlanes(slab, low, high);
    barrier();

    uint mask = 0;
    for (uint i = gl_LocalInvocationID.y; i < count; i += ThreadsPerWord) {
        bool above = reachesPast(low, spheres[i], cones[i], margins[i]);
        bool below = reachesPast(high, spheres[i], cones[i], margins[i]);
        mask |= uint(above && below) << i;
    }
    atomicOr(words[slot], mask);
    barrier();
    if (leader && slab < sliceSlab(grid.slices)) {
        masks[slab * grid.words + word] = words[slot];
    }
}
