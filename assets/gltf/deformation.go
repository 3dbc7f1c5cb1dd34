package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// A deformationSource is all that decides a deformed mesh's shape.
type deformationSource struct {
	primitive *primitiveJSON
	skin      ref
	morpher   ref // the node whose weights apply
}

// A pendingDeformation is in the scene, but its mesh is empty.
type pendingDeformation struct {
	deformationSource
	rest, mesh *scenes.Mesh
	node       integer // the first that uses it
}

func (p part) skinnedBy(node *nodeJSON) bool {
	return node.Skin.set && p.primitive.Attributes["JOINTS_0"].set
}

// A stillMorph is a mesh with a node's weights, as text.
type stillMorph struct {
	mesh    integer
	weights string
}

// morpher is the node whose weights shape a node's mesh, if they change it. Those
// that stand still with the same weights all give the first, and so share one shape.
func (d *decoder) morpher(index integer) ref {
	node := &d.doc.Nodes[index]
	if d.morphed[index] || d.targetCount(node.Mesh.index) == 0 {
		return ref{index, d.morphed[index]}
	}
	first, _ := d.stillMorphers.get(stillMorph{node.Mesh.index, fmt.Sprint(node.Weights)}, func(stillMorph) (ref, error) {
		return ref{index, slices.ContainsFunc(d.restWeights(node), func(weight float32) bool { return weight != 0 })}, nil
	})
	return first
}

// deformed returns the mesh that a part has at a node: the part's own, unless it is skinned or morphed.
func (d *decoder) deformed(p part, index integer, morpher ref) *scenes.Mesh {
	node, source := &d.doc.Nodes[index], deformationSource{primitive: p.primitive}
	if p.skinnedBy(node) {
		source.skin = node.Skin
	}
	if len(p.primitive.Targets) > 0 && morpher.set {
		source.morpher = morpher
	}
	if !source.skin.set && !source.morpher.set {
		return p.Mesh
	}
	mesh, _ := d.deformations.get(source, func(deformationSource) (*scenes.Mesh, error) {
		pending := pendingDeformation{source, p.Mesh, &scenes.Mesh{}, index}
		d.pendingDeformations = append(d.pendingDeformations, pending)
		return pending.mesh, nil
	})
	return mesh
}

// fillDeformation also tells whether the clips that play can change the shape.
func (d *decoder) fillDeformation(p pendingDeformation) (moves bool, err error) {
	rest, count := p.rest, len(p.rest.Positions)
	deformation := &scenes.Deformation{Rig: d.rig, Positions: rest.Positions, Normals: rest.Normals, Tangents: rest.Tangents}
	*p.mesh = *rest
	p.mesh.Deformation = deformation
	if p.morpher.set {
		deformation.Node, moves = d.rigNode(p.morpher.index), d.morphed[p.morpher.index]
		if node := &d.rig.Nodes[deformation.Node]; node.Weights == nil {
			node.Weights = d.restWeights(&d.doc.Nodes[p.morpher.index])
		}
		read := func(primitive *primitiveJSON) ([]scenes.MorphTarget, error) {
			return d.readTargets(primitive.Targets, count)
		}
		if deformation.Targets, err = d.targets.get(p.primitive, read); err != nil {
			return false, err
		}
	}
	if p.skin.set {
		if deformation.Joints, err = d.skins.get(p.skin.index, d.readSkin); err != nil {
			return false, err
		}
		read := func(influenceSource) ([]scenes.Influence, error) {
			return d.readInfluences(p.primitive.Attributes, count, len(deformation.Joints))
		}
		if deformation.Influences, err = d.influences.get(d.influenceSource(p), read); err != nil {
			return false, err
		}
		moves = moves || slices.ContainsFunc(deformation.Joints, func(joint scenes.Joint) bool { return d.moves[joint.Node] })
	}
	return moves, nil
}

func (d *decoder) readTargets(sources []map[string]ref, count int) ([]scenes.MorphTarget, error) {
	targets, cache := make([]scenes.MorphTarget, len(sources)), &d.attributes.offsets
	for i, source := range sources {
		if err := cmp.Or(
			attach(&targets[i].Positions, "POSITION", source["POSITION"], count, cache, d.readOffsets),
			attach(&targets[i].Normals, "NORMAL", source["NORMAL"], count, cache, d.readOffsets),
			attach(&targets[i].Tangents, "TANGENT", source["TANGENT"], count, cache, d.readOffsets),
		); err != nil {
			return nil, fmt.Errorf("morph target %d: %w", i, err)
		}
		if source["TEXCOORD_0"].set || source["COLOR_0"].set {
			d.scene.Warnf("morph targets do not change colours or texture coordinates")
		}
	}
	return targets, nil
}

func (d *decoder) readOffsets(index integer) ([]mgl32.Vec3, error) {
	offsets, err := readVectors[mgl32.Vec3](d, index, 0)
	if replaceNonFinite(offsets, mgl32.Vec3{}) {
		d.scene.Warnf("morph offsets that are not finite are set to zero")
	}
	return offsets, err
}

func (d *decoder) readSkin(index integer) ([]scenes.Joint, error) {
	return follow(d.doc.Skins, "skin", index, func(source *skinJSON) (joints []scenes.Joint, err error) {
		if len(source.Joints) == 0 {
			return nil, errors.New("it has no joints")
		}
		for _, node := range source.Joints {
			if err := d.checkJoint(node); err != nil {
				return nil, err
			}
			joints = append(joints, scenes.Joint{Node: d.rigNode(node), InverseBind: mgl32.Ident4()})
		}
		if !source.InverseBindMatrices.set {
			return joints, nil
		}
		matrices := d.sharedNumbers(source.InverseBindMatrices.index, "MAT4")
		if matrices.err != nil {
			return nil, matrices.err
		}
		numbers := matrices.values
		if len(numbers) < 16*len(joints) {
			return nil, fmt.Errorf("it has %d joints, but %d inverse bind matrices", len(joints), len(numbers)/16)
		}
		for i := range joints {
			joints[i].InverseBind = mgl32.Mat4(numbers[16*i:])
		}
		return joints, nil
	})
}

// An influenceSource is all that decides a mesh's influences. Meshes with equal ones share them.
type influenceSource struct {
	accessors                     string
	sets, vertexCount, jointCount int
}

// influenceSource is for a deformation whose skin exists.
func (d *decoder) influenceSource(p pendingDeformation) influenceSource {
	source, _ := d.influenceSources.get(p.primitive, func(primitive *primitiveJSON) (influenceSource, error) {
		var accessors []ref
		sets := influenceSets(primitive.Attributes)
		for set := range sets {
			accessors = append(accessors, primitive.Attributes[setName("JOINTS", set)], primitive.Attributes[setName("WEIGHTS", set)])
		}
		return influenceSource{accessors: fmt.Sprint(accessors), sets: sets, vertexCount: len(p.rest.Positions)}, nil
	})
	source.jointCount = len(d.doc.Skins[p.skin.index].Joints)
	return source
}

func influenceSets(attributes map[string]ref) (sets int) {
	for attributes[setName("JOINTS", sets)].set {
		sets++
	}
	return sets
}

func setName(prefix string, set int) string { return prefix + "_" + strconv.Itoa(set) }

// readInfluences reads every set of four joints and weights.
func (d *decoder) readInfluences(attributes map[string]ref, count, jointCount int) ([]scenes.Influence, error) {
	sets := influenceSets(attributes)
	influences := make([]scenes.Influence, 4*sets*count)
	for set := range sets {
		joints, jointsErr := d.quads(attributes, setName("JOINTS", set), count)
		weights, weightsErr := d.quads(attributes, setName("WEIGHTS", set), count)
		if err := cmp.Or(jointsErr, weightsErr); err != nil {
			return nil, err
		}
		for vertex := range count {
			var indices, shares [4]float32
			joints.floats(vertex, indices[:])
			weights.floats(vertex, shares[:])
			for i, share := range shares {
				if share > 0 && share*0 == 0 { // exporters leave any index beside a weight of zero
					if indices[i] < 0 || indices[i] >= float32(jointCount) || indices[i]*0 != 0 {
						return nil, fmt.Errorf("vertex %d has joint %g, but the skin has %d", vertex, indices[i], jointCount)
					}
					influences[4*(vertex*sets+set)+i] = scenes.Influence{Joint: uint32(indices[i]), Weight: share}
				}
			}
		}
	}
	for vertex := range slices.Chunk(influences, 4*sets) {
		d.normalizeWeights(vertex)
	}
	return influences, nil
}

func (d *decoder) quads(attributes map[string]ref, name string, count int) (array, error) {
	if !attributes[name].set {
		return array{}, fmt.Errorf("%s is missing", name)
	}
	a, err := follow(d.doc.Accessors, "accessor", attributes[name].index, d.array)
	switch {
	case err != nil:
		return a, fmt.Errorf("%s: %w", name, err)
	case a.width != 4 || a.count != count:
		return a, fmt.Errorf("%s must be a VEC4 for each of the %d positions", name, count)
	}
	return a, nil
}

func (d *decoder) normalizeWeights(influences []scenes.Influence) {
	var sum float32
	for _, influence := range influences {
		sum += influence.Weight
	}
	if sum == 0 {
		d.scene.Warnf("vertices without weights follow their skin's first joint")
		influences[0].Weight, sum = 1, 1
	}
	for i := range influences {
		influences[i].Weight /= sum
	}
}
