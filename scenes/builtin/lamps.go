package builtin

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/scalar"
	"driftview/scenes"
	"driftview/scenes/shapes"
)

// The colours of light: fire for the court, and its opposites for the gateway and the sky.
var (
	ivory     = vec{1, 0.74, 0.45}
	amber     = vec{1, 0.48, 0.14}
	coral     = vec{1, 0.2, 0.07}
	rose      = vec{1, 0.16, 0.24}
	turquoise = vec{0.08, 0.8, 0.85}
	azure     = vec{0.1, 0.34, 1}
	moonlight = vec{0.42, 0.58, 1}
)

// point is a light without a shadow.
func point(position, color vec, candela, reach float32) scenes.Light {
	return scenes.Light{Position: position, Direction: vec{0, -1, 0}, Color: color, Intensity: candela, Range: reach, NoShadow: true}
}

// beam narrows a light to a soft cone of the given half-angle.
func beam(light scenes.Light, direction vec, degrees float32) scenes.Light {
	light.Kind, light.Direction, light.OuterCone = scenes.SpotLight, direction.Normalize(), mgl32.DegToRad(degrees)
	light.InnerCone = 0.3 * light.OuterCone
	return light
}

func shadowed(light scenes.Light) scenes.Light {
	light.NoShadow = false
	return light
}

func (s *set) light(lights ...scenes.Light) { s.lights = append(s.lights, lights...) }

// lamp is a light in a glowing body of the given width, with a splat for its halo.
func lamp(body *scenes.Mesh, material *scenes.Material, width float32, light scenes.Light, halo float32) *set {
	s := &set{}
	s.place(body, material, sized(vec{}, width))
	s.light(light)
	glow := vec{scalar.Sqrt(light.Color[0]), scalar.Sqrt(light.Color[1]), scalar.Sqrt(light.Color[2])}
	s.dabs = []dab{{color: glow, size: halo, opacity: 0.3}}
	return s
}

// lamps are the fixtures that the atrium repeats.
type lamps struct {
	bulb, candle *set
	// lanterns hang on strings, and floats drift on the pool. Each comes in several colours.
	lanterns, floats []*set
}

func newLamps() lamps {
	bead, globe := shapes.Sphere(5), shapes.Sphere(12)
	l := lamps{
		bulb:   lamp(bead, glowing(ivory.Mul(6)), 0.06, point(vec{}, ivory, 0.06, 0.9), 0.07),
		candle: &set{},
	}
	l.candle.stamp(lamp(bead, glowing(amber.Mul(12)), 0.05, point(vec{0, 0.08, 0}, amber, 0.13, 1.1), 0.06), at(0, 0.1, 0))
	l.candle.place(shapes.Cylinder(6), glowing(amber.Mul(0.9)), sized(vec{0, 0.04, 0}, 0.08))

	shade := scenes.NewTexture(paint(64, paper))
	for _, color := range []vec{amber, coral, ivory, rose, amber, coral} {
		skin := glowing(color.Mul(2.8))
		skin.EmissiveTexture = shade
		l.lanterns = append(l.lanterns, lamp(globe, skin, 0.32, point(vec{}, color, 0.8, 2.2), 0.22))
		l.floats = append(l.floats, lamp(globe, skin, 0.17, point(vec{0, 0.05, 0}, color, 0.1, 1.6), 0.05))
	}
	return l
}

// row stamps count copies of part between two points, half a gap in from each.
func (s *set) row(part *set, from, to vec, count int) {
	for i := range count {
		s.stamp(part, at(mix(from, to, cellCenter(i, count)).Elem()))
	}
}

// ring stamps count copies of part round the Y axis, the first at offset.
func (s *set) ring(part *set, offset vec, count int) {
	for i := range count {
		s.stamp(part, turned(float32(i)/float32(count)).Mul4(at(offset.Elem())))
	}
}

// pierced is the profile of a brass lantern whose holes throw rings of petals.
func pierced() *scenes.Profile {
	profile := &scenes.Profile{Vertical: 91, Horizontal: 144}
	for h := range profile.Horizontal {
		around := cos(12 * 2 * math.Pi * float32(h) / float32(profile.Horizontal))
		for v := range profile.Vertical {
			along := sin(16 * math.Pi * float32(v) / float32(profile.Vertical-1))
			profile.Values = append(profile.Values, scalar.Lerp(0.08, 1, scalar.Smoothstep(-0.05, 0.35, around*along)))
		}
	}
	return profile
}
