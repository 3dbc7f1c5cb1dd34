package lighting

import (
	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/parallel"
	"driftview/internal/scalar"
	"driftview/scenes"
	"driftview/spirv"
)

// slab is two planes that face each other, with the eye at the origin.
type slab struct{ low, high mgl32.Vec4 }

// planes lists the grid's slabs in the order of their masks. margin scales the safety margins.
func (g *grid) planes(view scenes.View, margin float32) []slab {
	sizes := [2]int{view.Width, view.Height}
	pixels := func(axis, start, end int) slab {
		return slab{view.PixelPlane(axis, float32(start)), view.PixelPlane(axis, float32(min(end, sizes[axis]))).Mul(-1)}
	}
	depths := func(near, far float32) slab {
		share := margin * spirv.LightReachMargin
		return slab{mgl32.Vec4{0, 0, 1, share*mgl32.Abs(near) - near}, mgl32.Vec4{0, 0, -1, share*mgl32.Abs(far) + far}}
	}
	slabs := []slab{pixels(0, 0, view.Width), pixels(1, 0, view.Height), depths(g.Near, g.Far)}
	for axis, count := range [2]uint32{g.Columns, g.Rows} {
		for i := range int(count) {
			slabs = append(slabs, pixels(axis, i<<g.CellShift, (i+1)<<g.CellShift))
		}
	}
	near := g.Near
	for slice := range int(g.Slices) {
		far := g.Far
		if slice+1 < int(g.Slices) {
			far = g.sliceStart(slice+1, view.Orthographic)
		}
		slabs, near = append(slabs, depths(near, far)), far
	}
	toWorld := view.Rotation.Transpose().Mat4()
	for i, s := range slabs {
		slabs[i] = slab{toWorld.Mul4x1(s.low), toWorld.Mul4x1(s.high)}
	}
	return slabs
}

// proxy is the part of space that a light can reach, with the eye at the origin.
type proxy struct {
	position, direction mgl32.Vec3
	reach, slack        float32
	cosine, sine        float32
	margin              float32
}

func (p *proxy) set(word *spirv.LightWord, bit int, eye *mgl32.Vec3, margin float32) {
	sphere, coneScale, cone := &word.Spheres[bit], word.Colors[bit][3], &word.Cones[bit]
	*p = proxy{reach: spirv.LightEndless, cosine: -1, margin: margin * spirv.LightReachMargin}
	for axis := range 3 {
		p.position[axis], p.direction[axis] = sphere[axis]-eye[axis], cone[axis]
		p.slack += margin * spirv.LightPositionMargin * (max(sphere[axis], -sphere[axis]) + max(eye[axis], -eye[axis]))
	}
	if sphere[3] > 0 {
		p.reach = 1 / scalar.Sqrt(sphere[3])
	}
	if coneScale > 0 {
		p.cosine = -cone[3]/coneScale - margin*spirv.LightConeMargin
		p.sine = sineOf(p.cosine)
	}
}

// Reaches reports whether a point or spot light may shine into a frustum, which is given around the eye.
func (s *Set) Reaches(id int, eye *mgl32.Vec3, frustum *scenes.Frustum) bool {
	var p proxy
	p.set(&s.words[id/32], id%32, eye, 1)
	for i := range frustum {
		if !p.reachesPast(&frustum[i]) {
			return false
		}
	}
	return true
}

func sineOf(cosine float32) float32 { return scalar.Sqrt(max(0, 1-cosine*cosine)) }

func (p *proxy) reachesPast(plane *mgl32.Vec4) bool {
	distance := plane[0]*p.position[0] + plane[1]*p.position[1] + plane[2]*p.position[2] + plane[3] + p.slack
	if inFront, outOfReach := distance >= 0, distance+p.reach*(1+p.margin) < 0; inFront || outOfReach {
		return inFront
	}
	// The cone's farthest point along the normal is on its rim, unless the normal lies within it.
	alignment := plane[0]*p.direction[0] + plane[1]*p.direction[1] + plane[2]*p.direction[2]
	return alignment >= p.cosine || p.cosine == -1 ||
		distance+p.reach*max(0, alignment*p.cosine+sineOf(alignment)*p.sine+p.margin) >= 0
}

// bin fills the table's masks as the shader slabs.comp does.
func (t *Table) bin(lights []spirv.LightWord, view scenes.View, margin float32) {
	slabs, words := t.grid.planes(view, margin), int(t.grid.Words)
	// A run of 16 words keeps cores off each other's cache lines.
	parallel.Runs(words, 16, func(first, end int) {
		var proxies [32]proxy
		for word := first; word < end; word++ {
			group := min(int(t.grid.LocalLights)-32*word, 32)
			for i := range group {
				proxies[i].set(&lights[word], i, &view.Position, margin)
			}
			for index := range slabs {
				var mask uint32
				for i := range group {
					if proxies[i].reachesPast(&slabs[index].low) && proxies[i].reachesPast(&slabs[index].high) {
						mask |= 1 << i
					}
				}
				t.masks[index*words+word] = mask
			}
		}
	})
}
