package ply

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/plainmesh"
	"driftview/internal/parallel"
	"driftview/internal/srgb"
	"driftview/scenes"
)

func (g *geometry) addMesh(f *file, face *table) (err error) {
	vertex, scene, mesh := g.table, g.scene, &scenes.Mesh{}
	mesh.Positions = readColumns(vertex, g.axes, func(row []byte, _ []column) (position mgl32.Vec3) {
		g.set(&position, row)
		return position
	})
	if i := slices.IndexFunc(mesh.Positions, func(position mgl32.Vec3) bool { return !plainmesh.Finite(position) }); i >= 0 {
		return vertex.rowError(i, errors.New("the position is not finite"))
	}
	mesh.Bounds = scenes.BoundsOf(mesh.Positions)
	if mesh.Indices, err = face.triangles(mesh.Positions); err != nil {
		return err
	}
	vertex.readAttributes(mesh, scene)

	if slices.ContainsFunc(face.sizes, func(size uint32) bool { return size < 3 }) {
		scene.Warnf("faces with fewer than three corners are skipped")
	}
	if _, textured := f.comment("texturefile"); textured || face.colorColumns() != nil {
		scene.Warnf("a PLY mesh's texture files and face colours are ignored")
	}
	if len(mesh.Indices) > 0 {
		scene.Instances = []scenes.Instance{{Mesh: mesh, Material: plainmesh.Matte(mesh.Colors != nil), Transform: g.transform()}}
		if shares := g.palette.shares(vertex); shares != nil {
			g.palette.colorMesh(&scene.Instances[0], shares)
		}
	}
	return nil
}

// readColumns reads a value from each row, or returns nil if there are no columns.
func readColumns[V any](t *table, columns []column, read func(row []byte, columns []column) V) []V {
	if columns == nil {
		return nil
	}
	values := make([]V, t.count)
	parallel.Runs(t.count, pointsPerJob, func(first, end int) {
		for i := first; i < end; i++ {
			values[i] = read(t.row(i), columns)
		}
	})
	return values
}

func (t *table) readAttributes(mesh *scenes.Mesh, scene *scenes.Scene) {
	mesh.Normals = readColumns(t, t.find([]string{"nx", "ny", "nz"}), func(row []byte, columns []column) (normal mgl32.Vec3) {
		for axis, c := range columns {
			normal[axis] = float32(t.value(row, c))
		}
		return plainmesh.UnitOrZero(normal)
	})
	if mesh.Normals != nil && slices.ContainsFunc(mesh.Indices, func(i uint32) bool { return mesh.Normals[i] == mgl32.Vec3{} }) {
		scene.Warnf("some normals are zero or not finite, so the mesh is shaded flat")
		mesh.Normals = nil
	}
	plainmesh.RepairNormals(mesh) // those of vertices that no face uses
	mesh.Colors = readColumns(t, t.colorColumns(), func(row []byte, columns []column) mgl32.Vec4 {
		color := mgl32.Vec4{1, 1, 1, 1}
		for i, c := range columns {
			if encoded := t.channel(row, c); encoded < 1 { // NaN stays white
				color[i] = srgb.Decode(max(encoded, 0))
			}
		}
		return color
	})
	uvColumns := t.find([]string{"s", "t"}, []string{"u", "v"}, []string{"texture_u", "texture_v"})
	mesh.UVs[0] = readColumns(t, uvColumns, func(row []byte, columns []column) mgl32.Vec2 {
		// A PLY's origin is at the bottom left.
		if uv := (mgl32.Vec2{float32(t.value(row, columns[0])), 1 - float32(t.value(row, columns[1]))}); plainmesh.Finite(uv.Vec3(0)) {
			return uv
		}
		return mgl32.Vec2{}
	})
}

func (t *table) triangles(positions []mgl32.Vec3) ([]uint32, error) {
	if len(t.sizes) != t.count {
		return nil, errors.New(`the PLY faces need one list named "vertex_indices"`)
	}
	triangles, corners := make([]uint32, 0, len(t.corners)), t.corners
	for row, size := range t.sizes {
		polygon := corners[:size]
		corners = corners[size:]
		for _, corner := range polygon {
			if int(corner) >= len(positions) {
				return nil, t.rowError(row, fmt.Errorf("vertex %d does not exist (the file has %d)", corner, len(positions)))
			}
		}
		triangles = plainmesh.AppendPolygon(triangles, polygon, positions)
	}
	return triangles, nil
}
