#version 460

#define LIGHT 0
#define RELIT 0
#include "splats/styled.glsl"
