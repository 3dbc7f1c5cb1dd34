package builtin

import (
	"driftview/internal/scalar"
	"driftview/scenes"
)

// The court is centred on the origin, with the gateway at −Z.
const (
	bayWidth   = 3
	baysAcross = 7
	baysAlong  = 9
	halfWidth  = bayWidth * baysAcross / 2.0
	halfLength = bayWidth * baysAlong / 2.0
	// terrace is the height of the arcades' floor above the court.
	terrace   = 0.45
	skyRadius = 70
)

// kit is the materials and lamps that the atrium's parts share.
type kit struct {
	lamps
	stone, marble, slate, plaster, tile, iron, window *scenes.Material
}

func newKit() *kit {
	k := &kit{
		lamps:   newLamps(),
		stone:   textured(256, bayWidth, ashlar),
		tile:    textured(64, bayWidth/5.0, faience),
		marble:  plain(vec{0.66, 0.6, 0.52}, 0.45),
		slate:   plain(vec{0.3, 0.27, 0.25}, 0.3),
		plaster: plain(vec{0.62, 0.45, 0.32}, 0.9),
		iron:    plain(vec{0.02, 0.02, 0.02}, 0.7),
		window:  glowing(mix(amber, ivory, 0.05).Mul(0.9)),
	}
	k.window.EmissiveTexture = repeating(paint(64, lattice), 0.4)
	return k
}

// atrium is an arcaded court on a festival night, after rain.
func atrium() *scenes.Scene {
	k, s := newKit(), &set{}
	s.stamp(k.arcades(), at(0, terrace, 0))
	s.stamp(k.gateway(), at(0, terrace, -halfLength))
	s.stamp(k.court(), inPlace)
	s.sky(skyRadius, dusk)
	s.stars(0.95*skyRadius, 2500)
	s.stamp(cherryTree(), at(treeSpot.Elem()))
	s.light(scenes.Light{
		Name: "moon", Kind: scenes.DirectionalLight, Direction: vec{0.55, -0.7, -0.3}.Normalize(), Color: moonlight, Intensity: 0.42,
	})

	scene := s.scene()
	scene.Environment = environment(courtAmbience)
	scene.Cameras = []scenes.Camera{
		camera("court", vec{-2.7, 1.9, 12.2}, vec{2, 4.5, -10}, 56),
		camera("blossom", vec{7.2, 1.6, 10.5}, vec{0.5, 4.6, -8}, 58),
		camera("gallery", vec{-8, 6.6, 12.5}, vec{1.5, 4.6, -6}, 60),
	}
	return scene
}

// courtAmbience is the sky, above a warm band that stands in for light bounced off the arcades.
func courtAmbience(direction vec) vec {
	walls := mix(vec{0.012, 0.01, 0.014}, vec{0.05, 0.028, 0.02}, scalar.Smoothstep(-0.3, 0.05, direction[1]))
	return mix(walls, vec{0.025, 0.05, 0.14}, scalar.Smoothstep(0.15, 0.45, direction[1]))
}
