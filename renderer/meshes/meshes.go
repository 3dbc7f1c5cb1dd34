// Package meshes keeps a scene's triangles, materials and textures on the GPU,
// and draws those that a view may see.
//
// All meshes share one set of vertex and index buffers. A large mesh is cut into
// chunks of neighbouring triangles with their own bounds, so that a small view,
// such as a light's, skips most of it. A [Painter] culls on the CPU, or draws what
// a [Culler] has kept on the GPU. Instances are drawn in one order whatever is
// culled, so depth ties always break the same way.
package meshes

import (
	"slices"

	"golang.org/x/sync/errgroup"

	"driftview/internal/gpu"
	"driftview/scenes"
	"driftview/spirv"
)

// Layer is the surfaces that one pass draws.
type Layer uint8

// The layers, in the order of drawing. Where a blended material is fully opaque
// it is also in one of the others, so that it hides what is behind it in any order.
const (
	Opaque Layer = iota
	Masked
	// Layered has the materials with extensions, which a G-buffer has no room for.
	Layered
	// Glass has those of them that let light through.
	Glass
	Blended
)

func (l Layer) String() string {
	return [...]string{"opaque", "masked", "layered", "glass", "blended"}[l]
}

// Coverage is the shaders' constant of that name for the layer.
func (l Layer) Coverage() uint32 {
	switch l {
	case Opaque:
		return spirv.CoverageOpaque
	case Blended:
		return spirv.CoverageBlended
	default:
		return spirv.CoverageMasked
	}
}

// Set is a scene's mesh instances on the GPU.
type Set struct {
	scope    *gpu.Scope
	geometry geometry
	// instances is in the order of drawing, and layers holds the runs of it in each layer.
	instances []instance
	layers    [Blended + 1][]run
	// plan is nil until there is a Culler.
	plan *plan

	animator *scenes.Animator
	version  int

	bounds, receivers, casters scenes.Bounds
}

type instance struct {
	scenes.Instance
	index    int
	mesh     *mesh
	material *material
	// features holds the bits of the shaders' MeshFeatures that it needs.
	features uint32
	bounds   scenes.Bounds
	mirrored bool
	backdrop bool
}

// Upload copies the instances and all that they use to the device.
func Upload(scope *gpu.Scope, sources []scenes.Instance) (*Set, error) {
	sources = inDrawingOrder(sources)
	s := &Set{scope: scope, instances: make([]instance, len(sources)), animator: scenes.NewAnimator(&scenes.Scene{Instances: sources})}
	var materials map[*scenes.Material]*material
	var group errgroup.Group
	group.Go(func() error { return s.geometry.upload(scope, sources) })
	group.Go(func() (err error) {
		materials, err = uploadMaterials(scope, sources)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	backdrops := scenes.Backdrops(sources)
	for i, source := range sources {
		in := &s.instances[i]
		*in = instance{
			Instance: source, index: i, mesh: s.geometry.meshes[source.Mesh], material: materials[source.Material],
			bounds: source.Bounds(), mirrored: isMirrored(source), backdrop: backdrops[i],
		}
		in.features = in.material.flags | in.mesh.features
		if in.features&(1<<spirv.NormalMap|1<<spirv.CoatNormalMap) == 0 {
			in.features &^= spirv.MeshTangents
		}
	}
	s.findRuns()
	s.measure()
	return s, nil
}

// isMirrored takes the determinant in double precision, which no scale underflows.
func isMirrored(source scenes.Instance) bool {
	var determinant float64
	for i := range 3 {
		at := func(row, column int) float64 { return float64(source.Transform.At(row, column%3)) }
		determinant += at(0, i) * (at(1, i+1)*at(2, i+2) - at(1, i+2)*at(2, i+1))
	}
	return determinant < 0
}

// Has reports whether there is anything in the layer.
func (s *Set) Has(layer Layer) bool { return len(s.layers[layer]) > 0 }

// HasExtensions reports whether a material in the layer needs frame/layered.frag.
func (s *Set) HasExtensions(layer Layer) bool {
	return slices.ContainsFunc(s.layers[layer], func(r run) bool { return r.first().material.layered })
}

// Transmits reports whether any surface is glass, blended or not.
func (s *Set) Transmits() bool { return s.uses(spirv.MeshGlass) }

// HasSheen reports whether any surface has a sheen.
func (s *Set) HasSheen() bool { return s.uses(spirv.MeshSheen) }

func (s *Set) uses(feature uint32) bool {
	return slices.ContainsFunc(s.instances, func(in instance) bool { return in.features&feature != 0 })
}

// Size counts the instances, and the vertices that drawing them all takes.
func (s *Set) Size() (instances, corners int) {
	for i := range s.instances {
		corners += len(s.instances[i].Mesh.Indices)
	}
	return len(s.instances), corners
}
