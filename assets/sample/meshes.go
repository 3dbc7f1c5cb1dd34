package sample

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
	"driftview/scenes/shapes"
)

// boulder is a rough ball of diameter 1, short of the triangles that would go over the count.
func boulder(triangles int) *scenes.Mesh {
	segments := int(math.Sqrt(float64(triangles))) + 4
	mesh, random := shapes.Sphere(segments), seeded()
	for i, position := range mesh.Positions {
		mesh.Positions[i] = position.Mul(1 - random.Float32()/float32(segments))
	}
	mesh.Indices, mesh.Bounds = mesh.Indices[:3*triangles], scenes.BoundsOf(mesh.Positions)
	return mesh
}

func meshOBJ(f *file, count int) {
	mesh := boulder(count)
	for i, p := range mesh.Positions {
		uv, n := mesh.UVs[0][i], mesh.Normals[i]
		f.printf("v %g %g %g\nvt %g %g\nvn %g %g %g\n", p[0], p[1], p[2], uv[0], uv[1], n[0], n[1], n[2])
	}
	for corners := range slices.Chunk(mesh.Indices, 3) {
		f.printf("f %[1]d/%[1]d/%[1]d %[2]d/%[2]d/%[2]d %[3]d/%[3]d/%[3]d\n", corners[0]+1, corners[1]+1, corners[2]+1)
	}
}

func binarySTL(f *file, count int) {
	mesh := boulder(count)
	f.put(make([]byte, 80), uint32(count))
	for c := range slices.Chunk(mesh.Indices, 3) {
		f.put(flat([]mgl32.Vec3{mesh.Normals[c[0]], mesh.Positions[c[0]], mesh.Positions[c[1]], mesh.Positions[c[2]]}), uint16(0))
	}
}

func textSTL(f *file, count int) {
	mesh := boulder(count)
	f.printf("solid boulder\n")
	for corners := range slices.Chunk(mesh.Indices, 3) {
		n := mesh.Normals[corners[0]]
		f.printf("facet normal %e %e %e\n outer loop\n", n[0], n[1], n[2])
		for _, corner := range corners {
			p := mesh.Positions[corner]
			f.printf("  vertex %e %e %e\n", p[0], p[1], p[2])
		}
		f.printf(" endloop\nendfacet\n")
	}
	f.printf("endsolid boulder\n")
}

// flat spares encoding/binary its slow way through arrays.
func flat(vectors []mgl32.Vec3) []float32 {
	values := make([]float32, 0, 3*len(vectors))
	for i := range vectors {
		values = append(values, vectors[i][:]...)
	}
	return values
}
