package builtin

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/scalar"
	"driftview/scenes"
)

type vec = mgl32.Vec3

var up = vec{0, 1, 0}

// set is a scene under construction, or a part that is stamped into one many times.
type set struct {
	instances []scenes.Instance
	lights    []scenes.Light
	dabs      []dab
}

func (s *set) place(mesh *scenes.Mesh, material *scenes.Material, transform mgl32.Mat4) {
	s.instances = append(s.instances, scenes.Instance{Mesh: mesh, Material: material, Transform: transform})
}

// stamp adds a copy of part that shares its meshes. Ranges and dabs keep their size,
// and dabs their facing.
func (s *set) stamp(part *set, transform mgl32.Mat4) {
	for _, instance := range part.instances {
		s.place(instance.Mesh, instance.Material, transform.Mul4(instance.Transform))
	}
	for _, light := range part.lights {
		s.lights = append(s.lights, light.Transformed(transform))
	}
	s.dabs = slices.Grow(s.dabs, len(part.dabs))
	for _, d := range part.dabs {
		d.position = mgl32.TransformCoordinate(d.position, transform)
		s.dabs = append(s.dabs, d)
	}
}

// scene puts instances of one mesh and material next to each other, where they take one draw.
func (s *set) scene() *scenes.Scene {
	type kind struct {
		mesh     *scenes.Mesh
		material *scenes.Material
	}
	var batches [][]scenes.Instance
	batchOf := map[kind]int{}
	for _, instance := range s.instances {
		k := kind{instance.Mesh, instance.Material}
		if _, seen := batchOf[k]; !seen {
			batchOf[k] = len(batches)
			batches = append(batches, nil)
		}
		batches[batchOf[k]] = append(batches[batchOf[k]], instance)
	}
	scene := &scenes.Scene{Instances: slices.Concat(batches...), Lights: s.lights}
	if len(s.dabs) > 0 {
		scene.Splats = []scenes.SplatObject{{Cloud: cloudOf(s.dabs), Transform: inPlace}}
	}
	return scene
}

func camera(name string, position, target vec, degrees float32) scenes.Camera {
	lens := scenes.Camera{Name: name, Position: position, YFov: mgl32.DegToRad(degrees), Near: 0.5}
	return lens.Aimed(target.Sub(position), up)
}

var (
	inPlace  = mgl32.Ident4()
	mirrored = mgl32.Scale3D(-1, 1, 1)
)

func at(x, y, z float32) mgl32.Mat4 { return mgl32.Translate3D(x, y, z) }

func sized(position vec, size float32) mgl32.Mat4 {
	return at(position.Elem()).Mul4(mgl32.Scale3D(size, size, size))
}

// turned is a rotation about the vertical, in whole turns.
func turned(turns float32) mgl32.Mat4 { return mgl32.HomogRotate3DY(2 * math.Pi * turns) }

func sin(x float32) float32       { return float32(math.Sin(float64(x))) }
func cos(x float32) float32       { return float32(math.Cos(float64(x))) }
func exp(x float32) float32       { return float32(math.Exp(float64(x))) }
func fract(x float32) float32     { return x - float32(math.Floor(float64(x))) }
func mix(a, b vec, t float32) vec { return a.Add(b.Sub(a).Mul(t)) }

// dice is seeded chance.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (d dice) between(low, high float32) float32 { return scalar.Lerp(low, high, d.Float32()) }

// inBall is uniform within the unit sphere.
func (d dice) inBall() vec {
	for {
		if v := (vec{d.between(-1, 1), d.between(-1, 1), d.between(-1, 1)}); v.LenSqr() <= 1 {
			return v
		}
	}
}
