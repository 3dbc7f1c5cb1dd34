package showroom

import (
	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
	"driftview/scenes/shapes"
)

// Spheres returns the usual probes of an environment: a mirror ball, a satin one and a matte grey one.
func Spheres() []scenes.Instance {
	ball := shapes.Sphere(96)
	var probes []scenes.Instance
	for i, finish := range []struct{ grey, metallic, roughness float32 }{{1, 1, 0}, {0.9, 1, 0.35}, {0.18, 0, 1}} {
		material := scenes.NewMaterial()
		material.BaseColor = mgl32.Vec4{finish.grey, finish.grey, finish.grey, 1}
		material.Metallic, material.Roughness = finish.metallic, finish.roughness
		probes = append(probes, scenes.Instance{Mesh: ball, Material: material, Transform: mgl32.Translate3D(1.1*float32(i-1), 0, 0)})
	}
	return probes
}
