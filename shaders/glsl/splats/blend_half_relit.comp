#version 460

#define RELIT
#include "splats/halves.glsl"
#include "splats/captures.glsl"
#include "splats/blend.glsl"
