package shapes

import (
	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// Part is a mesh and its place in a merged one.
type Part struct {
	// Mesh has normals and one set of UVs, as every mesh of this package does.
	Mesh *scenes.Mesh
	// Transform is affine and may mirror, but not flatten.
	Transform mgl32.Mat4
}

// Merge copies the parts into one mesh, which takes one draw. They must have one topology.
func Merge(parts ...Part) *scenes.Mesh {
	merged := &scenes.Mesh{}
	for _, part := range parts {
		first := uint32(len(merged.Positions))
		linear := part.Transform.Mat3()
		normalTransform := linear.Inv().Transpose()
		for i, position := range part.Mesh.Positions {
			merged.Positions = append(merged.Positions, mgl32.TransformCoordinate(position, part.Transform))
			merged.Normals = append(merged.Normals, normalTransform.Mul3x1(part.Mesh.Normals[i]).Normalize())
		}
		merged.UVs[0] = append(merged.UVs[0], part.Mesh.UVs[0]...)

		merged.Topology = part.Mesh.Topology
		winding := []int{0, 1, 2}[:merged.Topology.Corners()]
		if merged.Topology == scenes.Triangles && linear.Det() < 0 {
			winding = []int{0, 2, 1}
		}
		for i := 0; i < len(part.Mesh.Indices); i += len(winding) {
			for _, corner := range winding {
				merged.Indices = append(merged.Indices, first+part.Mesh.Indices[i+corner])
			}
		}
	}
	merged.Bounds = scenes.BoundsOf(merged.Positions)
	return merged
}
