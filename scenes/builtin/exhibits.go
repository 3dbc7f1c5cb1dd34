package builtin

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
	"driftview/scenes/colormap"
	"driftview/scenes/shapes"
	"driftview/scenes/strokes"
)

// globeHeight is that of the globe's centre above its pedestal.
const globeRadius, globeHeight = 0.72, 0.76

func glassGlobe() *set {
	s, glass, brass := &set{}, plain(vec{0.75, 0.8, 0.9}, 0.02), plain(vec{0.8, 0.55, 0.2}, 0.35)
	glass.Transmission.Factor, glass.Volume.Thickness, brass.Metallic = 1, 0.08, 1
	s.place(shapes.Sphere(64), glass, sized(vec{0, globeHeight, 0}, 2*globeRadius))
	s.place(masonry(lathe(48, outline{{0.4, 0}, {0.32, 0.12}, {0, 0.12}})), brass, inPlace)
	return s
}

// galaxy is a spiral of luminous stars, and lanes of dust that absorb them.
func galaxy(place mgl32.Mat4) []scenes.SplatObject {
	chance := newDice(17)
	onArm := func(lag, spread float32) (position vec, outward float32) {
		outward = chance.Float32()
		angle := 5.5*outward + lag + math.Pi*float32(chance.IntN(2))
		stray := vec{float32(chance.NormFloat64()), 0.3 * float32(chance.NormFloat64()), float32(chance.NormFloat64())}
		return vec{cos(angle), 0, sin(angle)}.Mul(0.56 * outward).Add(stray.Mul(spread)), outward
	}
	var stars, dust []dab
	for range 9000 {
		position, outward := onArm(0, 0.03)
		stars = append(stars, dab{position: position, color: mix(vec{1, 0.8, 0.55}, vec{0.5, 0.7, 1}, outward), size: 0.002, opacity: exp(-4 * chance.Float32())})
	}
	for range 700 {
		position, outward := onArm(0, 0.04)
		stars = append(stars, dab{position: position, color: mix(vec{1, 0.6, 0.4}, vec{0.35, 0.45, 1}, outward), size: 0.03, opacity: 0.04})
		position, _ = onArm(0.45, 0.015)
		dust = append(dust, dab{position: position, color: vec{1.1, 0.6, 0.6}, size: 0.012, opacity: 1})
	}
	stars = append(stars, dab{color: vec{1.5, 1.25, 0.9}, size: 0.05, opacity: 1})

	place = place.Mul4(mgl32.HomogRotate3DZ(-0.35)).Mul4(mgl32.HomogRotate3DX(0.75))
	lanes, absorption := styled("dust", cloudOf(dust), place, scenes.BlendVolumetric), float32(25)
	lanes.Overrides.Absorption = &absorption
	return []scenes.SplatObject{styled("stars", cloudOf(stars), place, scenes.BlendLuminous), lanes}
}

// attractor is an orbit of the Lorenz system as a wire, coloured by its speed.
func attractor(place mgl32.Mat4) scenes.SplatObject {
	const steps, step, size = 5000, 0.008, 0.03
	flow := func(p vec) vec { return vec{10 * (p[1] - p[0]), p[0]*(28-p[2]) - p[1], p[0]*p[1] - 8.0/3*p[2]} }
	orbit := []vec{{-6, -7, 22}}
	for i := range steps {
		orbit = append(orbit, orbit[i].Add(flow(orbit[i].Add(flow(orbit[i]).Mul(step/2))).Mul(step)))
	}
	upright := func(p vec) vec { return vec{p[0], p[2] - 2, -p[1]}.Mul(size) }
	colors := colormap.New("ember")
	wire := strokes.Lines{
		Count: steps,
		Ends:  func(line int) (vec, vec) { return upright(orbit[line]), upright(orbit[line+1]) },
		Look: func(line int, _ float32) strokes.Look {
			return strokes.Look{Color: colors.At(0.3 + float64(flow(orbit[line]).Len())/300), Opacity: 1, Radius: 0.004}
		},
	}
	return styled("attractor", wire.Cloud(), place.Mul4(turned(-0.14)), scenes.BlendNormal)
}

// tintedPanes cross each other, and whatever stands on the origin.
func tintedPanes() *set {
	s, pane := &set{}, shapes.Plane()
	for i, color := range []vec{turquoise, rose} {
		tint := glowing(color.Mul(0.5))
		tint.BaseColor, tint.AlphaMode, tint.DoubleSided = color.Vec4(0.35), scenes.AlphaBlend, true
		standing := mgl32.HomogRotate3DX(math.Pi / 2).Mul4(mgl32.Scale3D(1.15, 1, 1.55-0.5*float32(i)))
		s.place(pane, tint, at(0, 0.775-0.25*float32(i), 0).Mul4(turned(0.05-0.19*float32(i))).Mul4(standing))
	}
	return s
}
