package builtin

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
	"driftview/scenes/shapes"
)

// A bay faces +Z, with its columns on the X axis and its floor at zero.
const (
	bayDepth = 3
	gallery  = 5.1 // the upper floor
	eaves    = 8.4
)

var (
	lowerArch = arch{span: 2.4, spring: 2.75, steps: 7}
	upperArch = arch{span: 1.16, spring: 1.85, steps: 5}
)

// arcades is two storeys of bays round the court, with a gap for the gateway and a tower at each corner.
func (k *kit) arcades() *set {
	s, bay, pier, tower := &set{}, k.bay(), k.pier(), k.tower()
	color := mix(amber, ivory, 0.1)
	// The pendants of a few key bays reach across the court, and cast the columns' shadows.
	key := shadowed(point(vec{}, color, 14, 22))
	key.Radius = 0.3
	plainPendant, keyPendant := k.pendant(point(vec{}, color, 9, 4.2)), k.pendant(key)
	wing := func(frame mgl32.Mat4, bays int, keyBays ...int) {
		for i := range bays + 1 {
			left := frame.Mul4(at(bayWidth*(float32(i)-float32(bays)/2), 0, 0))
			s.stamp(pier, left)
			if i == bays {
				break
			}
			if i > 0 {
				s.stamp(uplights(), left)
			}
			pendant := plainPendant
			if slices.Contains(keyBays, i) {
				pendant = keyPendant
			}
			s.stamp(bay, left.Mul4(at(bayWidth/2.0, 0, 0)))
			s.stamp(pendant, left.Mul4(at(bayWidth/2.0, 2.9, -1.3)))
		}
	}
	wing(turned(0.5).Mul4(at(0, 0, -halfLength)), baysAcross)
	for _, side := range []float32{-1, 1} {
		wing(turned(side/4).Mul4(at(0, 0, -halfWidth)), baysAlong, 2, 6)
		wing(at(side*(halfWidth-bayWidth), 0, -halfLength), 2, 0, 1)
		for _, end := range []float32{-1, 1} {
			s.stamp(tower, at(side*(halfWidth+bayDepth/2.0), 0, end*(halfLength+bayDepth/2.0)))
		}
	}
	return s
}

func (k *kit) bay() *set {
	const w, back = bayWidth, -bayDepth
	s := &set{}
	door := arch{span: 1.2, spring: 1.9, steps: 4}
	s.place(masonry(lowerArch.wall(w, gallery-0.2, -0.28, 0.28)), k.stone, inPlace)
	s.place(masonry(slab(w, -terrace, eaves, back-0.3, back), slab(w, gallery-0.3, gallery-0.01, back, -0.28)), k.plaster, inPlace)
	s.place(masonry(slab(w, 0, 1.125, back, back+0.03), slab(w, gallery-0.56, gallery-0.2, 0.28, 0.3)), k.tile, inPlace)
	s.place(masonry(door.panel(back, back+0.05)), k.window, inPlace)
	trim := []shapes.Part{
		lowerArch.rim(-0.02, 0.2, -0.33, 0.33),
		door.surround(0, 0.16, back, back+0.12),
		slab(w, gallery-0.2, gallery-0.1, -0.28, 0.45), slab(w, gallery-0.1, gallery, -0.28, 0.62),
		slab(w, gallery+0.8, gallery+0.88, -0.09, 0.09),
		slab(w, eaves, eaves+0.12, back-0.3, 0.75), slab(w, eaves+0.12, eaves+0.5, -0.1, 0.2),
	}
	baluster := lathe(5, outline{{0.035, 0}, {0.065, 0.22}, {0.025, 0.55}, {0.04, 0.8}})
	for i := range 12 {
		trim = append(trim, moved(baluster, at(w*(cellCenter(i, 12)-0.5), gallery, 0)))
	}
	merlon := arch{span: 0.42, spring: 0.14, steps: 2}.panel(-0.03, 0.13)
	for i := range 6 {
		x := w * (cellCenter(i, 6) - 0.5)
		trim = append(trim, moved(merlon, at(x, eaves+0.5, 0)), moved(slab(0.12, eaves-0.16, eaves, 0.17, 0.6), at(x, 0, 0)))
	}
	s.place(shapes.Merge(trim...), k.marble, inPlace)

	upper := k.galleryArch()
	s.row(upper, vec{-w / 2.0, gallery, 0}, vec{w / 2.0, gallery, 0}, 2)
	s.row(k.candle, vec{-w / 2.0, gallery, 0.5}, vec{w / 2.0, gallery, 0.5}, 6)
	s.row(k.bulb, vec{-w / 2.0, eaves - 0.08, 0.72}, vec{w / 2.0, eaves - 0.08, 0.72}, 6)
	s.light(beam(point(vec{0, gallery + 0.3, back + 1.1}, mix(rose, coral, 0.3), 13, 3.6), vec{0, 1, -0.55}, 75))
	return s
}

func (k *kit) galleryArch() *set {
	s := &set{}
	s.place(masonry(upperArch.wall(bayWidth/2.0, eaves-gallery, -0.16, 0.16)), k.stone, inPlace)
	s.place(shapes.Merge(upperArch.rim(-0.015, 0.1, -0.19, 0.19)), k.marble, inPlace)
	s.place(column(0.32, upperArch.spring, 8), k.marble, at(-bayWidth/4.0, 0, 0))
	s.light(beam(point(vec{-bayWidth / 4.0, 0.5, 0.6}, amber, 3.2, 2.8), vec{0, 1, -0.3}, 35))
	return s
}

// pier is what stands between two bays: a column, and an arch across the walk.
func (k *kit) pier() *set {
	s := &set{}
	s.place(column(0.62, lowerArch.spring, 14), k.marble, inPlace)
	across := at(0, 0, -bayDepth/2.0).Mul4(turned(0.25))
	s.place(masonry(lowerArch.wall(bayDepth, gallery-0.3, -0.2, 0.2)), k.stone, across)
	s.place(masonry(slab(0.4, 0, lowerArch.spring, -bayDepth, 0.3-bayDepth)), k.stone, inPlace)
	return s
}

// uplights graze a column, and the spandrel above it.
func uplights() *set {
	return &set{lights: []scenes.Light{
		beam(point(vec{0, 0.05, 0.85}, mix(amber, ivory, 0.5), 7, 3), vec{0, 1, -0.45}, 30),
		beam(point(vec{0, lowerArch.spring - 0.2, 0.95}, amber, 6, 2.7), vec{0, 1, -0.35}, 45),
	}}
}

// pendant is a lantern on a chain.
func (k *kit) pendant(light scenes.Light) *set {
	glass := shapes.Merge(lathe(6, outline{{0, -0.8}, {0.5, -0.3}, {0.4, 0.5}, {0, 0.9}}))
	s := lamp(glass, glowing(mix(amber, ivory, 0.5).Mul(6)), 0.3, light, 0.25)
	s.place(shapes.Merge(plinth(0.015, 0.27, 1.9)), k.iron, inPlace)
	return s
}

// tower closes a corner, under a domed kiosk.
func (k *kit) tower() *set {
	const top = eaves + 1.6
	s := &set{}
	s.place(masonry(plinth(bayDepth+0.1, -terrace, top)), k.stone, inPlace)
	s.place(shapes.Merge(plinth(bayDepth+0.6, top, top+0.15)), k.marble, inPlace)
	wash := &set{}
	wash.light(point(vec{}, amber, 1.2, 2.4))
	s.ring(wash, vec{0, top - 0.9, bayDepth/2.0 + 0.8}, 4)
	s.stamp(k.kiosk(1.15), at(0, top+0.15, 0))
	return s
}

// kiosk is an open, lit pavilion under a dome.
func (k *kit) kiosk(radius float32) *set {
	s, post := &set{}, &set{}
	height := 1.7 * radius
	post.place(column(0.22*radius, height, 6), k.marble, inPlace)
	post.stamp(k.bulb, at(0, height-0.05, 0.36*radius))
	s.ring(post, vec{0, 0, radius}, 8)
	roof := lathe(16, outline{{0, 0}, {1.4, 0}, {1, 0.2}, {0.9, 0.35}})
	s.place(shapes.Merge(roof, moved(lathe(16, onion(8)), at(0, 0.35, 0))), k.marble, sized(vec{0, height, 0}, radius))
	s.light(point(vec{0, 0.4 * height, 0}, amber, 4*radius*radius, 2.5*radius))
	flood := &set{}
	flood.light(point(vec{}, amber, 1.6*radius*radius, 2.2*radius))
	s.ring(flood, vec{0, height + 0.5*radius, 1.8 * radius}, 5)
	return s
}
