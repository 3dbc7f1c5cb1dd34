package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"driftview/assets/internal/plainmesh"
	"driftview/scenes"
)

// Primitive modes (§5.24.4).
const (
	modePoints = iota
	modeLines
	modeLineLoop
	modeLineStrip
	modeTriangles
	modeStrip
	modeFan
)

var topologies = [...]scenes.Topology{
	modePoints: scenes.Points,
	modeLines:  scenes.Lines, modeLineLoop: scenes.Lines, modeLineStrip: scenes.Lines,
	modeTriangles: scenes.Triangles, modeStrip: scenes.Triangles, modeFan: scenes.Triangles,
}

// A part is a primitive as an instance that is not yet placed.
type part struct {
	scenes.Instance
	primitive *primitiveJSON
}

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

// meshParts lists the primitives that can be drawn.
func (d *decoder) meshParts(index integer) ([]part, error) {
	return follow(d.doc.Meshes, "mesh", index, func(source *meshJSON) ([]part, error) {
		var parts []part
		for i := range source.Primitives {
			instance, err := d.instance(&source.Primitives[i], index)
			if err != nil {
				return nil, err
			}
			if instance.Mesh != nil {
				instance.Name = source.Name
				parts = append(parts, part{instance, &source.Primitives[i]})
			}
		}
		return parts, nil
	})
}

// instance has no mesh for a primitive that is skipped.
func (d *decoder) instance(primitive *primitiveJSON, owner integer) (scenes.Instance, error) {
	mode := orDefault(primitive.Mode, modeTriangles)
	switch {
	case primitive.Extensions.Splats != nil:
		return scenes.Instance{}, nil
	case mode > modeFan:
		return scenes.Instance{}, fmt.Errorf("primitive mode %d is unknown", mode)
	case !primitive.Attributes["POSITION"].set:
		d.scene.Warnf("primitives without positions are skipped")
		return scenes.Instance{}, nil
	case primitive.Extensions.Draco != nil:
		if err := d.redirectToDraco(primitive, owner); err != nil {
			return scenes.Instance{}, err
		}
		if mode != modePoints {
			mode = modeTriangles // whatever they were before they were compressed
		}
	}
	source := meshSource{
		positions: primitive.Attributes["POSITION"],
		normals:   primitive.Attributes["NORMAL"],
		colors:    primitive.Attributes["COLOR_0"],
		indices:   primitive.Indices,
		mode:      mode,
	}
	if source.normals.set { // without normals, tangents are to be ignored (§3.7.2.1)
		source.tangents = primitive.Attributes["TANGENT"]
	}
	material, err := d.materials.get(materialUse{d.materialOf(primitive), mode < modeTriangles && !source.normals.set}, d.buildMaterial)
	if err != nil {
		return scenes.Instance{}, err
	}
	for slot, set := range material.uvSets {
		source.uvs[slot] = primitive.Attributes[setName("TEXCOORD", int(set))]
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

func (d *decoder) materialOf(primitive *primitiveJSON) ref {
	for _, mapping := range primitive.Extensions.Variants.Mappings {
		if slices.Contains(mapping.Variants, integer(d.variant)) {
			return mapping.Material
		}
	}
	return primitive.Material
}

func (d *decoder) fillMeshes() error {
	if err := d.decodeDracos(); err != nil {
		return err
	}
	if len(d.pendingDracos) > 0 { // which may have more vertices than they declared
		if err := d.reserveMeshes(); err != nil {
			return err
		}
	}
	for _, pending := range d.pendingMeshes {
		if err := d.fillMesh(pending.mesh, pending.source); err != nil {
			return fmt.Errorf("mesh %d: %w", pending.owner, err)
		}
	}
	return d.repairFrames()
}

func isList(mode integer) bool {
	return mode == modeTriangles || mode == modeLines || mode == modePoints
}

func (d *decoder) fillMesh(mesh *scenes.Mesh, source meshSource) error {
	if err := d.readAttributes(mesh, source); err != nil {
		return err
	}
	count := len(mesh.Positions)
	list, err := d.indexLists.get(source.cornerSource(), func(cornerSource) (indexList, error) { return d.readIndexList(source, count) })
	if err == nil && list.vertexCount > count {
		_, err = d.corners(source.indices, count) // which names the index
	}
	mesh.Topology, mesh.Indices = topologies[source.mode], list.indices
	return err
}

// A cornerSource is all that decides a mesh's indices. Meshes with equal ones share them.
type cornerSource struct {
	accessor ref
	indexed  bool
	mode     integer
}

func (s meshSource) cornerSource() cornerSource {
	return cornerSource{cmp.Or(s.indices, s.positions), s.indices.set, s.mode}
}

// An indexList needs at least vertexCount vertices.
type indexList struct {
	indices     []uint32
	vertexCount int
}

func (d *decoder) readIndexList(source meshSource, vertexCount int) (indexList, error) {
	corners, err := d.corners(source.indices, vertexCount)
	if len(corners) == 0 {
		return indexList{}, err
	}
	needed := int(slices.Max(corners)) + 1
	if !isList(source.mode) {
		return indexList{unroll(corners, source.mode), needed}, nil
	}
	spare := len(corners) % topologies[source.mode].Corners()
	if spare > 0 {
		d.scene.Warnf("vertices left over after the last whole triangle or line are skipped")
	}
	return indexList{corners[:len(corners)-spare], needed}, nil
}

// corners lists a primitive's vertices in drawing order.
func (d *decoder) corners(indices ref, vertexCount int) ([]uint32, error) {
	if indices.set {
		return follow(d.doc.Accessors, "accessor", indices.index, func(source *accessorJSON) ([]uint32, error) {
			return d.readIndices(source, vertexCount)
		})
	}
	return plainmesh.InOrder(vertexCount), nil
}

// unroll turns a strip, fan or loop into a list of the same winding (§3.7.2.1).
func unroll(corners []uint32, mode integer) []uint32 {
	size := topologies[mode].Corners()
	if mode == modeLineLoop && len(corners) > 2 {
		corners = append(corners, corners[0])
	}
	list := make([]uint32, 0, size*len(corners))
	for i := range len(corners) - size + 1 {
		switch mode {
		case modeStrip:
			list = append(list, corners[i], corners[i+1+i%2], corners[i+2-i%2])
		case modeFan:
			list = append(list, corners[i+1], corners[i+2], corners[0])
		default:
			list = append(list, corners[i], corners[i+1])
		}
	}
	return list
}
