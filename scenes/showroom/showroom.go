// Package showroom builds the room in which a light is shown on its own, as in a
// maker's catalogue: close to a plain wall, so that the wall cuts through the beam.
//
// The light's profile decides the layout. Its share of upward light sets the
// height, the width of its beam sets the distance from the wall, and a beam that
// leans to one side is turned to face the wall.
package showroom

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
	"driftview/scenes/shapes"
)

// The wall is the plane Z = 0 and the floor is Y = 0.
const width, height, depth = 12, 3, 6

// Room hangs a point or spot light, shining down, between a matte grey floor and
// ceiling. It replaces the light's position, direction and azimuth.
func Room(light scenes.Light) *scenes.Scene {
	beam := measure(light.Profile)
	light.Direction = mgl32.Vec3{0, -1, 0}
	light.Position, light.Azimuth = beam.position(), beam.azimuth()

	paint := scenes.NewMaterial()
	paint.Name, paint.BaseColor, paint.Metallic = "paint", mgl32.Vec4{0.7, 0.7, 0.7, 1}, 0
	plane := shapes.Plane()
	surface := func(name string, y, z, tilt, length float32) scenes.Instance {
		transform := mgl32.Translate3D(0, y, z).Mul4(mgl32.HomogRotate3DX(tilt)).Mul4(mgl32.Scale3D(width, 1, length))
		return scenes.Instance{Name: name, Mesh: plane, Material: paint, Transform: transform}
	}
	camera := scenes.Camera{Name: "showroom", Position: mgl32.Vec3{0, height / 2.0, depth}, YFov: mgl32.DegToRad(40)}
	return &scenes.Scene{
		Instances: []scenes.Instance{
			surface("floor", 0, depth/2, 0, depth),
			surface("wall", height/2.0, 0, math.Pi/2, height),
			surface("ceiling", height, depth/2, math.Pi, depth),
		},
		Lights:  []scenes.Light{light},
		Cameras: []scenes.Camera{camera.Aimed(mgl32.Vec3{0, -0.04, -1}, mgl32.Vec3{0, 1, 0})},
	}
}

// beam holds means over a light's flux.
type beam struct {
	// upward is the share above the horizontal.
	upward float64
	// spread is the angle from the vertical, up or down, in radians.
	spread float64
	// lean is the direction's part towards the 0° and the 90° half-plane.
	lean [2]float64
}

// measure takes a light without a profile for an ordinary downlight.
func measure(profile *scenes.Profile) beam {
	if profile == nil {
		return beam{spread: math.Pi / 6}
	}
	var sum beam
	total := math.SmallestNonzeroFloat64
	for plane := range profile.Horizontal {
		sinC, cosC := math.Sincos(2 * math.Pi * float64(plane) / float64(profile.Horizontal))
		if profile.Horizontal == 1 {
			cosC = 0 // the one plane stands for them all
		}
		values := profile.Values[plane*profile.Vertical:]
		for step := range profile.Vertical - 1 {
			angle := math.Pi * (float64(step) + 0.5) / float64(profile.Vertical-1)
			sin := math.Sin(angle)
			flux := float64(values[step]+values[step+1]) * sin
			total += flux
			if angle > math.Pi/2 {
				sum.upward += flux
			}
			sum.spread += flux * min(angle, math.Pi-angle)
			sum.lean[0] += flux * sin * cosC
			sum.lean[1] += flux * sin * sinC
		}
	}
	return beam{sum.upward / total, sum.spread / total, [2]float64{sum.lean[0] / total, sum.lean[1] / total}}
}

func (b beam) position() mgl32.Vec3 {
	const clearance, mostly = 0.3, 0.85
	y := height / 2.0
	switch {
	case b.upward < 1-mostly:
		y = height - clearance
	case b.upward > mostly:
		y = clearance
	}
	// At this distance the middle of the flux meets the wall 0.7 m from the light.
	return mgl32.Vec3{0, float32(y), mgl32.Clamp(float32(0.7*math.Tan(b.spread)), 0.05, 0.6)}
}

// azimuth takes quarter turns, so that the luminaire stays square to the wall.
func (b beam) azimuth() mgl32.Vec3 {
	const slight = 0.05
	switch front, side := b.lean[0], b.lean[1]; {
	case math.Abs(front) > max(slight, math.Abs(side)):
		return mgl32.Vec3{0, 0, float32(math.Copysign(1, -front))}
	case side < -slight:
		return mgl32.Vec3{-1, 0, 0}
	}
	return mgl32.Vec3{1, 0, 0}
}
