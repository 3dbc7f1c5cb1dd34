package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

const (
	maxInstances = 1 << 22
	maxSplats    = 1 << 31
)

// countMesh holds a node's mesh against the limits. Nothing is placed until all are counted.
func (d *decoder) countMesh(node *nodeJSON, at frame) error {
	parts, err := d.parts.get(node.Mesh.index, d.meshParts)
	if err != nil {
		return err
	}
	clouds, err := d.clouds.get(node.Mesh.index, d.meshClouds)
	if err != nil || len(parts)+len(clouds) == 0 {
		return err
	}
	copies := 1
	for _, name := range []string{"TRANSLATION", "ROTATION", "SCALE"} {
		length, err := d.length(node.Extensions.Instancing.Attributes[name])
		if err != nil {
			return fmt.Errorf("instancing: %w", err)
		}
		copies = max(copies, length)
	}
	if d.instanceCount += (len(parts) + len(clouds)) * copies; d.instanceCount > maxInstances {
		return fmt.Errorf("the scene has more than %d mesh instances", maxInstances)
	}
	for _, object := range clouds {
		if d.splatCount += object.Cloud.Count * copies; d.splatCount > maxSplats {
			return fmt.Errorf("the scene has more than %d splats, counting each instance", maxSplats)
		}
	}
	d.pendingNodes = append(d.pendingNodes, at)
	return d.reservePose(at.node.index, len(parts))
}

func (d *decoder) placeMeshes() error {
	d.scene.Instances = slices.Grow(d.scene.Instances, d.instanceCount)
	for _, at := range d.pendingNodes {
		if err := d.placeMesh(&d.doc.Nodes[at.node.index], at); err != nil {
			return fmt.Errorf("node %d: %w", at.node.index, err)
		}
	}
	return nil
}

func (d *decoder) placeMesh(node *nodeJSON, at frame) error {
	placements, err := d.placements(node, at.world)
	if err != nil {
		return err
	}
	morpher := d.morpher(at.node.index)
	for _, part := range d.parts[node.Mesh.index] {
		instance, carrier := part.Instance, at
		instance.Name, instance.Mesh = cmp.Or(node.Name, part.Name), d.deformed(part, at.node.index, morpher)
		if part.skinnedBy(node) { // its joints place it, and its node does not (§3.7.3.2)
			carrier = frame{world: mgl32.Ident4()}
		}
		for _, placement := range placements {
			instance.Transform, instance.Mount = carrier.world.Mul4(placement), d.mount(carrier, placement)
			d.scene.Instances = append(d.scene.Instances, instance)
		}
	}
	for _, part := range d.clouds[node.Mesh.index] {
		object := part.SplatObject
		if object.Name = cmp.Or(node.Name, object.Name); at.moves {
			d.scene.Warnf("splats do not follow the animation of their nodes")
		}
		for _, placement := range placements {
			object.Transform = at.world.Mul4(placement)
			d.scene.Splats = append(d.scene.Splats, object)
		}
	}
	return nil
}

// placements lists where a node's mesh is drawn, relative to the node: there, or at each
// of its EXT_mesh_gpu_instancing transforms.
func (d *decoder) placements(node *nodeJSON, world mgl32.Mat4) ([]mgl32.Mat4, error) {
	attributes := node.Extensions.Instancing.Attributes
	translations, translationErr := instanceAttribute[mgl32.Vec3](d, attributes["TRANSLATION"])
	rotations, rotationErr := instanceAttribute[mgl32.Vec4](d, attributes["ROTATION"])
	scales, scaleErr := instanceAttribute[mgl32.Vec3](d, attributes["SCALE"])
	if err := cmp.Or(translationErr, rotationErr, scaleErr); err != nil {
		return nil, fmt.Errorf("instancing: %w", err)
	}
	count := max(1, len(translations), len(rotations), len(scales))
	for _, length := range []int{len(translations), len(rotations), len(scales)} {
		if length != 0 && length != count {
			return nil, fmt.Errorf("instancing: one attribute has %d elements and another %d", length, count)
		}
	}
	placements := make([]mgl32.Mat4, 0, count)
	for i := range count {
		placement := (&scenes.Node{
			Translation: elementOr(translations, i, mgl32.Vec3{}), Rotation: elementOr(rotations, i, mgl32.Vec4{}), Scale: elementOr(scales, i, mgl32.Vec3{1, 1, 1}),
		}).Local()
		if !finite(world.Mul4(placement)) {
			return nil, fmt.Errorf("instancing: the transform of instance %d is not finite", i)
		}
		placements = append(placements, placement)
	}
	return placements, nil
}

func instanceAttribute[V vector](d *decoder, accessor ref) ([]V, error) {
	if !accessor.set {
		return nil, nil
	}
	return readVectors[V](d, accessor.index, 0)
}

func elementOr[T any](list []T, i int, fallback T) T {
	if len(list) == 0 {
		return fallback
	}
	return list[i]
}
