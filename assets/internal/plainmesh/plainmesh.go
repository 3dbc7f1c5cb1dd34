// Package plainmesh holds what the mesh formats have in common: polygons, broken
// normals, and surfaces that name no material.
package plainmesh

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/srgb"
	"driftview/scenes"
)

// Gray is the sRGB colour of points and meshes that have none.
const Gray = 0.8

// Matte is double-sided, since scans are open and their winding is arbitrary.
func Matte(hasVertexColors bool) *scenes.Material {
	material := scenes.NewMaterial()
	material.Metallic, material.DoubleSided = 0, true
	if !hasVertexColors {
		gray := srgb.Decode(Gray)
		material.BaseColor = mgl32.Vec4{gray, gray, gray, 1}
	}
	return material
}

// InOrder is the indices of a mesh that uses each vertex once.
func InOrder(count int) []uint32 {
	indices := make([]uint32, count)
	for i := range indices {
		indices[i] = uint32(i)
	}
	return indices
}

// Finite reports whether v is free of NaNs and infinities.
func Finite(v mgl32.Vec3) bool { return v[0]*0+v[1]*0+v[2]*0 == 0 }

// UnitOrZero normalises v, or returns zero where it has no direction.
func UnitOrZero(v mgl32.Vec3) mgl32.Vec3 {
	// The square of a float32 may be too large or too small for one.
	x, y, z := float64(v[0]), float64(v[1]), float64(v[2])
	scale := 1 / math.Sqrt(x*x+y*y+z*z)
	if unit := (mgl32.Vec3{float32(x * scale), float32(y * scale), float32(z * scale)}); Finite(unit) {
		return unit
	}
	return mgl32.Vec3{}
}

// RepairNormals gives a vertex whose normal is zero that of the triangles around
// it, in a new slice, and reports whether there was any.
func RepairNormals(mesh *scenes.Mesh) bool {
	if !slices.Contains(mesh.Normals, mgl32.Vec3{}) {
		return false
	}
	repaired := make([]mgl32.Vec3, len(mesh.Normals))
	for triangle := range slices.Chunk(mesh.Indices[:3*mesh.TriangleCount()], 3) {
		a, b, c := mesh.Positions[triangle[0]], mesh.Positions[triangle[1]], mesh.Positions[triangle[2]]
		areaNormal := b.Sub(a).Cross(c.Sub(a))
		for _, vertex := range triangle {
			repaired[vertex] = repaired[vertex].Add(areaNormal)
		}
	}
	for i, normal := range mesh.Normals {
		repaired[i] = cmp.Or(normal, UnitOrZero(repaired[i]), mgl32.Vec3{0, 1, 0})
	}
	mesh.Normals = repaired
	return true
}
