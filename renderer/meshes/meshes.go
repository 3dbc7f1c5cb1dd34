// Package meshes keeps a scene's triangles, materials and textures on the GPU,
// and draws those that a frustum touches.
//
// All meshes share one set of vertex and index buffers. Each mesh is cut into
// chunks of neighbouring triangles with their own bounds, so that a small view,
// such as a light's, skips most of a large mesh. Instances are drawn in the
// scene's order whatever is culled, so depth ties always break the same way.
package meshes

import (
	"golang.org/x/sync/errgroup"

	"driftview/internal/gpu"
	"driftview/scenes"
	"driftview/spirv"
)

// Layer is the surfaces that one pass draws.
type Layer uint8

// The layers. Where a blended material is fully opaque it is drawn as Masked, so
// that it hides what is behind it in any order.
const (
	Opaque  Layer = spirv.CoverageOpaque
	Masked  Layer = spirv.CoverageMasked
	Blended Layer = spirv.CoverageBlended
)

func (l Layer) String() string { return [...]string{"opaque", "masked", "blended"}[l] }

// Set is a scene's mesh instances on the GPU.
type Set struct {
	geometry geometry
	// layers lists the instances in each layer.
	layers                     [Blended + 1][]*instance
	bounds, receivers, casters scenes.Bounds
}

type instance struct {
	scenes.Instance
	index    int
	mesh     *mesh
	material *material
	bounds   scenes.Bounds
	mirrored bool
	backdrop bool
}

// Upload copies the instances and all that they use to the device.
func Upload(scope *gpu.Scope, sources []scenes.Instance) (*Set, error) {
	s := &Set{}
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
	instances, backdrops := make([]instance, len(sources)), scenes.Backdrops(sources)
	for i, source := range sources {
		instances[i] = instance{
			Instance: source, index: i, mesh: s.geometry.meshes[source.Mesh], material: materials[source.Material],
			bounds: source.Bounds(), mirrored: isMirrored(source), backdrop: backdrops[i],
		}
		for _, layer := range layersOf(source.Material) {
			s.layers[layer] = append(s.layers[layer], &instances[i])
		}
	}
	s.measure(instances)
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

func layersOf(material *scenes.Material) []Layer {
	switch {
	case material.AlphaMode == scenes.AlphaOpaque:
		return []Layer{Opaque}
	case material.AlphaMode == scenes.AlphaMask:
		return []Layer{Masked}
	case material.BaseColor[3] >= opaqueAlpha:
		return []Layer{Masked, Blended}
	default:
		return []Layer{Blended}
	}
}

// Has reports whether there is anything in the layer.
func (s *Set) Has(layer Layer) bool { return len(s.layers[layer]) > 0 }
