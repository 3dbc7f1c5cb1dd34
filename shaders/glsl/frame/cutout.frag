#version 460
// Depth alone, for materials with holes.

#define DEPTH_ONLY
#include "frame/material.glsl"

void main() { discardUncovered(baseColor().a); }
