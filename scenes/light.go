package scenes

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// LightKind is the shape of a light's emission.
type LightKind uint8

// The kinds of KHR_lights_punctual.
const (
	PointLight LightKind = iota
	SpotLight
	DirectionalLight
)

// Light is a punctual light.
type Light struct {
	Name     string
	Kind     LightKind
	Position mgl32.Vec3
	// Direction is the unit vector along which the light shines.
	Direction mgl32.Vec3
	Color     mgl32.Vec3
	// Intensity is in candela, or in lux for a directional light.
	Intensity float32
	// Range is where the light has faded to nothing. Zero means that it has no end.
	Range float32
	// InnerCone and OuterCone are a spot's half-angles in radians, up to π/2.
	InnerCone, OuterCone float32
	// Fade is one minus the light's weight: 0 is fully on, and 1 is off.
	Fade float32
	// Radius is the size of the emitter. It widens highlights, and nothing within it casts a shadow.
	Radius float32
	// Profile, if set, shapes a point or spot light; Intensity is then its peak.
	Profile *Profile
	// Cookie, if set, is an sRGB picture that a spot light projects. Its width spans
	// the outer cone, and as the light sees it, its right is towards Azimuth.
	Cookie *image.NRGBA
	// Azimuth turns a profile or cookie about Direction: it points to horizontal
	// angle zero. It need not be perpendicular, and zero leaves the choice open.
	Azimuth mgl32.Vec3
	// NoShadow lets the light pass through everything.
	NoShadow bool
	// Orbit moves the light over time.
	Orbit Orbit
	// Mount, if set, changes Position and Direction over time.
	Mount *Mount
}

// Profile is a luminaire's relative intensity, with a peak of 1, on a regular grid
// that is interpolated linearly. Values holds one run of Vertical samples, from 0°
// (along the light's Direction) to 180°, for each of Horizontal half-planes, from
// 0° (towards its Azimuth) up to but without 360°. The 90° half-plane lies towards
// Azimuth × Direction: anticlockwise, seen from above a light that shines down.
type Profile struct {
	Vertical, Horizontal int
	Values               []float32
}

// Orbit is an ellipse through a light's Position: after t seconds the light has
// moved by U·(cos(Rate·t) − 1) + V·sin(Rate·t).
type Orbit struct {
	U, V mgl32.Vec3
	// Rate is in radians a second. Zero stands still.
	Rate float32
}

// PositionAt is where the light is after the given time.
func (l *Light) PositionAt(seconds float64) mgl32.Vec3 {
	if l.Orbit.Rate == 0 {
		return l.Position
	}
	sin, cos := math.Sincos(float64(l.Orbit.Rate) * seconds)
	return l.Position.Add(l.Orbit.U.Mul(float32(cos - 1))).Add(l.Orbit.V.Mul(float32(sin)))
}

// PeakIntensity is the colour, intensity and weight multiplied together.
func (l *Light) PeakIntensity() mgl32.Vec3 { return l.Color.Mul(l.Intensity * (1 - l.Fade)) }

// Luminance weighs linear sRGB as the eye does.
func Luminance(color mgl32.Vec3) float32 { return 0.2126*color[0] + 0.7152*color[1] + 0.0722*color[2] }

// Transformed moves and turns the light by m. Its range stays as it is.
func (l Light) Transformed(m mgl32.Mat4) Light {
	l.Position = mgl32.TransformCoordinate(l.Position, m)
	l.Direction = turnDirection(l.Direction, m)
	l.Azimuth = turnDirection(l.Azimuth, m)
	l.Orbit.U, l.Orbit.V = mgl32.TransformNormal(l.Orbit.U, m), mgl32.TransformNormal(l.Orbit.V, m)
	l.Mount = l.Mount.transformed(m)
	return l
}

// turnDirection applies m to a unit vector, which stays as it is where m flattens it.
func turnDirection(direction mgl32.Vec3, m mgl32.Mat4) mgl32.Vec3 {
	if turned := mgl32.TransformNormal(direction, m); turned.Len() > 0 {
		return turned.Normalize()
	}
	return direction
}
