package gltf

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// rigging is the decoder's state for animation. The rig holds only the nodes
// that something in the scene depends on.
type rigging struct {
	rig      *scenes.Rig
	rigNodes map[integer]int
	// moves tells, for each of the rig's nodes, whether it or an ancestor is moved by a clip.
	moves   []bool
	parents []ref

	clips []integer
	// moved and morphed hold the nodes whose transforms and weights the clips drive.
	moved, morphed map[integer]bool
	numbers        memo[numberSource, sharedNumbers]
	targetCounts   memo[integer, int]

	deformations        memo[deformationSource, *scenes.Mesh]
	pendingDeformations []pendingDeformation
	skins               memo[integer, []scenes.Joint]
	stillMorphers       memo[stillMorph, ref]
	targets             memo[*primitiveJSON, []scenes.MorphTarget]
	influenceSources    memo[*primitiveJSON, influenceSource]
	influences          memo[influenceSource, []scenes.Influence]
}

// findParents serves joints outside the scene too. The walk has the last word on those within it.
func (d *decoder) findParents() {
	d.parents = make([]ref, len(d.doc.Nodes))
	for parent := range d.doc.Nodes {
		for _, child := range d.doc.Nodes[parent].Children {
			if int(child) < len(d.parents) {
				d.parents[child] = ref{integer(parent), true}
			}
		}
	}
}

// mount is nil for a frame that stands still.
func (d *decoder) mount(at frame, inner mgl32.Mat4) *scenes.Mount {
	if !at.moves {
		return nil
	}
	return &scenes.Mount{Rig: d.rig, Node: d.rigNode(at.node.index), Outer: mgl32.Ident4(), Inner: inner}
}

// rigNode adds a node and its ancestors, among which there must be no cycle, to the rig.
func (d *decoder) rigNode(index integer) int {
	if known, ok := d.rigNodes[index]; ok {
		return known
	}
	source := &d.doc.Nodes[index]
	node, moves := source.rest(), d.moved[index]
	if moves && node.Matrix != nil { // which the specification forbids, and old exporters write
		node = decompose(*node.Matrix)
	}
	node.Parent = -1
	if parent := d.parents[index]; parent.set {
		node.Parent = d.rigNode(parent.index)
		moves = moves || d.moves[node.Parent]
	}
	d.rigNodes[index] = len(d.rig.Nodes)
	d.rig.Nodes, d.moves = append(d.rig.Nodes, node), append(d.moves, moves)
	return d.rigNodes[index]
}

func decompose(m mgl32.Mat4) scenes.Node {
	node := scenes.Node{Translation: m.Col(3).Vec3()}
	node.Scale[0], node.Scale[1], node.Scale[2] = mgl32.Extract3DScale(m)
	if m.Det() < 0 {
		node.Scale[0] = -node.Scale[0]
	}
	rotation := mgl32.Mat4ToQuat(m.Mul4(mgl32.Scale3D(1/node.Scale[0], 1/node.Scale[1], 1/node.Scale[2])))
	if xyzw := rotation.V.Vec4(rotation.W); finite(xyzw) {
		node.Rotation = xyzw
	}
	return node
}

func (d *decoder) targetCount(mesh integer) int {
	count, _ := d.targetCounts.get(mesh, func(integer) (most int, _ error) {
		for _, primitive := range d.doc.Meshes[mesh].Primitives {
			most = max(most, len(primitive.Targets))
		}
		return most, nil
	})
	return count
}

// restWeights has a weight for each morph target of the node's mesh.
func (d *decoder) restWeights(node *nodeJSON) []float32 {
	weights := make([]float32, d.targetCount(node.Mesh.index))
	copy(weights, d.doc.Meshes[node.Mesh.index].Weights)
	copy(weights, node.Weights)
	return weights
}

// checkJoint checks what the walk would have, since a joint may lie outside the scene.
func (d *decoder) checkJoint(index integer) error {
	if int(index) >= len(d.doc.Nodes) {
		return missing("node", index, len(d.doc.Nodes))
	}
	for at, depth := (ref{index, true}), 0; at.set && d.visits[at.index] == unvisited; at, depth = d.parents[at.index], depth+1 {
		if _, checked := d.rigNodes[at.index]; checked {
			break
		}
		if depth == maxDepth {
			return fmt.Errorf("the ancestors of node %d form a cycle, or are nested more than %d deep", index, maxDepth)
		}
	}
	return nil
}

func (d *decoder) finishRig() error {
	for _, pending := range d.pendingDeformations {
		if err := d.reserveDeformation(pending); err != nil {
			return fmt.Errorf("node %d: %w", pending.node, err)
		}
	}
	var still []*scenes.Deformation
	for _, pending := range d.pendingDeformations {
		moves, err := d.fillDeformation(pending)
		if err != nil {
			return fmt.Errorf("node %d: %w", pending.node, err)
		}
		if !moves {
			still = append(still, pending.mesh.Deformation)
		}
	}
	for _, clip := range d.clips {
		if err := d.reserveClip(&d.doc.Animations[clip]); err != nil {
			return fmt.Errorf("animation %d: %w", clip, err)
		}
	}
	for _, clip := range d.clips {
		channels, err := follow(d.doc.Animations, "animation", clip, d.readClip)
		if err != nil {
			return err
		}
		d.rig.Channels = append(d.rig.Channels, channels...)
	}
	d.scene = d.scene.Posed(0)
	err := checkPose(d.scene)
	d.settle(still)
	return err
}

// settle makes plain meshes of those that were posed once and for all.
func (d *decoder) settle(still []*scenes.Deformation) {
	isStill := map[*scenes.Deformation]bool{}
	for _, deformation := range still {
		isStill[deformation] = true
	}
	for _, instance := range d.scene.Instances {
		if isStill[instance.Mesh.Deformation] {
			instance.Mesh.Deformation = nil
		}
	}
}

// checkPose catches numbers that are finite alone, but not when they are multiplied.
func checkPose(scene *scenes.Scene) error {
	notFinite := func(kind, name string) error {
		return fmt.Errorf("the %s %.40q is not finite once it is posed", kind, name)
	}
	checked := map[*scenes.Mesh]bool{}
	for _, instance := range scene.Instances {
		mesh := instance.Mesh
		if !finite(instance.Transform) || len(mesh.Indices) > 0 && !finite(instance.Bounds().Size()) {
			return notFinite("mesh of", instance.Name)
		}
		// Bounds leave out a NaN.
		if mesh.Deformation != nil && !checked[mesh] {
			if checked[mesh] = true; slices.ContainsFunc(mesh.Positions, func(position mgl32.Vec3) bool { return !finite(position) }) {
				return notFinite("mesh of", instance.Name)
			}
		}
	}
	for _, camera := range scene.Cameras {
		if !finite(camera.Position) || !finite(camera.Forward) || !finite(camera.Up) {
			return notFinite("camera", camera.Name)
		}
	}
	for _, light := range scene.Lights {
		if !finite(light.Position) || !finite(light.Direction.Normalize()) {
			return notFinite("light", light.Name)
		}
	}
	return nil
}
