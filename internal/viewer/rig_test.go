package viewer

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/scenes"
)

const width, height = 300, 200

func randomRig(t *rapid.T) rig {
	r := rig{camera: scenes.Camera{Position: mgl32.Vec3{1, 2, 8}, YFov: rapid.Float32Range(0.3, 1.5).Draw(t, "fov")}, focus: mgl32.Vec3{1, 2, 3}}
	r.camera, r.orthographic = r.camera.Aimed(mgl32.Vec3{0, 0, -1}, worldUp), rapid.Bool().Draw(t, "orthographic")
	r.turn(r.focus, rapid.Float32Range(-180, 180).Draw(t, "azimuth"), rapid.Float32Range(-80, 80).Draw(t, "elevation"))
	return r
}

// pixelOf is right for both projections at the focus's depth, where they agree.
func pixelOf(r rig, point mgl32.Vec3) mgl32.Vec2 {
	x, y, _ := r.camera.View(width, height).Project(point)
	return mgl32.Vec2{x, y}
}

func TestPanAndZoomKeepThePointUnderTheCursor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := randomRig(t)
		cursor := mgl32.Vec2{rapid.Float32Range(0, width).Draw(t, "x"), rapid.Float32Range(0, height).Draw(t, "y")}
		point := r.camera.View(width, height).Unproject(cursor.X(), cursor.Y(), r.distance())
		r.zoom(rapid.Float32Range(0.5, 2).Draw(t, "zoom"), cursor.Sub(mgl32.Vec2{width / 2, height / 2}).Mul(1.0/height))
		r.pan(mgl32.Vec2{20, -10}.Mul(1.0 / height))
		if got, want := pixelOf(r, point), cursor.Add(mgl32.Vec2{20, -10}); got.Sub(want).Len() > 0.01 {
			t.Fatalf("the point is at %v, want %v", got, want)
		}
	})
}

func TestOrbitingStaysLevelAndStopsAtThePoles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := randomRig(t)
		for range 10 {
			r.turn(r.focus, rapid.Float32Range(-200, 200).Draw(t, "azimuth"), rapid.Float32Range(-200, 200).Draw(t, "elevation"))
			roll := r.camera.Forward.Cross(r.camera.Up).Y()
			if r.camera.Up.Y() < -1e-4 || mgl32.Abs(roll) > 1e-4 || pixelOf(r, r.focus).Sub(mgl32.Vec2{width / 2, height / 2}).Len() > 0.05 {
				t.Fatalf("the rig is %+v", r)
			}
		}
	})
}
