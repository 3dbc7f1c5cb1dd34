package ibl

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/parallel"
	"driftview/internal/scalar"
	"driftview/scenes"
)

const (
	studioWidth  = 4 * minCubeSize
	studioHeight = studioWidth / 2
)

// softbox is a glowing rectangle with soft edges, one unit from the subject.
type softbox struct {
	// across and along reach a dot product of 1 at the middle of an edge.
	toward, across, along vec
	radiance              float32
}

// newSoftbox takes degrees to the camera's right and above the horizon.
func newSoftbox(azimuth, elevation, width, height, radiance float32) softbox {
	turn := mgl32.Rotate3DY(mgl32.DegToRad(azimuth)).Mul3(mgl32.Rotate3DX(mgl32.DegToRad(-elevation)))
	axis := func(i int) vec { return vec{turn.At(0, i), turn.At(1, i), turn.At(2, i)} }
	return softbox{axis(2), axis(0).mul(2 / width), axis(1).mul(2 / height), radiance}
}

// over returns the radiance from a direction in which behind lies behind the box.
func (b *softbox) over(behind float32, direction vec) float32 {
	facing := direction.dot(b.toward)
	u, v := mgl32.Abs(direction.dot(b.across)), mgl32.Abs(direction.dot(b.along))
	const inner, outer = 0.85, 1.15
	if u >= outer*facing || v >= outer*facing {
		return behind
	}
	u, v = u/facing, v/facing
	// Cloth is brightest in front of its lamp.
	glow := b.radiance * (1 - 0.2*(u*u+v*v))
	return scalar.Lerp(behind, glow, scalar.Smoothstep(outer, inner, u)*scalar.Smoothstep(outer, inner, v))
}

// Studio returns a neutral photo studio, lit for a camera on +Z that looks along
// −Z. A white matte surface has a radiance of about 1 where it faces the key
// light, up and to the camera's left, and about 0.2 where it faces the floor.
func Studio() *scenes.Environment {
	boxes := []softbox{
		newSoftbox(-40, 30, 0.95, 0.75, 4.3), // key
		newSoftbox(58, 10, 0.7, 1.0, 1.5),    // fill
		newSoftbox(140, 25, 0.3, 1.1, 4.5),   // rim, right
		newSoftbox(-125, 15, 0.22, 1.0, 2.6), // rim, left
		newSoftbox(180, 82, 0.8, 0.3, 1.4),   // overhead
	}
	var headings [studioWidth]vec
	for x := range headings {
		sine, cosine := math.Sincos(2 * math.Pi * ((float64(x)+0.5)/studioWidth - 0.5))
		headings[x] = vec{float32(sine), 0, float32(-cosine)}
	}
	env := &scenes.Environment{Width: studioWidth, Height: studioHeight, Radiance: make([]mgl32.Vec3, studioWidth*studioHeight)}
	parallel.For(studioHeight, func(y int) {
		sine, cosine := math.Sincos(math.Pi * (float64(y) + 0.5) / studioHeight)
		for x, heading := range headings {
			direction := heading.mul(float32(sine)).add(vec{y: float32(cosine)})
			radiance := room(direction)
			for i := range boxes {
				radiance = boxes[i].over(radiance, direction)
			}
			env.Radiance[y*studioWidth+x] = mgl32.Vec3{radiance, radiance, radiance}
		}
	})
	return env
}

// room is the radiance of the walls and floor. The wall behind the camera is
// the brightest, since flat metal that faces the camera shows nothing else.
func room(direction vec) float32 {
	wall := scalar.Lerp(0.42, 0.24, scalar.Smoothstep(0, 1, direction.y)) * (1 + 0.3*direction.z)
	floor := scalar.Lerp(0.13, 0.22, scalar.Smoothstep(0, -0.9, direction.y)) * (1 + 0.25*direction.z)
	return scalar.Lerp(floor, wall, scalar.Smoothstep(-0.3, -0.02, direction.y))
}
