package builtin

import (
	"math"

	"driftview/internal/scalar"
	"driftview/scenes"
	"driftview/scenes/shapes"
)

// afterglow is where the sun went down.
var afterglow = vec{-0.35, 0, -1}.Normalize()

// dusk is the sky's colour in a direction, an hour after sunset.
func dusk(direction vec) vec {
	height := max(direction[1], 0)
	sky := mix(vec{0.002, 0.004, 0.02}, vec{0.012, 0.05, 0.22}, exp(-4*height*height-height))
	return sky.Add(vec{0.16, 0.07, 0.1}.Mul(exp(-6*height) * scalar.Smoothstep(0.2, 1, direction.Dot(afterglow))))
}

// sky shows radiance on a sphere that faces inwards, and so lets the moon shine in.
func (s *set) sky(radius float32, radiance func(direction vec) vec) {
	const bands = 32
	var meridian outline
	for i := range bands + 1 {
		angle := math.Pi * float32(i) / bands
		meridian = append(meridian, [2]float32{sin(math.Pi * float32(min(i, bands-i)) / bands), cos(angle)})
	}
	dome := shapes.Merge(lathe(bands, meridian))
	for _, direction := range dome.Positions {
		dome.Colors = append(dome.Colors, radiance(direction).Vec4(1))
	}
	material := plain(vec{1, 1, 1}, 1)
	material.Unlit = true
	s.place(dome, material, sized(vec{}, radius))
}

// stars are splats, which stay soft points at any resolution.
func (s *set) stars(distance float32, count int) {
	chance := newDice(3)
	for range count {
		direction := chance.inBall().Normalize()
		direction[1] = max(direction[1], -direction[1])
		brightness := chance.Float32()
		s.dabs = append(s.dabs, dab{
			position: direction.Mul(distance), color: vec{0.85, 0.9, 1}, size: 0.0003 * distance,
			opacity: scalar.Lerp(0.1, 0.9, brightness*brightness*brightness) * scalar.Smoothstep(0, 0.5, direction[1]),
		})
	}
}

func environment(radiance func(direction vec) vec) *scenes.Environment {
	env := &scenes.Environment{Width: 64, Height: 32}
	for y := range env.Height {
		polar := math.Pi * cellCenter(y, env.Height)
		for x := range env.Width {
			azimuth := 2 * math.Pi * (cellCenter(x, env.Width) - 0.5)
			env.Radiance = append(env.Radiance, radiance(vec{sin(polar) * sin(azimuth), cos(polar), -sin(polar) * cos(azimuth)}))
		}
	}
	return env
}
