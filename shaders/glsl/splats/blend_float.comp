#version 460
// The blend, for devices that do not compute in half floats.

#define Duo vec2
#define unpackDuo unpackHalf2x16
#define Sum vec2
#define toSum vec2
#define fromSum vec2

#include "splats/captures.glsl"
#include "splats/blend.glsl"
