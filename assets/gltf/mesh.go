package gltf

import (
	"fmt"

	"driftview/scenes"
)

// Primitive modes (§5.24.4). Those below are points and lines.
const (
	modeTriangles = 4
	modeStrip     = 5
	modeFan       = 6
)

// A meshSource is the accessors of a primitive. Primitives with equal sources share a mesh.
type meshSource struct {
	positions, normals, tangents, colors, indices ref

	uvs  [2]ref
	mode integer
}

// A pendingMesh is in the scene but not yet decoded.
type pendingMesh struct {
	source meshSource
	mesh   *scenes.Mesh
	owner  integer // the first glTF mesh that uses it
}

// meshParts returns an instance, not yet placed, for each primitive that can be drawn.
func (d *decoder) meshParts(index integer) ([]scenes.Instance, error) {
	return follow(d.doc.Meshes, "mesh", index, func(source *meshJSON) ([]scenes.Instance, error) {
		var parts []scenes.Instance
		for i := range source.Primitives {
			part, err := d.part(&source.Primitives[i], index)
			if err != nil {
				return nil, err
			}
			if part.Mesh != nil {
				part.Name = source.Name
				parts = append(parts, part)
			}
		}
		return parts, nil
	})
}

// part returns an instance without a mesh for a primitive that is skipped.
func (d *decoder) part(primitive *primitiveJSON, owner integer) (scenes.Instance, error) {
	source := meshSource{
		positions: primitive.Attributes["POSITION"],
		normals:   primitive.Attributes["NORMAL"],
		colors:    primitive.Attributes["COLOR_0"],
		indices:   primitive.Indices,
		mode:      orDefault(primitive.Mode, modeTriangles),
	}
	switch {
	case primitive.Extensions.Splats != nil:
		return scenes.Instance{}, nil
	case source.mode > modeFan:
		return scenes.Instance{}, fmt.Errorf("primitive mode %d is unknown", source.mode)
	case source.mode < modeTriangles:
		d.scene.Warnf("points and lines are not drawn")
		return scenes.Instance{}, nil
	case !source.positions.set:
		d.scene.Warnf("primitives without positions are skipped")
		return scenes.Instance{}, nil
	case len(primitive.Targets) > 0:
		d.scene.Warnf("morph targets are not applied")
	}
	if source.normals.set { // without normals, tangents are to be ignored (§3.7.2.1)
		source.tangents = primitive.Attributes["TANGENT"]
	}
	material, err := d.materials.get(primitive.Material, d.buildMaterial)
	if err != nil {
		return scenes.Instance{}, err
	}
	for slot, set := range material.uvSets {
		source.uvs[slot] = primitive.Attributes[fmt.Sprintf("TEXCOORD_%d", set)]
		if !source.uvs[slot].set {
			d.scene.Warnf("textures on primitives that lack their UV set show as one colour")
		}
	}
	mesh, err := d.meshes.get(source, func(source meshSource) (*scenes.Mesh, error) {
		mesh := &scenes.Mesh{}
		d.pendingMeshes = append(d.pendingMeshes, pendingMesh{source, mesh, owner})
		return mesh, nil
	})
	return scenes.Instance{Mesh: mesh, Material: material.Material}, err
}

func (d *decoder) fillMeshes() error {
	for _, pending := range d.pendingMeshes {
		if err := d.fillMesh(pending.mesh, pending.source); err != nil {
			return fmt.Errorf("mesh %d: %w", pending.owner, err)
		}
	}
	return nil
}

func (d *decoder) fillMesh(mesh *scenes.Mesh, source meshSource) error {
	if err := d.readAttributes(mesh, source); err != nil {
		return err
	}
	corners, err := d.corners(source.indices, len(mesh.Positions))
	if err != nil {
		return err
	}
	if source.mode == modeTriangles && len(corners)%3 != 0 {
		d.scene.Warnf("vertices left over after the last whole triangle are skipped")
	}
	mesh.Indices = triangulate(corners, source.mode)
	d.repairNormals(mesh)
	d.repairTangents(mesh)
	return nil
}

// corners lists a primitive's vertices in drawing order.
func (d *decoder) corners(indices ref, vertexCount int) ([]uint32, error) {
	if indices.set {
		return follow(d.doc.Accessors, "accessor", indices.index, func(source *accessorJSON) ([]uint32, error) {
			return d.readIndices(source, vertexCount)
		})
	}
	corners := make([]uint32, vertexCount)
	for i := range corners {
		corners[i] = uint32(i)
	}
	return corners, nil
}

// triangulate turns corners into a triangle list of the same winding (§3.7.2.1).
func triangulate(corners []uint32, mode integer) []uint32 {
	if mode == modeTriangles {
		return corners[:len(corners)/3*3]
	}
	triangles := make([]uint32, 0, 3*len(corners))
	for i := range len(corners) - 2 {
		if mode == modeStrip {
			triangles = append(triangles, corners[i], corners[i+1+i%2], corners[i+2-i%2])
		} else {
			triangles = append(triangles, corners[i+1], corners[i+2], corners[0])
		}
	}
	return triangles
}
