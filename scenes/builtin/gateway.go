package builtin

import "driftview/scenes/shapes"

// The gateway faces +Z like a bay, and takes the place of three.
const (
	gateWidth  = 3 * bayWidth
	gateHeight = 12
	gateFront  = 0.8
	gateBack   = -3.4
)

var gateArch = arch{span: 5.6, spring: 6.2, steps: 16}

// gateway is a tiled portal with a deep, blue-lit recess, between minarets and before a dome.
func (k *kit) gateway() *set {
	s := &set{}
	const half, frame = gateWidth / 2.0, 0.75
	jamb := block(vec{gateArch.span / 2, 0, gateBack}, vec{half, gateArch.spring, gateFront})
	s.place(masonry(
		jamb, moved(jamb, mirrored), gateArch.wall(gateWidth, gateHeight, gateBack, gateFront),
		slab(gateWidth, -terrace, gateHeight, gateBack-9, gateBack),
	), k.stone, inPlace)
	border := block(vec{half - 0.15 - frame, 0, gateFront}, vec{half - 0.15, 10.5, gateFront + 0.06})
	s.place(masonry(
		border, moved(border, mirrored), slab(gateWidth-0.3, 10.5, 11.25, gateFront, gateFront+0.06),
		arch{span: gateArch.span + 0.1, spring: gateArch.spring, steps: gateArch.steps}.wall(gateWidth-2*frame, 10.5, gateFront, gateFront+0.02),
		gateArch.panel(gateBack, gateBack+0.02),
	), k.tile, inPlace)

	door := arch{span: 2.4, spring: 2.9, steps: 8}
	trim := []shapes.Part{
		gateArch.surround(-0.05, 0.32, gateFront-0.3, gateFront+0.14),
		door.surround(0, 0.3, gateBack, gateBack+0.3),
		slab(gateWidth+0.5, gateHeight, gateHeight+0.2, gateBack, gateFront+0.35),
		slab(gateArch.span, 5.3, 5.5, gateBack, gateBack+0.5),
	}
	for _, z := range []float32{-0.6, -1.8, -3} {
		trim = append(trim, gateArch.surround(-0.18, 0.05, z-0.12, z+0.12))
	}
	windows := []shapes.Part{door.panel(gateBack, gateBack+0.06)}
	for i := range 3 {
		window, place := arch{span: 0.9, spring: 1.5, steps: 4}, at(1.4*float32(i-1), 5.5, 0)
		if i == 1 {
			window.spring = 2.1
		}
		windows = append(windows, moved(window.panel(gateBack, gateBack+0.06), place))
		trim = append(trim, moved(window.surround(0, 0.14, gateBack, gateBack+0.15), place))
	}
	s.place(shapes.Merge(trim...), k.marble, inPlace)
	s.place(masonry(windows...), k.window, inPlace)

	for _, p := range gateArch.curve(0.14) {
		s.stamp(k.bulb, at(p[0], p[1], gateFront+0.32))
	}
	s.row(k.bulb, vec{-half, gateHeight - 0.1, gateFront + 0.33}, vec{half, gateHeight - 0.1, gateFront + 0.33}, 24)
	minaret := k.minaret()
	for _, side := range []float32{-1, 1} {
		x := side * (gateArch.span/2 + 0.14)
		s.row(k.bulb, vec{x, 0, gateFront + 0.32}, vec{x, gateArch.spring - 0.15, gateFront + 0.32}, 20)
		s.stamp(minaret, at(side*(half+0.3), 0, 0.4))
		for _, z := range []float32{-0.1, -2.3} {
			s.light(beam(point(vec{side * 2.1, 0.1, z}, turquoise, 55, 8), vec{side * 0.15, 1, -0.15}, 38))
		}
		s.light(shadowed(beam(point(vec{side * 3.6, 0, 4}, mix(azure, ivory, 0.6), 190, 16), vec{-side * 0.06, 1, -0.3}, 22)))
	}
	// These two are as large as the door and the vault, whose reflections they draw on the pool.
	doorway := beam(point(vec{0, 2, gateBack + 0.5}, amber, 26, 45), vec{0, -0.2, 1}, 55)
	vault := point(vec{0, 6.5, -0.8}, mix(azure, turquoise, 0.7), 36, 45)
	doorway.Radius, vault.Radius = 1, 1.5
	s.light(shadowed(doorway), shadowed(vault))
	s.stamp(k.dome(), at(0, gateHeight, gateBack-4.5))
	return s
}

func (k *kit) minaret() *set {
	const top = 13.4
	s := &set{}
	s.place(shapes.Merge(lathe(12, outline{
		{0.75, 0}, {0.75, 1.1}, {0.62, 1.3}, {0.56, gallery}, {0.7, gallery + 0.1}, {0.56, gallery + 0.3},
		{0.52, eaves}, {0.66, eaves + 0.1}, {0.52, eaves + 0.3}, {0.48, top - 0.7}, {0.9, top - 0.1}, {0.9, top}, {0, top},
	})), k.marble, inPlace)
	s.stamp(k.kiosk(0.62), at(0, top, 0))
	for _, height := range []float32{1.2, gallery + 0.2, eaves + 0.2} {
		s.light(beam(point(vec{0, height, 1.4}, amber, 12, 4.6), vec{0, 1, -0.3}, 30))
	}
	return s
}

func (k *kit) dome() *set {
	const radius, drum, ribs = 4, 2.9, 40
	s, flood, wash := &set{}, &set{}, &set{}
	s.place(shapes.Merge(lathe(32, outline{{3.7, 0}, {3.7, drum - 0.3}, {3.95, drum - 0.2}, {3.95, drum}, {3.5, drum}})), k.marble, inPlace)
	s.place(shapes.Merge(lathe(ribs, onion(16))), textured(32, 1.0/ribs, fluting), sized(vec{0, drum, 0}, radius))
	flood.light(beam(point(vec{}, mix(turquoise, ivory, 0.5), 40, 8), vec{0, 1, -0.6}, 45))
	s.ring(flood, vec{0, drum - 0.5, radius + 2.2}, 9)
	wash.light(point(vec{}, amber, 2.5, 2.4))
	s.ring(wash, vec{0, drum - 1.2, radius + 0.5}, 16)
	s.ring(k.candle, vec{0, drum, 3.9}, 48)
	return s
}
