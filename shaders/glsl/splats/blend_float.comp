#version 460

#include "splats/floats.glsl"
#include "splats/captures.glsl"
#include "splats/blend.glsl"
