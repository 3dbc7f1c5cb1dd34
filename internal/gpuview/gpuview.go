// Package gpuview turns a view into the camera that shaders read.
package gpuview

import (
	"driftview/scenes"
	"driftview/spirv"
)

// Camera returns the contents of the shaders' CameraBlock, without jitter.
//
// Depth falls from 1 at view.Near to 0 at view.Far, which puts the precision of
// floating point where perspective takes it away. A perspective view needs Near
// above zero, and has no far plane if Far is zero.
func Camera(view scenes.View) spirv.Camera {
	camera := spirv.Camera{
		Right: view.Rotation.Row(0), Down: view.Rotation.Row(1), Forward: view.Rotation.Row(2),
		Eye:    view.Position,
		Focal:  [2]float32{view.Fx, view.Fy},
		Center: [2]float32{view.Cx, view.Cy},
		Size:   [2]float32{float32(view.Width), float32(view.Height)},
	}
	near, far := view.Near, view.Far
	switch {
	case view.Orthographic:
		camera.Orthographic, camera.DepthScale, camera.DepthBias = 1, -1/(far-near), far/(far-near)
	case far == 0:
		camera.DepthBias = near
	default:
		camera.DepthScale, camera.DepthBias = -near/(far-near), near*(far/(far-near))
	}
	return camera
}
