package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

const (
	maxDepth     = 10_000
	maxInstances = 1 << 22
)

// A visit is how far the walk has got with a node.
type visit uint8

const (
	unvisited visit = iota
	entered
	finished
)

// Cameras and lights look along their node's −Z.
var (
	localForward = mgl32.Vec3{0, 0, -1}
	localUp      = mgl32.Vec3{0, 1, 0}
)

func (d *decoder) placeScene() error {
	d.visits = make([]visit, len(d.doc.Nodes))
	d.findParents()
	roots, err := d.roots()
	if err != nil {
		return err
	}
	if len(roots) == 0 {
		d.scene.Warnf("the scene has no nodes")
	}
	return d.walk(roots, frame{world: mgl32.Ident4()})
}

// roots lists the default scene's nodes or, without scenes, those that have no parent.
func (d *decoder) roots() ([]integer, error) {
	if count := len(d.doc.Scenes); count > 0 {
		if int(d.doc.Scene) >= count {
			return nil, missing("scene", d.doc.Scene, count)
		}
		return d.doc.Scenes[d.doc.Scene].Nodes, nil
	}
	var roots []integer
	for index := range integer(len(d.doc.Nodes)) {
		if !d.parents[index].set {
			roots = append(roots, index)
		}
	}
	if len(roots) == 0 && len(d.doc.Nodes) > 0 {
		return nil, errors.New("the nodes form a cycle")
	}
	return roots, nil
}

// A frame is a node as the walk finds it.
type frame struct {
	node  ref // not set above the roots
	world mgl32.Mat4
	depth int
	moves bool
}

func (d *decoder) walk(nodes []integer, parent frame) error {
	for _, index := range nodes {
		switch {
		case int(index) >= len(d.doc.Nodes):
			return missing("node", index, len(d.doc.Nodes))
		case parent.depth == maxDepth:
			return fmt.Errorf("nodes are nested more than %d deep", maxDepth)
		case d.visits[index] == entered:
			return fmt.Errorf("the nodes form a cycle: node %d is its own ancestor", index)
		case d.visits[index] == finished:
			d.scene.Warnf("a node that has several parents is drawn only under the first")
			continue
		}
		node := &d.doc.Nodes[index]
		d.parents[index] = parent.node
		at := frame{ref{index, true}, parent.world.Mul4(new(node.rest()).Local()), parent.depth + 1, parent.moves || d.moved[index]}
		if err := d.place(node, at); err != nil {
			return fmt.Errorf("node %d: %w", index, err)
		}
		d.visits[index] = entered
		if err := d.walk(node.Children, at); err != nil {
			return err
		}
		d.visits[index] = finished
	}
	return nil
}

// rest is the node's own transform.
func (n *nodeJSON) rest() scenes.Node {
	node := scenes.Node{Translation: n.Translation, Rotation: n.Rotation, Scale: orDefault(n.Scale, mgl32.Vec3{1, 1, 1})}
	// Some exporters write an identity matrix beside the real translation, rotation and scale.
	if n.Matrix != nil && *n.Matrix != mgl32.Ident4() {
		node.Matrix = n.Matrix
	}
	return node
}

// place adds a node's own light, camera and mesh to the scene.
func (d *decoder) place(node *nodeJSON, at frame) error {
	world := at.world
	if !finite(world) || !world.Row(3).ApproxEqualThreshold(mgl32.Vec4{0, 0, 0, 1}, 1e-2) {
		return errors.New("its transform is not finite and affine")
	}
	if source := node.Extensions.Punctual.Light; source.set {
		light, err := follow(d.doc.Extensions.Punctual.Lights, "light", source.index, convertLight)
		if err != nil {
			return err
		}
		light = light.Transformed(world)
		light.Name, light.Mount = cmp.Or(light.Name, node.Name), d.mount(at, mgl32.Ident4())
		d.scene.Lights = append(d.scene.Lights, light)
	}
	if node.Camera.set {
		camera, err := follow(d.doc.Cameras, "camera", node.Camera.index, convertCamera)
		if err != nil {
			return err
		}
		camera = camera.Transformed(world)
		camera.Name, camera.Mount = cmp.Or(camera.Name, node.Name), d.mount(at, mgl32.Ident4())
		d.scene.Cameras = append(d.scene.Cameras, camera)
	}
	if node.Mesh.set {
		return d.placeMesh(node, at)
	}
	return nil
}

func (d *decoder) placeMesh(node *nodeJSON, at frame) error {
	parts, err := d.parts.get(node.Mesh.index, d.meshParts)
	if err != nil {
		return err
	}
	clouds, err := d.clouds.get(node.Mesh.index, d.meshClouds)
	if err != nil || len(parts)+len(clouds) == 0 {
		return err
	}
	placements, err := d.placements(node, at.world)
	if err != nil {
		return err
	}
	if len(d.scene.Instances)+len(d.scene.Splats)+(len(parts)+len(clouds))*len(placements) > maxInstances {
		return fmt.Errorf("the scene has more than %d mesh instances", maxInstances)
	}
	for _, part := range parts {
		instance, carrier := part.Instance, at
		instance.Name, instance.Mesh = cmp.Or(node.Name, part.Name), d.deformed(part, at.node.index)
		if part.skinnedBy(node) { // its joints place it, and its node does not (§3.7.3.2)
			carrier = frame{world: mgl32.Ident4()}
		}
		for _, placement := range placements {
			instance.Transform, instance.Mount = carrier.world.Mul4(placement), d.mount(carrier, placement)
			d.scene.Instances = append(d.scene.Instances, instance)
		}
	}
	for _, object := range clouds {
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
	var placements []mgl32.Mat4
	for i := range min(count, maxInstances+1) { // one too many is enough to be refused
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

func convertLight(source *lightJSON) (scenes.Light, error) {
	light := scenes.Light{
		Name:      source.Name,
		Direction: localForward,
		Color:     orDefault(source.Color, mgl32.Vec3{1, 1, 1}),
		Intensity: orDefault(source.Intensity, 1),
		Range:     max(source.Range, 0),
	}
	if min(light.Intensity, light.Color[0], light.Color[1], light.Color[2]) < 0 {
		return light, errors.New("its intensity or colour is negative")
	}
	switch source.Type {
	case "point":
		light.Kind = scenes.PointLight
	case "spot":
		light.Kind = scenes.SpotLight
		light.OuterCone = mgl32.Clamp(orDefault(source.Spot.OuterConeAngle, math.Pi/4), 0, math.Pi/2)
		light.InnerCone = mgl32.Clamp(source.Spot.InnerConeAngle, 0, light.OuterCone)
	case "directional":
		light.Kind, light.Range = scenes.DirectionalLight, 0
	default:
		return light, fmt.Errorf("type %.20q is not point, spot or directional", source.Type)
	}
	return light, nil
}

func convertCamera(source *cameraJSON) (scenes.Camera, error) {
	camera := scenes.Camera{Name: source.Name, Forward: localForward, Up: localUp, YFov: scenes.DefaultYFov}
	switch source.Type {
	case "perspective":
		lens := source.Perspective
		if lens.YFov <= 0 || lens.YFov >= math.Pi {
			return camera, fmt.Errorf("yfov is %g, not between 0 and π radians", lens.YFov)
		}
		camera.YFov = lens.YFov
		camera.Near, camera.Far = lens.ZNear, lens.ZFar
	case "orthographic":
		lens := source.Orthographic
		if lens.YMag == 0 {
			return camera, errors.New("ymag is zero or missing")
		}
		camera.OrthoHeight = 2 * mgl32.Abs(lens.YMag)
		camera.Near, camera.Far = lens.ZNear, lens.ZFar
	default:
		return camera, fmt.Errorf("type %.20q is not perspective or orthographic", source.Type)
	}
	if camera.Near < 0 || (camera.Far != 0 && camera.Far <= camera.Near) {
		return camera, fmt.Errorf("znear %g and zfar %g are not in order above zero", camera.Near, camera.Far)
	}
	return camera, nil
}
