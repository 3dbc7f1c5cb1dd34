#version 460

#define LIGHT 1
#define RELIT 0
#include "splats/styled.glsl"
