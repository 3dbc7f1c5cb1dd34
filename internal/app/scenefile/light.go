package scenefile

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/pelletier/go-toml/v2/unstable"

	"driftview/scenes"
)

var (
	straightDown   = mgl32.Vec3{0, -1, 0}
	coneAngle      = interval{tiny, 180, "degrees above 0 and up to 180"}
	cookieAngle    = interval{tiny, 179, "degrees above 0 and up to 179, since a cookie is flat"}
	innerConeAngle = interval{0, 180, "degrees from 0 to 180"}
)

// fixture is a [[light]] table: a light, the files that shape it, and its copies.
type fixture struct {
	table *table
	// light is the first copy, without what depends on a file.
	light       scenes.Light
	ies, cookie string
	// lumens counts where the table has that key.
	lumens float32
	// azimuth is zero where turn, in radians, is given in its place.
	azimuth mgl32.Vec3
	turn    float32
	grid    grid
}

func readFixture(t *table) *fixture {
	kind := t.choice("type", "point", "spot", "directional")
	f := &fixture{table: t, light: scenes.Light{
		Name:      t.text("name"),
		Position:  t.vector("position"),
		Color:     readLightColor(t),
		Intensity: t.number("intensity", 1, notNegative),
		Range:     t.number("range", 0, positive),
		Radius:    t.number("radius", 0, notNegative),
		Fade:      1 - t.number("weight", 1, fraction),
		NoShadow:  t.has("shadow") && !t.flag("shadow"),
	}}
	if kind != "directional" || t.has("target") {
		t.require("position", "[0, 3, 0]")
	} else {
		t.forbid("a directional light uses a position only to aim at a target", "position")
	}
	f.light.Direction = readAim(t, f.light.Position, straightDown)

	switch kind {
	case "point":
		if !t.has("ies") {
			t.forbid(`a point light shines every way; to aim it, give it an ies file or use type = "spot"`, "direction", "target")
		}
	case "spot":
		f.light.Kind = scenes.SpotLight
		f.light.InnerCone, f.light.OuterCone = readCone(t)
	case "directional":
		f.light.Kind = scenes.DirectionalLight
		t.forbid("a directional light does not fade with distance", "range")
		t.forbid("a directional light has no total flux; give its intensity in lux", "lumens")
		t.forbid("only point and spot lights have this", "ies", "radius", "count")
	}
	if kind != "spot" {
		t.forbid("only a spot light has a cone", "cone_angle", "inner_cone_angle")
		t.forbid("only a spot light projects a cookie", "cookie")
	}
	if t.has("intensity") {
		t.forbid("give either intensity or lumens, not both", "lumens")
	}
	f.lumens = t.number("lumens", 0, notNegative)
	f.readPatterns(t)
	f.grid = readGrid(t)
	return f
}

func readLightColor(t *table) mgl32.Vec3 {
	color := t.color("color", mgl32.Vec3{1, 1, 1}, linearChannel)
	if n := t.get("kelvin"); n != nil {
		for i, channel := range blackBody(float64(n.number(temperature))) {
			color[i] *= channel
		}
	}
	return color
}

// readCone takes full angles, as data sheets give them, and returns half-angles.
// By default the cone takes as little as it can from a profile or cookie.
func readCone(t *table) (inner, outer float32) {
	switch {
	case t.has("cookie"):
		outer = t.number("cone_angle", 90, cookieAngle)
		inner = outer
	case t.has("ies"):
		outer = t.number("cone_angle", 180, coneAngle)
		inner = outer
	default:
		outer = t.number("cone_angle", 90, coneAngle)
	}
	inner = t.number("inner_cone_angle", inner, innerConeAngle)
	if inner > outer {
		t.failf("inner_cone_angle", "%g is wider than the cone_angle of %g", inner, outer)
	}
	return radians(inner / 2), radians(outer / 2)
}

func (f *fixture) readPatterns(t *table) {
	if t.has("ies") {
		f.ies = t.path("ies")
	}
	if t.has("cookie") {
		f.cookie = t.path("cookie")
	}
	switch n := t.get("azimuth"); {
	case n == nil:
	case f.ies == "" && f.cookie == "":
		n.failf("only a light with an ies file or a cookie can be turned about its aim")
	case n.isNumber():
		f.turn = radians(n.number(anyNumber))
	case n.kind == unstable.String, n.isList(3):
		f.azimuth = t.direction("azimuth", f.azimuth)
	default:
		n.want(`degrees, [x, y, z] or an axis such as "+Z"`)
	}
}
