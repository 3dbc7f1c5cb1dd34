package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/plainmesh"
	"driftview/scenes"
)

// An attributeCache lets primitives that index the same vertices share them. It
// is split by use, because an accessor is cleaned differently for each.
type attributeCache struct {
	positions        memo[integer, boundedPoints]
	normals          memo[integer, []mgl32.Vec3]
	tangents, colors memo[integer, []mgl32.Vec4]
	offsets          memo[integer, []mgl32.Vec3]
	uvs              memo[integer, []mgl32.Vec2]
	// hasZero tells whether one of the normals or tangents has no direction.
	hasZero memo[ref, bool]
}

type boundedPoints struct {
	points []mgl32.Vec3
	bounds scenes.Bounds
}

func (d *decoder) readAttributes(mesh *scenes.Mesh, source meshSource) error {
	cache := &d.attributes
	positions, err := cache.positions.get(source.positions.index, d.readPositions)
	if err != nil {
		return fmt.Errorf("POSITION: %w", err)
	}
	mesh.Positions, mesh.Bounds = positions.points, positions.bounds
	count := len(mesh.Positions)
	return cmp.Or(
		attach(&mesh.Normals, "NORMAL", source.normals, count, &cache.normals, d.readNormals),
		attach(&mesh.Tangents, "TANGENT", source.tangents, count, &cache.tangents, d.readTangents),
		attach(&mesh.Colors, "COLOR_0", source.colors, count, &cache.colors, d.readColors),
		attach(&mesh.UVs[0], "TEXCOORD", source.uvs[0], count, &cache.uvs, d.readUVs),
		attach(&mesh.UVs[1], "TEXCOORD", source.uvs[1], count, &cache.uvs, d.readUVs),
	)
}

// attach sets an optional attribute, which must have count elements.
func attach[V vector](target *[]V, name string, accessor ref, count int, cache *memo[integer, []V], read func(integer) ([]V, error)) error {
	if !accessor.set {
		return nil
	}
	values, err := cache.get(accessor.index, read)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if len(values) != count {
		return fmt.Errorf("%s has %d elements, but POSITION has %d", name, len(values), count)
	}
	*target = values
	return nil
}

func (d *decoder) readPositions(index integer) (boundedPoints, error) {
	points, err := readVectors[mgl32.Vec3](d, index, 0)
	for i, point := range points {
		if !finite(point) {
			return boundedPoints{}, fmt.Errorf("accessor %d: element %d is not finite", index, i)
		}
	}
	return boundedPoints{points, scenes.BoundsOf(points)}, err
}

func (d *decoder) readNormals(index integer) ([]mgl32.Vec3, error) {
	normals, err := readVectors[mgl32.Vec3](d, index, 0)
	for i, normal := range normals {
		normals[i] = plainmesh.UnitOrZero(normal)
	}
	return normals, err
}

func (d *decoder) readTangents(index integer) ([]mgl32.Vec4, error) {
	tangents, err := readVectors[mgl32.Vec4](d, index, 1)
	for i, tangent := range tangents {
		sign := float32(1)
		if tangent.W() < 0 {
			sign = -1
		}
		tangents[i] = plainmesh.UnitOrZero(tangent.Vec3()).Vec4(sign)
	}
	return tangents, err
}

func (d *decoder) readColors(index integer) ([]mgl32.Vec4, error) {
	colors, err := readVectors[mgl32.Vec4](d, index, 1)
	if replaceNonFinite(colors, mgl32.Vec4{1, 1, 1, 1}) {
		d.scene.Warnf("vertex colours that are not finite are drawn white")
	}
	return colors, err
}

func (d *decoder) readUVs(index integer) ([]mgl32.Vec2, error) {
	uvs, err := readVectors[mgl32.Vec2](d, index, 0)
	if replaceNonFinite(uvs, mgl32.Vec2{}) {
		d.scene.Warnf("texture coordinates that are not finite are set to zero")
	}
	return uvs, err
}

func replaceNonFinite[V vector](values []V, replacement V) (replaced bool) {
	for i, value := range values {
		if !finite(value) {
			values[i], replaced = replacement, true
		}
	}
	return replaced
}

func anyZero[V mgl32.Vec3 | mgl32.Vec4](known *memo[ref, bool], accessor ref, directions []V) bool {
	found, _ := known.get(accessor, func(ref) (bool, error) {
		return slices.ContainsFunc(directions, func(v V) bool { return v[0] == 0 && v[1] == 0 && v[2] == 0 }), nil
	})
	return found
}

// repairFrames drops a mesh's tangents if one is zero, which leaves the frame to the
// texture coordinates. It rebuilds zero normals, once for all meshes that share their vertices.
func (d *decoder) repairFrames() error {
	sharers := map[[2]ref][]*scenes.Mesh{}
	for _, pending := range d.pendingMeshes {
		mesh, source := pending.mesh, pending.source
		if anyZero(&d.attributes.hasZero, source.tangents, mesh.Tangents) {
			d.scene.Warnf("tangents that are zero or not finite are derived from texture coordinates")
			mesh.Tangents = nil
		}
		if key := [2]ref{source.positions, source.normals}; anyZero(&d.attributes.hasZero, source.normals, mesh.Normals) {
			d.scene.Warnf("normals that are zero or not finite are rebuilt from their triangles")
			size := 4 * len(mesh.Indices)
			if sharers[key] = append(sharers[key], mesh); len(sharers[key]) == 1 {
				size += vec3Bytes * len(mesh.Normals)
			}
			if err := d.spendOnCopy(size); err != nil {
				return err
			}
		}
	}
	for _, meshes := range sharers {
		whole := scenes.Mesh{Positions: meshes[0].Positions, Normals: meshes[0].Normals}
		for _, mesh := range meshes {
			whole.Indices = append(whole.Indices, mesh.Indices[:3*mesh.TriangleCount()]...)
		}
		plainmesh.RepairNormals(&whole)
		for _, mesh := range meshes {
			mesh.Normals = whole.Normals
		}
	}
	return nil
}
