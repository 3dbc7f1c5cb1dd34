#version 460

#include "splats/halves.glsl"
#include "splats/captures.glsl"
#include "splats/blend.glsl"
