#version 460
// Puts each pixel's veils in order, lays them over the meshes behind, and leaves
// in each the colour that a splat just behind it is seen through.

#include "common/color.glsl"
#include "common/veils.glsl"
#include "frame/layout.glsl"

layout(local_size_x = ShadeGroupSize, local_size_y = ShadeGroupSize) in;
// Drops the veils in front of the glass, where any is seen.
layout(constant_id = 0) const bool BehindGlass = false;

layout(push_constant) uniform Push { VeilPool pool; };
layout(rgba16f) uniform image2D meshColor;
uniform sampler2D meshDepth;
uniform sampler2D glassDepth;

// So little light gets through that further veils cannot show.
const float Closed = 1.0 / 4096.0;

uvec4 veilAt(uint index) { return Veils(pool.veils).at[index]; }

// Colour breaks ties, so that the order of drawing never does.
bool precedes(uvec4 a, uvec4 b) { return a.z != b.z ? veilDepth(a) > veilDepth(b) : a.y != b.y ? a.y > b.y : a.x >= b.x; }

struct List {
    uint head, tail;
};

void append(inout List list, uint index) {
    if (list.head == NoVeil) {
        list.head = index;
    } else {
        Veils(pool.veils).at[list.tail].w = index;
    }
    list.tail = index;
}

// Cuts a list after its first ordered run, and returns the rest.
uint cutRun(uint index) {
    uvec4 veil = veilAt(index);
    while (veil.w != NoVeil) {
        uvec4 next = veilAt(veil.w);
        if (!precedes(veil, next)) {
            Veils(pool.veils).at[index].w = NoVeil;
            break;
        }
        index = veil.w;
        veil = next;
    }
    return veil.w;
}

void appendMerged(inout List list, uint a, uint b) {
    while (a != NoVeil || b != NoVeil) {
        uvec4 first = veilAt(a), second = veilAt(b);
        bool takesFirst = b == NoVeil || a != NoVeil && precedes(first, second);
        append(list, takesFirst ? a : b);
        a = takesFirst ? first.w : a;
        b = takesFirst ? b : second.w;
    }
}

// A natural merge sort, in place. Meshes are drawn far to near, so most lists are one run.
uint sorted(uint head) {
    uint merges;
    do {
        List list = List(NoVeil, NoVeil);
        for (merges = 0; head != NoVeil; merges++) {
            uint first = head, second = cutRun(first);
            head = second == NoVeil ? NoVeil : cutRun(second);
            appendMerged(list, first, second);
        }
        head = list.head;
    } while (merges > 1);
    return head;
}

// A driver that has run out of patience leaves every later loop after one turn.
bool loopsWereCut() {
    uint turns = 0;
    while (turns < pool.probeTurns) {
        turns++;
    }
    return turns != pool.probeTurns;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    uint head = VeilHeads(pool.heads).at[headIndex(pixel)];
    if (head == NoVeil || any(greaterThanEqual(vec2(pixel), camera.size))) {
        return;
    }
    head = sorted(head);
    if (BehindGlass) {
        float glass = texelFetch(glassDepth, pixel, 0).x;
        bool seen = glass > texelFetch(meshDepth, pixel, 0).x;
        while (seen && head != NoVeil && veilDepth(veilAt(head)) >= glass) {
            head = veilAt(head).w;
        }
    }
    VeilHeads(pool.heads).at[headIndex(pixel)] = head;

    vec4 sum = vec4(0);
    while (head != NoVeil) {
        uvec4 veil = veilAt(head);
        sum += veilColor(veil) * (1.0 - sum.a);
        uint next = sum.a < 1.0 - Closed ? veil.w : NoVeil;
        Veils(pool.veils).at[head] = uvec4(packVeilColor(encodePremultiplied(sum)), veil.z, next);
        head = next;
    }
    if (loopsWereCut()) {
        atomicMax(VeilCount(pool.taken).count, VeilsUnsorted);
    }
    imageStore(meshColor, pixel, sum + imageLoad(meshColor, pixel) * (1.0 - sum.a));
}
