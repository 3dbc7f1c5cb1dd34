package scenefile

import (
	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

var viewAngle = interval{tiny, 179, "degrees above 0 and up to 179"}

func readCamera(t *table) scenes.Camera {
	t.require("position", "[0, 1.6, 5]")
	camera := scenes.Camera{
		Name:        t.text("name"),
		Position:    t.vector("position"),
		YFov:        radians(t.number("view_angle", mgl32.RadToDeg(scenes.DefaultYFov), viewAngle)),
		OrthoHeight: t.number("orthographic_height", 0, positive),
		Near:        t.number("near", 0, positive),
		Far:         t.number("far", 0, positive),
	}
	if camera.OrthoHeight > 0 {
		t.forbid("give either view_angle or orthographic_height, not both", "view_angle")
	}
	if camera.Far > 0 && camera.Far <= camera.Near {
		t.failf("far", "%g is not beyond near, which is %g", camera.Far, camera.Near)
	}
	forward := readAim(t, camera.Position, camera.Position.Mul(-1))
	if forward.Len() < tiny {
		t.failf("target", "missing; a camera at the origin needs a target or a direction")
	}
	if t.get("target") != nil {
		camera.FocusDistance = t.vector("target").Sub(camera.Position).Len()
	}
	return camera.Aimed(forward, t.direction("up", mgl32.Vec3{0, 1, 0}))
}
