#version 460

#include "frame/layered.glsl"
