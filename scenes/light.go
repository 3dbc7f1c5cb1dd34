package scenes

import "github.com/go-gl/mathgl/mgl32"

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
}

// Transformed moves and turns the light by m. Its range stays as it is.
func (l Light) Transformed(m mgl32.Mat4) Light {
	l.Position = mgl32.TransformCoordinate(l.Position, m)
	l.Direction = turnDirection(l.Direction, m)
	return l
}

// turnDirection applies m to a unit vector, which stays as it is where m flattens it.
func turnDirection(direction mgl32.Vec3, m mgl32.Mat4) mgl32.Vec3 {
	if turned := mgl32.TransformNormal(direction, m); turned.Len() > 0 {
		return turned.Normalize()
	}
	return direction
}
