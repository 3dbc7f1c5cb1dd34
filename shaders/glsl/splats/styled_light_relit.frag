#version 460

#define LIGHT 1
#define RELIT 1
#include "splats/styled.glsl"
