#version 460

#define LIGHT 0
#define RELIT 1
#include "splats/styled.glsl"
