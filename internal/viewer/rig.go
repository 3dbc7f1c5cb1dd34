package viewer

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/app"
	"driftview/scenes"
)

var worldUp = mgl32.Vec3{0, 1, 0}

// rig is a camera that the mouse can move, and the point that it turns around.
type rig struct {
	camera       scenes.Camera
	focus        mgl32.Vec3
	orthographic bool
}

// rigOf takes over a shot. A lens that is not a plain field of view becomes the nearest that is.
func rigOf(shot app.Shot) rig {
	r := rig{camera: shot.Camera, focus: shot.Focus, orthographic: shot.View.Orthographic}
	halfHeight := float64(shot.View.Height) / 2 / float64(shot.View.Fy)
	if r.orthographic {
		halfHeight /= float64(r.distance())
	}
	r.camera.YFov = 2 * float32(math.Atan(halfHeight))
	return r
}

// options gives the flags for the rig's camera.
func (r rig) options(fromFile mgl32.Mat4) app.CameraOptions {
	inFile := func(v mgl32.Vec3) app.Optional[mgl32.Vec3] {
		return app.Optional[mgl32.Vec3]{Value: mgl32.TransformCoordinate(v, fromFile.Transpose()), Given: true}
	}
	// Rounding keeps the angle from creeping as the rig is taken over again and again.
	degrees := math.Round(1000*float64(mgl32.RadToDeg(r.camera.YFov))) / 1000
	return app.CameraOptions{
		Index:    app.Optional[int]{Value: app.NoCamera, Given: true},
		Position: inFile(r.camera.Position), FocalPoint: inFile(r.focus), ViewUp: inFile(r.camera.Up),
		ViewAngle:    app.Optional[float32]{Value: mgl32.Clamp(float32(degrees), 0.001, 179), Given: true},
		Orthographic: r.orthographic,
	}
}

func (r *rig) distance() float32 { return r.focus.Sub(r.camera.Position).Len() }

// turn swings the camera around a pivot, and stops it at the poles.
func (r *rig) turn(pivot mgl32.Vec3, azimuth, elevation float32) {
	pitch := mgl32.RadToDeg(float32(math.Atan2(float64(-r.camera.Forward.Y()), float64(r.camera.Up.Y()))))
	elevation = mgl32.Clamp(elevation, min(0, -90-pitch), max(0, 90-pitch))
	distance := r.distance()
	r.camera = r.camera.Orbited(pivot, worldUp, azimuth, elevation)
	if pivot != r.focus {
		r.focus = r.camera.Position.Add(r.camera.Forward.Mul(distance))
	}
}

// move shifts the camera and its focus along its own right, up and forward.
func (r *rig) move(right, up, forward float32) {
	c := &r.camera
	step := c.Forward.Cross(c.Up).Mul(right).Add(c.Up.Mul(up)).Add(c.Forward.Mul(forward))
	c.Position, r.focus = c.Position.Add(step), r.focus.Add(step)
}

// pan keeps what lies at the focus's depth under a mouse that moves by a share of the picture's height.
func (r *rig) pan(by mgl32.Vec2) {
	height := 2 * r.distance() * float32(math.Tan(float64(r.camera.YFov)/2))
	r.move(-by.X()*height, by.Y()*height, 0)
}

// zoom scales what is seen by 1/factor, and keeps in place the point that is offset
// from the picture's centre by a share of its height.
func (r *rig) zoom(factor float32, offset mgl32.Vec2) {
	distance := r.distance()
	// Nearer than this, rounding would lose the camera's direction.
	if factor < 1 && distance*factor < 1e-4*r.focus.Len()+1e-12 || factor > 1 && distance > 1e12 {
		return
	}
	if r.orthographic {
		// Moving in would only cut away what the camera passes.
		fov := 2 * float32(math.Atan(float64(factor)*math.Tan(float64(r.camera.YFov)/2)))
		if degrees := mgl32.RadToDeg(fov); degrees < 0.05 || degrees > 170 {
			return
		}
		r.pan(offset.Mul(factor - 1))
		r.camera.YFov = fov
		return
	}
	r.pan(offset.Mul(factor - 1))
	r.camera.Position = r.focus.Sub(r.camera.Forward.Mul(distance * factor))
}

// centerOn slides the camera sideways until point is its focus.
func (r *rig) centerOn(point mgl32.Vec3) {
	depth := r.camera.Forward.Dot(point.Sub(r.camera.Position))
	if r.orthographic {
		depth = r.distance()
	}
	r.focus, r.camera.Position = point, point.Sub(r.camera.Forward.Mul(depth))
}
