package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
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
	d.pendingNodes = make([]frame, 0, len(d.doc.Nodes))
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
			return errTooDeep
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
	node := scenes.Node{Translation: n.Translation.value, Rotation: n.Rotation.value, Scale: mgl32.Vec3{1, 1, 1}}
	if n.Scale != nil {
		node.Scale = n.Scale.value
	}
	// Some exporters write an identity matrix beside the real translation, rotation and scale.
	if n.Matrix != nil && n.Matrix.value != mgl32.Ident4() {
		node.Matrix = &n.Matrix.value
	}
	return node
}

// place adds a node's own light and camera to the scene, and counts its mesh.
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
		return d.countMesh(node, at)
	}
	return nil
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
