#version 460

#include "frame/plain.glsl"
