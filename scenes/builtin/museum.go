package builtin

import (
	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
	"driftview/scenes/shapes"
)

// The room's back wall stands across X, behind the exhibits on Z = 0.
const (
	roomWidth, roomHeight, wallZ = 16, 6, -2.6
	pedestalHeight, pedestalX    = 0.85, 2.35
	// coveLights run along the foot of the wall.
	coveLights = 1000
)

// museum is a room at night, with each kind of splat among meshes, glass and lights.
func museum() *scenes.Scene {
	s, pale := &set{}, plain(vec{0.7, 0.68, 0.64}, 0.6)
	s.place(masonry(slab(roomWidth, -0.1, 0, wallZ, 8)), plain(vec{0.1, 0.095, 0.1}, 0.35), inPlace)
	s.place(masonry(slab(roomWidth, 0, roomHeight, wallZ-0.2, wallZ)), plain(vec{0.6, 0.58, 0.56}, 0.9), inPlace)
	pedestal := masonry(plinth(1.2, 0, pedestalHeight))
	s.place(pedestal, pale, at(-pedestalX, 0, 0))
	s.place(pedestal, pale, at(pedestalX, 0, 0))
	s.museumLights()

	left, right := at(-pedestalX, pedestalHeight, 0), at(pedestalX, pedestalHeight, 0)
	s.stamp(glassGlobe(), left)
	s.stamp(tintedPanes(), right)
	splats := append(galaxy(left.Mul4(at(0, globeHeight, 0))), attractor(right))
	wood, petals := pottedTree()
	for _, place := range []mgl32.Mat4{sized(vec{}, 0.42), sized(vec{-1.2, 0, 1.15}, 0.11).Mul4(turned(0.3)), sized(vec{1.2, 0, 1.1}, 0.14).Mul4(turned(0.6))} {
		s.stamp(wood, place)
		splats = append(splats, styled("blossom", petals, place, scenes.BlendNormal))
	}

	scene := s.scene()
	scene.Splats = splats
	scene.Environment = environment(func(direction vec) vec { return vec{0.03, 0.035, 0.06}.Mul(1.2 + direction[1]) })
	scene.Cameras = []scenes.Camera{
		camera("room", vec{0.3, 1.7, 7.2}, vec{0, 1.35, 0}, 32),
		camera("globe", vec{-1.6, 2, 2.7}, vec{-pedestalX, 1.55, 0}, 36),
		camera("panes", vec{1.3, 1.9, 2.7}, vec{pedestalX, 1.55, 0}, 36),
	}
	return scene
}

func (s *set) museumLights() {
	spot := func(from, to, color vec, candela, degrees float32) scenes.Light {
		return shadowed(beam(point(from, color, candela, 16), to.Sub(from), degrees))
	}
	s.light(
		spot(vec{-2.6, 2.6, 5}, vec{0, 1.7, 0}, ivory, 110, 24),
		spot(vec{3.4, 0.5, 3.4}, vec{0, 1.9, 0}, azure, 60, 28),
		spot(vec{-4.4, 4.6, 3.6}, vec{-pedestalX, 0.8, 0}, moonlight, 60, 12),
		spot(vec{4.4, 4.6, 3}, vec{pedestalX, 1.3, 0}, ivory, 80, 15),
	)
	for i := range coveLights {
		share := cellCenter(i, coveLights)
		color := mix(azure, rose, 0.5+0.5*sin(9*share-3))
		s.light(point(vec{(share - 0.5) * 0.9 * roomWidth, 0.05, wallZ + 0.3}, color, 0.007, 0.9))
	}
}

// styled is an object with a blend mode of its own, which is relit if that mode allows.
func styled(name string, cloud *scenes.SplatCloud, transform mgl32.Mat4, blend scenes.SplatBlend) scenes.SplatObject {
	relight := true
	return scenes.SplatObject{Name: name, Cloud: cloud, Transform: transform, Overrides: scenes.SplatOverrides{Blend: &blend, Relight: &relight}}
}

// pottedTree stands on the origin. Its petals have no light in them.
func pottedTree() (*set, *scenes.SplatCloud) {
	const potHeight = 0.9
	t, s := &tree{chance: newDice(7)}, &set{}
	t.grow(vec{0, potHeight, 0}, vec{-0.15, 1, 0.05}.Normalize(), 2.15, 0.3, 0)
	s.place(shapes.Merge(t.wood...), plain(vec{0.13, 0.08, 0.06}, 0.8), inPlace)
	s.place(masonry(lathe(32, outline{{0.9, 0}, {1.35, potHeight}, {0, potHeight}})), plain(vec{0.03, 0.09, 0.12}, 0.25), inPlace)
	var petals []dab
	for _, spray := range t.sprays {
		for range petalsPerSpray / 3 {
			offset := t.chance.inBall()
			petals = append(petals, dab{
				position: spray.Add(offset.Mul(0.17)), facing: offset, size: t.chance.between(0.018, 0.03), opacity: 0.95,
				color: mix(vec{0.95, 0.55, 0.66}, vec{1, 0.9, 0.9}, t.chance.Float32()),
			})
		}
	}
	return s, cloudOf(petals)
}
