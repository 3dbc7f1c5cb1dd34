// The arithmetic of splats/captures.glsl, two pixels to an instruction.
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require

#define Duo f16vec2
#define unpackDuo unpackFloat2x16
// As a vector, a sum that outlives a loop is taken apart and rejoined in each round.
#define Sum uint
#define toSum packFloat2x16
#define fromSum unpackFloat2x16
