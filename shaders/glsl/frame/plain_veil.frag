#version 460

#define COLLECTS_VEILS
#include "frame/plain.glsl"
