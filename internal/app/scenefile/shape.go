package scenefile

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
	"driftview/scenes/shapes"
)

var segmentCount = interval{3, 512, "a whole number from 3 to 512"}

// geometry is what decides a shape's mesh, which equal shapes share.
type geometry struct {
	kind       string
	segments   int
	tubeRadius float32
}

func (g geometry) mesh() *scenes.Mesh {
	switch g.kind {
	case "plane":
		return shapes.Plane()
	case "sphere":
		return shapes.Sphere(g.segments)
	case "cylinder":
		return shapes.Cylinder(g.segments)
	case "cone":
		return shapes.Cone(g.segments)
	case "torus":
		return shapes.Torus(g.tubeRadius, g.segments)
	}
	return shapes.Box()
}

// facets is about the number of quads in the mesh.
func (g geometry) facets() int {
	if g.kind == "sphere" || g.kind == "torus" {
		return g.segments * g.segments / 2
	}
	return 3 * g.segments
}

type shapeReader struct {
	materials materials
	// meshes stay empty until the whole text has been checked.
	meshes map[geometry]*scenes.Mesh
}

func newShapeReader(library materials) shapeReader {
	return shapeReader{library, map[geometry]*scenes.Mesh{}}
}

func (r shapeReader) read(t *table) scenes.Instance {
	shape := geometry{kind: t.choice("type", "plane", "box", "sphere", "cylinder", "cone", "torus")}
	size := readSize(t, shape.kind)
	if shape.kind == "plane" || shape.kind == "box" {
		t.forbid("only round shapes have segments", "segments")
	} else {
		shape.segments = readSegments(t)
	}
	if shape.kind == "torus" {
		// The tube is round unless that would more than close the hole.
		shape.tubeRadius = min(0.25, size.Y()/2/min(size.X(), size.Z()))
		size[1] /= 2 * shape.tubeRadius
	}
	if r.meshes[shape] == nil {
		r.meshes[shape] = &scenes.Mesh{}
		t.node.doc.fault = cmp.Or(t.node.doc.fault, t.node.spend(facetCount, shape.facets()))
	}
	transform := readTransform(t).Mul4(mgl32.Scale3D(size.Elem()))
	if isOutOfReach(transform[:]) {
		t.failf("scale", "%w", errOutOfReach)
	}
	return scenes.Instance{
		Name:      t.text("name"),
		Mesh:      r.meshes[shape],
		Material:  r.materials.resolve(t.get("material")),
		Transform: transform,
	}
}

func (r shapeReader) makeMeshes() {
	for shape, mesh := range r.meshes {
		*mesh = *shape.mesh()
	}
}

// readSize returns the box that the shape fills.
func readSize(t *table, kind string) mgl32.Vec3 {
	n, size := t.get("size"), mgl32.Vec3{1, 1, 1}
	switch {
	case n == nil:
	case kind != "plane" || n.isNumber():
		size = n.factors(positive)
	case n.isList(2):
		size[0], size[2] = n.children[0].number(positive), n.children[1].number(positive)
	default:
		n.want("a number or [x, z], since a plane has no height")
	}
	if kind == "torus" && (n == nil || n.isNumber()) {
		size[1] /= 4
	}
	return size
}

func readSegments(t *table) int {
	if n := t.get("segments"); n != nil {
		return n.whole(segmentCount)
	}
	return 64
}
