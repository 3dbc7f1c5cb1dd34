// The arithmetic of splats/captures.glsl, for devices that do not compute in half floats.

#define Duo vec2
#define unpackDuo unpackHalf2x16
#define Sum vec2
#define toSum vec2
#define fromSum vec2
