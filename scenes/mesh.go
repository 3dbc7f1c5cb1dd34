package scenes

import "github.com/go-gl/mathgl/mgl32"

// Topology says what a mesh's indices draw.
type Topology uint8

// The topologies. Each is a list: readers unroll strips, fans and loops.
const (
	Triangles Topology = iota
	Lines
	Points
)

// Corners is the number of indices in one triangle, line or point.
func (t Topology) Corners() int { return 3 - int(t) }

// Mesh is a list of triangles, counter-clockwise seen from the front, or of lines
// or points. Every attribute but Positions may be nil; one that is present has an
// entry for each position.
type Mesh struct {
	Topology  Topology
	Positions []mgl32.Vec3
	// Normals are unit vectors. Without them the mesh is shaded flat.
	Normals []mgl32.Vec3
	// Tangents hold the bitangent's sign in W. Without them a normal map uses
	// the frame of its texture coordinates.
	Tangents []mgl32.Vec4
	// UVs have their origin at the top left of the image.
	UVs [2][]mgl32.Vec2
	// Colors multiply the material's base colour.
	Colors  []mgl32.Vec4
	Indices []uint32
	// Bounds encloses Positions.
	Bounds Bounds
	// Deformation, if set, changes Positions, Normals, Tangents and Bounds over time.
	Deformation *Deformation
}

// TriangleCount is zero for lines and points.
func (m *Mesh) TriangleCount() int {
	if m.Topology != Triangles {
		return 0
	}
	return len(m.Indices) / 3
}

// Instance places a mesh in the scene. Instances may share meshes and materials.
type Instance struct {
	Name      string
	Mesh      *Mesh
	Material  *Material
	Transform mgl32.Mat4
	// Mount, if set, changes Transform over time.
	Mount *Mount
}

// Bounds encloses the placed mesh.
func (i Instance) Bounds() Bounds { return i.Mesh.Bounds.Transformed(i.Transform) }

// Backdrops tells, for each instance, whether it is a sky dome or the like: unlit,
// and far around all that is lit.
func Backdrops(instances []Instance) []bool {
	lit := EmptyBounds()
	for _, instance := range instances {
		if !instance.Material.Unlit {
			lit = lit.Union(instance.Bounds())
		}
	}
	backdrops := make([]bool, len(instances))
	for i, instance := range instances {
		if instance.Material.Unlit && !lit.Empty() {
			box := instance.Bounds()
			backdrops[i] = box.Union(lit) == box && box.Radius() > 1.5*lit.Radius()
		}
	}
	return backdrops
}
