package app

import (
	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// smoothPath returns frames cameras on a Catmull-Rom curve that starts at the first
// of the keys, passes through each and ends at the last. All have the first's lens.
func smoothPath(keys []scenes.Camera, frames int) []scenes.Camera {
	positions, rotations := make([]mgl32.Vec4, len(keys)), make([]mgl32.Vec4, len(keys))
	for i, key := range keys {
		rotation := mgl32.Mat4ToQuat(key.View(1, 1).Rotation.Mat4())
		positions[i], rotations[i] = key.Position.Vec4(0), rotation.V.Vec4(rotation.W)
		if i > 0 && rotations[i].Dot(rotations[i-1]) < 0 {
			rotations[i] = rotations[i].Mul(-1) // the same rotation, by the shorter way
		}
	}
	lens := keys[0]
	lens.Mount = nil
	path := make([]scenes.Camera, frames)
	for frame := range path {
		at := float32(frame*(len(keys)-1)) / float32(max(frames-1, 1))
		blended := catmullRom(rotations, at)
		_, down, forward := mgl32.Quat{W: blended.W(), V: blended.Vec3()}.Normalize().Mat4().Mat3().Rows()
		path[frame] = lens.Aimed(forward, down.Mul(-1))
		path[frame].Position = catmullRom(positions, at).Vec3()
	}
	return path
}

// catmullRom is the curve at a fractional index. It eases in and out at the ends.
func catmullRom(points []mgl32.Vec4, at float32) (sum mgl32.Vec4) {
	t := at - float32(int(at))
	weights := [4]float32{t * (t*(2-t) - 1), t*t*(3*t-5) + 2, t * (t*(4-3*t) + 1), t * t * (t - 1)}
	for i, weight := range weights {
		sum = sum.Add(points[min(max(int(at)+i-1, 0), len(points)-1)].Mul(weight / 2))
	}
	return sum
}
