package scenes

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Deformation makes a mesh's vertices from its rest shape: first the morph targets
// are added, and then the skin takes the result into the rig's coordinates.
type Deformation struct {
	Rig *Rig
	// Positions, Normals and Tangents are the rest shape. Each is nil if the mesh's is.
	Positions, Normals []mgl32.Vec3
	Tangents           []mgl32.Vec4
	// Targets are weighed by the Weights of the rig's node Node.
	Targets []MorphTarget
	Node    int
	// Joints is the skin, if there is one. Influences then has a run of equal
	// length for each vertex, whose weights add up to 1.
	Joints     []Joint
	Influences []Influence
}

// MorphTarget is offsets from the rest shape. Each may be nil.
type MorphTarget struct{ Positions, Normals, Tangents []mgl32.Vec3 }

// Joint is a node that carries vertices.
type Joint struct {
	Node int
	// InverseBind takes the rest shape into the node's coordinates.
	InverseBind mgl32.Mat4
}

// Influence is how far a vertex follows one of the skin's joints.
type Influence struct {
	Joint  uint32
	Weight float32
}

// A deformer holds one mesh's shape at one time.
type deformer struct {
	*Deformation
	pose    *rigPose
	palette []mgl32.Mat4 // for each joint
	mesh    *Mesh
}

func newDeformer(source *Mesh, pose *rigPose) *deformer {
	d := &deformer{Deformation: source.Deformation, pose: pose, mesh: new(*source)}
	d.palette = make([]mgl32.Mat4, len(d.Joints))
	d.mesh.Positions, d.mesh.Normals, d.mesh.Tangents = slices.Clone(d.Positions), slices.Clone(d.Normals), slices.Clone(d.Tangents)
	return d
}

func (d *deformer) placeJoints() {
	for i := range d.Joints {
		d.palette[i] = d.pose.world[d.Joints[i].Node].Mul4(d.Joints[i].InverseBind)
	}
}

// deform makes a run of the vertices, and returns their bounds.
func (d *deformer) deform(first, end int) Bounds {
	positions, normals, tangents := run(d.mesh.Positions, first, end), run(d.mesh.Normals, first, end), run(d.mesh.Tangents, first, end)
	copy(positions, run(d.Positions, first, end))
	copy(normals, run(d.Normals, first, end))
	copy(tangents, run(d.Tangents, first, end))
	for i, target := range d.Targets {
		if weight := d.pose.nodes[d.Node].Weights[i]; weight != 0 {
			addOffsets(positions, run(target.Positions, first, end), weight)
			addOffsets(normals, run(target.Normals, first, end), weight)
			addOffsets(tangents, run(target.Tangents, first, end), weight)
		}
	}
	if len(d.Joints) > 0 {
		d.skin(first, end)
	}
	for i := range normals {
		normalize(&normals[i])
	}
	for i := range tangents {
		normalize((*mgl32.Vec3)(tangents[i][:3]))
	}
	return BoundsOf(positions)
}

// run is a part of an attribute that may be absent.
func run[V any](attribute []V, first, end int) []V {
	if attribute == nil {
		return nil
	}
	return attribute[first:end]
}

func addOffsets[V mgl32.Vec3 | mgl32.Vec4](values []V, offsets []mgl32.Vec3, weight float32) {
	for i := range min(len(values), len(offsets)) {
		for axis := range 3 {
			values[i][axis] += weight * offsets[i][axis]
		}
	}
}

func (d *deformer) skin(first, end int) {
	mesh, count := d.mesh, len(d.Influences)/len(d.Positions)
	for i := first; i < end; i++ {
		var x, y, z, origin point // the columns of the blended matrix
		for _, influence := range d.Influences[i*count:][:count] {
			if m, w := &d.palette[influence.Joint], influence.Weight; w != 0 {
				x, y = x.plus(point{m[0], m[1], m[2]}, w), y.plus(point{m[4], m[5], m[6]}, w)
				z, origin = z.plus(point{m[8], m[9], m[10]}, w), origin.plus(point{m[12], m[13], m[14]}, w)
			}
		}
		p := &mesh.Positions[i]
		origin.plus(x, p[0]).plus(y, p[1]).plus(z, p[2]).store(p)
		if mesh.Normals != nil {
			// The cofactors are the inverse transpose times the determinant.
			n, yz := &mesh.Normals[i], y.cross(z)
			sign := float32(math.Copysign(1, float64(x.x*yz.x+x.y*yz.y+x.z*yz.z)))
			point{}.plus(yz, sign*n[0]).plus(z.cross(x), sign*n[1]).plus(x.cross(y), sign*n[2]).store(n)
		}
		if mesh.Tangents != nil {
			t := (*mgl32.Vec3)(mesh.Tangents[i][:3])
			point{}.plus(x, t[0]).plus(y, t[1]).plus(z, t[2]).store(t)
		}
	}
}

// A point is a vector that the compiler keeps in registers, as it does no array.
type point struct{ x, y, z float32 }

func (p point) plus(q point, times float32) point {
	return point{p.x + q.x*times, p.y + q.y*times, p.z + q.z*times}
}

func (p point) cross(q point) point {
	return point{p.y*q.z - p.z*q.y, p.z*q.x - p.x*q.z, p.x*q.y - p.y*q.x}
}

func (p point) store(v *mgl32.Vec3) { v[0], v[1], v[2] = p.x, p.y, p.z }

// normalize makes v a unit vector: any one where it has no direction.
func normalize(v *mgl32.Vec3) {
	x, y, z := float64(v[0]), float64(v[1]), float64(v[2])
	if scale := 1 / math.Sqrt(x*x+y*y+z*z); scale > 0 && !math.IsInf(scale, 0) {
		point{float32(x * scale), float32(y * scale), float32(z * scale)}.store(v)
	} else {
		*v = mgl32.Vec3{0, 1, 0}
	}
}
