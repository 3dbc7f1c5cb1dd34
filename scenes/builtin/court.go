package builtin

import (
	"driftview/internal/scalar"
	"driftview/scenes/shapes"
)

const (
	poolWidth = 6.4
	poolFar   = -8
	poolNear  = 10
	kerb      = 0.16
)

// treeSpot is the foot of the trunk, in its planter.
var treeSpot = vec{6.2, 0.45, 0.2}

// court is the ground and what stands on it or hangs over it.
func (k *kit) court() *set {
	s := &set{}
	s.place(masonry(plinth(2*(halfLength+bayDepth), -0.2, 0)), textured(320, 4, paving), inPlace)
	ends, sides := k.steps(baysAcross), k.steps(baysAlong)
	for _, turns := range []float32{0, 0.5} {
		s.stamp(ends, turned(turns).Mul4(at(0, 0, -halfLength)))
		s.stamp(sides, turned(turns+0.25).Mul4(at(0, 0, -halfWidth)))
	}
	s.stamp(k.pool(), inPlace)
	s.stamp(k.planter(), at(treeSpot[0], 0, treeSpot[2]))
	floorLamp := k.floorLamp()
	s.row(floorLamp, vec{-5.2, 0, -10}, vec{-5.2, 0, 8}, 4)
	s.stamp(floorLamp, at(5.2, 0, 5.75))
	s.stamp(floorLamp, at(5.2, 0, -7.75))
	// The strings fan out from the minarets, which leaves the gateway clear and leads the eye to it.
	for _, side := range []float32{-1, 1} {
		minaret := vec{side * (gateWidth/2.0 + 0.3), terrace + gateHeight, 0.8 - halfLength}
		for i, end := range []vec{{halfWidth - 0.7, 0, -1.5}, {halfWidth - 0.7, 0, 9}, {5.5, 0, halfLength - 0.7}, {1, 0, halfLength - 0.7}} {
			s.stamp(k.festoon(minaret, vec{side * end[0], terrace + eaves, end[2]}, i), inPlace)
		}
	}
	return s
}

// floorLamp is a standing lantern of pierced brass, which throws a rosette on the paving.
func (k *kit) floorLamp() *set {
	const flame = 0.8
	light := point(vec{}, mix(amber, ivory, 0.25), 7, 3.2)
	light.Profile, light.Azimuth = pierced(), vec{1, 0, 0}
	skin := glowing(light.Color.Mul(3))
	skin.EmissiveTexture = repeating(paint(32, lattice), 0.25)
	skin.EmissiveTexture.Transform[0] *= 2 // a sphere is twice as far round as from pole to pole
	s := &set{}
	s.stamp(lamp(shapes.Sphere(16), skin, 0.32, light, 0.22), at(0, flame, 0))
	s.place(shapes.Merge(
		lathe(10, outline{{0.15, 0}, {0.13, 0.04}, {0.03, 0.12}, {0.02, 0.35}, {0.045, 0.42}, {0.02, 0.5}, {0.03, 0.6}, {0.11, 0.68}}),
		lathe(10, outline{{0.11, flame + 0.12}, {0.03, flame + 0.19}, {0, flame + 0.32}}),
	), k.iron, inPlace)
	return s
}

// steps climb to the floor of a wing, with candles on their treads.
func (k *kit) steps(bays int) *set {
	s, length := &set{}, float32(bays*bayWidth)
	var treads []shapes.Part
	for i := range 3 {
		top, front := terrace*(1-float32(i)/3), 1+0.4*float32(i)
		treads = append(treads, slab(length, 0, top, -bayDepth-0.4, front))
		if i > 0 {
			s.row(k.candle, vec{-length/2 + front, top, front - 0.15}, vec{length/2 - front, top, front - 0.15}, 3*bays+i)
		}
	}
	s.place(shapes.Merge(treads...), k.slate, inPlace)
	return s
}

func (k *kit) pool() *set {
	const half, rim = poolWidth / 2, 0.35
	s := &set{}
	water := textured(128, 2.5, ripples)
	water.Metallic = 1
	s.place(masonry(slab(poolWidth, 0, kerb/2, poolFar, poolNear)), water, inPlace)
	side := block(vec{half, 0, poolFar - rim}, vec{half + rim, kerb, poolNear + rim})
	s.place(shapes.Merge(
		side, moved(side, mirrored),
		slab(poolWidth, 0, kerb, poolFar-rim, poolFar), slab(poolWidth, 0, kerb, poolNear, poolNear+rim),
	), k.slate, inPlace)
	for _, x := range []float32{-half - rim/2, half + rim/2} {
		s.row(k.candle, vec{x, kerb, poolFar}, vec{x, kerb, poolNear}, 18)
	}
	chance := newDice(5)
	const floats = 84
	for i := range floats {
		z := scalar.Lerp(poolFar+0.3, poolNear-0.3, cellCenter(i, floats))
		s.stamp(k.floats[i%len(k.floats)], at(chance.between(0.3-half, half-0.3), kerb/2+0.07, z))
	}
	return s
}

func (k *kit) planter() *set {
	s, top := &set{}, treeSpot[1]
	s.place(shapes.Merge(lathe(32, outline{{2.1, 0}, {2.1, 0.18}, {1.7, 0.18}, {1.7, top + 0.05}, {1.4, top + 0.05}, {1.4, top}})), k.marble, inPlace)
	s.place(shapes.Merge(lathe(32, outline{{1.4, top}, {0, top + 0.1}})), plain(vec{0.03, 0.05, 0.02}, 1), inPlace)
	s.ring(k.candle, vec{0, 0.18, 1.95}, 20)
	// The blossom gives no light of its own, so this stands in for its glow on the ground.
	glow := beam(point(vec{0, 4, 0}, mix(rose, ivory, 0.25), 14, 22), vec{0, -1, 0}, 90)
	glow.Radius = 2
	s.light(glow)
	uplight := &set{}
	uplight.light(beam(point(vec{}, ivory, 22, 4.5), vec{0, 1, -0.35}, 45))
	s.ring(uplight, vec{0, top + 0.15, 1.25}, 3)
	return s
}

// festoon hangs a string of paper lanterns and bulbs between two points.
func (k *kit) festoon(from, to vec, firstColor int) *set {
	s, span := &set{}, to.Sub(from).Len()
	links, sag := int(span/0.45), 0.1*span
	along := func(link int) vec {
		t := float32(link) / float32(links)
		return mix(from, to, t).Sub(up.Mul(4 * sag * t * (1 - t)))
	}
	var wire []shapes.Part
	for link := range links {
		p := along(link)
		wire = append(wire, rod(p, along(link+1), 0.008, 0.008, 3))
		if link%3 == 1 {
			s.stamp(k.lanterns[(firstColor+link/3)%len(k.lanterns)], at(p[0], p[1]-0.17, p[2]))
		} else {
			s.stamp(k.bulb, at(p[0], p[1]-0.04, p[2]))
		}
	}
	s.place(shapes.Merge(wire...), k.iron, inPlace)
	return s
}
