package scenefile

import (
	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

var (
	straightDown   = mgl32.Vec3{0, -1, 0}
	coneAngle      = interval{tiny, 180, "degrees above 0 and up to 180"}
	innerConeAngle = interval{0, 180, "degrees from 0 to 180"}
)

func readLight(t *table) scenes.Light {
	kind := t.choice("type", "point", "spot", "directional")
	light := scenes.Light{
		Name:      t.text("name"),
		Position:  t.vector("position"),
		Color:     t.color("color", mgl32.Vec3{1, 1, 1}, linearChannel),
		Intensity: t.number("intensity", 1, notNegative),
		Range:     t.number("range", 0, positive),
	}
	if kind != "directional" || t.has("target") {
		t.require("position", "[0, 3, 0]")
	} else {
		t.forbid("a directional light uses a position only to aim at a target", "position")
	}
	light.Direction = readAim(t, light.Position, straightDown)

	switch kind {
	case "point":
		t.forbid(`a point light shines every way; to aim it, use type = "spot"`, "direction", "target")
	case "spot":
		light.Kind = scenes.SpotLight
		light.InnerCone, light.OuterCone = readCone(t)
		return light
	case "directional":
		light.Kind = scenes.DirectionalLight
		t.forbid("a directional light does not fade with distance", "range")
	}
	t.forbid("only a spot light has a cone", "cone_angle", "inner_cone_angle")
	return light
}

// readCone takes full angles, as data sheets give them, and returns half-angles.
func readCone(t *table) (inner, outer float32) {
	outer = t.number("cone_angle", 90, coneAngle)
	inner = t.number("inner_cone_angle", 0, innerConeAngle)
	if inner > outer {
		t.failf("inner_cone_angle", "%g is wider than the cone_angle of %g", inner, outer)
	}
	return radians(inner / 2), radians(outer / 2)
}
