// Code generated from shaders/glsl/common/layout.glsl. DO NOT EDIT.

package spirv

// Camera is a scenes.View. Camera space has X right, Y down and Z forward.
type Camera struct {
	Orthographic uint32 // first, because lavapipe compiles a shader again for each new first word
	Unused       float32
	Focal        [2]float32 // in pixels
	Right        [3]float32
	DepthScale   float32 // clip z is depthScale·z + depthBias, and falls from near to far
	Down         [3]float32
	DepthBias    float32
	Forward      [3]float32
	Unused2      float32
	Eye          [3]float32
	Unused3      float32
	Center       [2]float32 // in pixels
	Size         [2]float32 // in pixels
	Jitter       [2]float32 // where meshes are sampled, from the centre of each pixel
	Unused4      [2]float32
}
