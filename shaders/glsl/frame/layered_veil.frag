#version 460

#define COLLECTS_VEILS
#include "frame/layered.glsl"
