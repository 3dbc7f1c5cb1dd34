package builtin

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/scalar"
	"driftview/scenes"
	"driftview/scenes/shapes"
)

// The gorge runs along Z.
const (
	gorgeWidth   = 26
	gorgeLength  = 44
	prismSpacing = 0.62
	fireflyCount = 4000
)

// fireflies is a swarm over a stream that winds between basalt columns. Only
// lights can move, so the insects show by what they light and by their reflections.
func fireflies() *scenes.Scene {
	s := &set{}
	water := textured(128, 4, ripples)
	water.Metallic, water.NormalScale = 1, 0.4
	s.place(masonry(slab(gorgeWidth, -0.1, 0, -gorgeLength/2, gorgeLength/2)), water, inPlace)
	s.basalt()
	s.swarm()
	s.sky(skyRadius, dusk)
	s.light(scenes.Light{
		Name: "moon", Kind: scenes.DirectionalLight, Direction: vec{0.6, -0.6, 0.3}.Normalize(), Color: moonlight, Intensity: 0.08,
		NoShadow: true,
	})
	scene := s.scene()
	scene.Environment = environment(func(direction vec) vec { return dusk(direction).Mul(0.35) })
	scene.Cameras = []scenes.Camera{camera("gorge", vec{streamAt(20), 4.6, 21}, vec{0, 0.6, 4}, 45)}
	return scene
}

// streamAt is the X of the middle of the stream.
func streamAt(z float32) float32 { return 2.6 * sin(0.24*z+1.4) }

// bankHeight is the smooth lie of the land, which is below zero in the stream.
func bankHeight(x, z float32) float32 {
	inland := mgl32.Abs(x-streamAt(z)) - 2.7 + 6*scalar.Smoothstep(-13, -22, z)
	crags := noise(x/gorgeWidth+0.5, z/gorgeLength+0.5, 9)
	return 0.1*inland + scalar.Smoothstep(0.5, 7, inland)*scalar.Lerp(1.5, 6, crags)
}

// prismJitter is how far a column's top may lie from the land's height.
const prismJitter = 0.22

// basalt stands hexagonal columns on a honeycomb, wherever the land is above water.
func (s *set) basalt() {
	rowSpacing := prismSpacing * scalar.Sqrt(3) / 2
	radius := 0.95 * prismSpacing / scalar.Sqrt(3)
	prism := shapes.Merge(lathe(6, outline{{radius, 0}, {radius, 1}, {0, 1}}))
	prism.Normals = nil // flat faces
	rock, chance := plain(vec{0.2, 0.2, 0.22}, 0.32), newDice(11)
	for row, z := 0, float32(-gorgeLength/2); z < gorgeLength/2; row, z = row+1, z+rowSpacing {
		for x := prismSpacing*float32(row%2)/2 - gorgeWidth/2; x < gorgeWidth/2; x += prismSpacing {
			if top := bankHeight(x, z) + chance.between(-prismJitter, prismJitter); top > 0.03 {
				s.place(prism, rock, at(x, 0, z).Mul4(mgl32.Scale3D(1, top, 1)))
			}
		}
	}
}

// swarm is thickest and most golden over the stream, and cools to blue up the banks.
func (s *set) swarm() {
	chance := newDice(13)
	for range fireflyCount {
		z, stray := chance.between(-0.48, 0.45)*gorgeLength, chance.between(-1, 1)
		x := streamAt(z) + 10*stray*scalar.Lerp(0.55, 1, stray*stray)
		// Each circles a spot, on an ellipse that follows the slope of the ground.
		over := func(dx, dz float32) vec { return vec{x + dx, max(bankHeight(x+dx, z+dz), 0), z + dz} }
		angle, size := chance.between(0, 2*math.Pi), chance.between(0.3, 0.9)
		dx, dz := size*cos(angle), size*sin(angle)
		u, v := over(dx, dz).Sub(over(-dx, -dz)).Mul(0.5), over(-dz, dx).Sub(over(dz, -dx)).Mul(0.5)
		center := over(dx, dz).Add(over(-dx, -dz)).Mul(0.5)
		swing := mgl32.Vec2{u[1], v[1]}.Len()
		center[1] = max(center[1], swing) + prismJitter + chance.between(0.02, 0.25)

		warmth := mgl32.Abs(stray) + chance.between(-0.2, 0.2)
		color := mix(mix(amber, vec{1, 0.7, 0.12}, scalar.Smoothstep(0.2, 0.5, warmth)), turquoise, scalar.Smoothstep(0.55, 0.65, warmth))
		color = mix(color, azure, scalar.Smoothstep(0.65, 0.95, warmth))
		glow := chance.Float32() // most are faint, so that the bright ones stand out
		light := point(center.Add(u), color, 0.003*exp(5*glow*glow), scalar.Lerp(0.7, 1.5, glow*glow))
		light.Orbit = scenes.Orbit{U: u, V: v, Rate: chance.between(0.4, 1.1)}
		if chance.IntN(2) == 0 {
			light.Orbit.Rate *= -1
		}
		s.light(light)
	}
}
