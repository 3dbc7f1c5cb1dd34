// Package shapes makes primitive meshes, with normals, texture coordinates and
// bounds. Each is one unit wide and centred on the origin, so that a scale is
// its size.
//
// Round shapes come from [Lathe], which turns an outline about the Y axis, and
// compound ones from [Merge].
package shapes

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// Plane is a unit square in XZ that faces +Y. The top of its image is at −Z.
func Plane() *scenes.Mesh {
	positions := []mgl32.Vec3{{-0.5, 0, 0.5}, {0.5, 0, 0.5}, {0.5, 0, -0.5}, {-0.5, 0, -0.5}}
	up := mgl32.Vec3{0, 1, 0}
	return &scenes.Mesh{
		Positions: positions,
		Normals:   []mgl32.Vec3{up, up, up, up},
		UVs:       [2][]mgl32.Vec2{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}},
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
		Bounds:    scenes.BoundsOf(positions),
	}
}

// Box is a unit cube. Each face has the whole image, upright on the four sides.
func Box() *scenes.Mesh {
	x, y, z := mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 1, 0}, mgl32.Vec3{0, 0, 1}
	plane := Plane()
	var faces []Part
	for _, sign := range [...]float32{1, -1} {
		for _, face := range [...]struct{ normal, imageDown mgl32.Vec3 }{
			{x.Mul(sign), y.Mul(-1)}, {y.Mul(sign), z.Mul(sign)}, {z.Mul(sign), y.Mul(-1)},
		} {
			transform := mgl32.Mat3FromCols(face.normal.Cross(face.imageDown), face.normal, face.imageDown).Mat4()
			transform.SetCol(3, face.normal.Mul(0.5).Vec4(1))
			faces = append(faces, Part{plane, transform})
		}
	}
	return Merge(faces...)
}

// Sphere has diameter 1, and that many segments round its equator.
func Sphere(segments int) *scenes.Mesh {
	bands := max(2, (segments+1)/2)
	profile := append(arc(0, 0.5, math.Pi, bands), ProfilePoint{Y: 0.5, Smooth: true})
	return Lathe(profile, segments)
}

// Cylinder has height and diameter 1, stands along Y and is closed at both ends.
func Cylinder(segments int) *scenes.Mesh {
	return Lathe([]ProfilePoint{{Y: -0.5}, {Radius: 0.5, Y: -0.5}, {Radius: 0.5, Y: 0.5}, {Y: 0.5}}, segments)
}

// Cone has height and diameter 1, a closed base and its tip at +Y.
func Cone(segments int) *scenes.Mesh {
	return Lathe([]ProfilePoint{{Y: -0.5}, {Radius: 0.5, Y: -0.5}, {Y: 0.5}}, segments)
}

// Torus is a ring that lies in XZ with an outer diameter of 1. Its tube's radius
// is above 0 and at most 0.25, where the hole closes.
func Torus(tubeRadius float32, segments int) *scenes.Mesh {
	profile := arc(0.5-tubeRadius, tubeRadius, 2*math.Pi, max(minSegments, segments/2))
	return Lathe(append(profile, profile[0]), segments)
}

// arc climbs the outer side of a circle that is offset from the axis, from its
// lowest point. It leaves out the last point, which has to be exact.
func arc(offset, radius float32, sweep float64, steps int) []ProfilePoint {
	points := make([]ProfilePoint, steps, steps+1)
	for i := range points {
		sin, cos := math.Sincos(sweep * float64(i) / float64(steps))
		points[i] = ProfilePoint{Radius: offset + radius*float32(sin), Y: -radius * float32(cos), Smooth: true}
	}
	return points
}
