#version 460

#define RELIT
#include "splats/floats.glsl"
#include "splats/captures.glsl"
#include "splats/blend.glsl"
