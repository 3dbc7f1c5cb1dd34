#version 460
// Writes a bit for each piece that may show. Every doubt keeps the piece.

#include "cull/pieces.glsl"
#include "cull/pyramid.glsl"

layout(constant_id = 0) const uint Test = CullByFrustum;
// CullByHistory drops a piece whose rectangle has fewer pixels than this for each triangle.
layout(constant_id = 1) const uint OccluderPixels = 0;

layout(std430) readonly buffer Boxes { CullBox boxes[]; };
layout(std430) readonly buffer History { uint history[]; };
layout(std430) readonly buffer Pyramid { float pyramid[]; };
layout(std430) writeonly buffer Kept { uint kept[]; };

// Margins for the width of lines and points, and for the rounding of vertices and of the rasteriser.
const float PixelMargin = 2.0, SizeMargin = 1e-5, DepthMargin = 1e-3;
// A piece that covers more of the coarsest texels than this is kept untested.
const uint MaxTexels = 4096;

shared uint words[CullGroupSize / 32];

bool hidden(vec2 low, vec2 high, float nearest) {
    uvec2 first = uvec2(clamp(low, vec2(0), camera.size - 1.0)) >> PyramidShift, last = uvec2(clamp(high, vec2(0), camera.size - 1.0)) >> PyramidShift;
    uint level = uint(clamp(findMSB(max(last.x - first.x, last.y - first.y)) - 2, 0, int(PyramidLevels) - 1));
    first >>= level;
    uvec2 size = (last >> level) - first + 1;
    if (size.x * size.y > MaxTexels) {
        return false;
    }
    for (uint y = 0; y < size.y; y++) {
        for (uint x = 0; x < size.x; x++) {
            if (!(nearest < pyramid[pyramidIndex(level, first + uvec2(x, y))])) {
                return false;
            }
        }
    }
    return true;
}

bool mayShow(CullPiece piece) {
    CullBox box = boxes[piece.box];
    mat3x4 rows = transforms[piece.instance];
    mat3 linear = mat3(rows), sizes = mat3(abs(linear[0]), abs(linear[1]), abs(linear[2]));
    vec3 offset = vec3(rows[0].w, rows[1].w, rows[2].w) - camera.eye;
    vec3 center = directionToCamera(box.center * linear + offset);
    mat3 axes = transpose(linear);
    for (int i = 0; i < 3; i++) {
        axes[i] = directionToCamera(axes[i]) * box.halfSize[i];
    }
    float slack = SizeMargin * dot((abs(box.center) + box.halfSize) * sizes + abs(offset), vec3(1));

    vec2 edge = 1.0 + 2.0 * PixelMargin / camera.size, low = vec2(1e30), high = vec2(-1e30);
    vec2 clipSlack = slack * 2.0 * (abs(camera.focal) + abs(camera.center) + camera.size) / camera.size;
    float nearestZ = center.z - abs(axes[0].z) - abs(axes[1].z) - abs(axes[2].z) - slack, farthestZ = 2.0 * center.z - nearestZ;
    uint outside = 15;
    for (int i = 0; i < 8; i++) {
        vec4 clip = cameraToClip(center + axes * (vec3(i & 1, i >> 1 & 1, i >> 2) * 2.0 - 1.0));
        vec2 least = clip.xy - clipSlack, most = clip.xy + clipSlack, limit = edge * clip.w;
        outside &= uint(most.x < -limit.x) | uint(most.y < -limit.y) << 1 | uint(least.x > limit.x) << 2 | uint(least.y > limit.y) << 3;
        low = min(low, least / clip.w);
        high = max(high, most / clip.w);
    }
    vec4 front = cameraToClip(vec3(0, 0, nearestZ)), back = cameraToClip(vec3(0, 0, farthestZ));
    if (outside != 0 || back.z > back.w * (1.0 + DepthMargin) || front.z < -DepthMargin * abs(camera.depthBias)) {
        return false;
    }
    // Whatever crosses the near plane has no rectangle in the picture.
    if (Test == CullByFrustum || !(front.z < front.w && front.w > 0.0)) {
        return true;
    }
    low = (low * 0.5 + 0.5) * camera.size - PixelMargin;
    high = (high * 0.5 + 0.5) * camera.size + PixelMargin;
    if (Test == CullByHistory) {
        return (high.x - low.x) * (high.y - low.y) >= float(OccluderPixels) * box.triangles;
    }
    float nearest = front.z / front.w * (1.0 + DepthMargin) + SizeMargin * abs(camera.orthographic != 0 ? camera.depthBias : camera.depthScale);
    return !hidden(low, high, max(nearest, EmptyDepth));
}

void main() {
    uint id = gl_GlobalInvocationID.x, word = gl_LocalInvocationIndex / 32, bit = 1u << id % 32;
    if (bit == 1) {
        words[word] = 0;
    }
    barrier();
    if (id < counts.pieces && (Test != CullByHistory || (history[id / 32] & bit) != 0) && mayShow(pieces[id])) {
        atomicOr(words[word], bit);
    }
    barrier();
    if (bit == 1) {
        kept[id / 32] = words[word];
    }
}
