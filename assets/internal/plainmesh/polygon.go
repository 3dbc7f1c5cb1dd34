package plainmesh

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// maxClippedCorners bounds the cost of ear clipping, which is at least quadratic. Larger polygons become fans.
const maxClippedCorners = 255

// AppendPolygon cuts a polygon, which may be concave, into triangles of the same
// winding, by clipping its ears. It overwrites corners.
func AppendPolygon(triangles, corners []uint32, positions []mgl32.Vec3) []uint32 {
	if len(corners) > 3 && len(corners) <= maxClippedCorners {
		var room [8]point // which keeps the usual polygons off the heap
		p := flatten(room[:0], corners, positions)
		for at, convex := 1, p.isConvex(); !convex && len(p) > 3; {
			// Clipping an ear changes only its neighbours, so the search goes on from there.
			if at = p.findEar(max(at-1, 1)); at < 0 {
				break // it crosses itself or has no area
			}
			a, b, c := p.ear(at)
			triangles = append(triangles, a.index, b.index, c.index)
			p, corners = slices.Delete(p, at, at+1), slices.Delete(corners, at, at+1)
		}
	}
	for i := 2; i < len(corners); i++ {
		triangles = append(triangles, corners[0], corners[i-1], corners[i])
	}
	return triangles
}

// A polygon winds counter-clockwise.
type polygon []point

type point struct {
	x, y  float32
	index uint32
}

// flatten looks along the axis that is nearest to the polygon's normal.
func flatten(p polygon, corners []uint32, positions []mgl32.Vec3) polygon {
	var normal mgl32.Vec3
	origin := positions[corners[0]]
	for i := 2; i < len(corners); i++ {
		normal = normal.Add(positions[corners[i-1]].Sub(origin).Cross(positions[corners[i]].Sub(origin)))
	}
	along := 0
	for axis := range normal {
		if mgl32.Abs(normal[axis]) > mgl32.Abs(normal[along]) {
			along = axis
		}
	}
	x, y := (along+1)%3, (along+2)%3
	if normal[along] < 0 {
		x, y = y, x
	}
	for _, index := range corners {
		p = append(p, point{positions[index][x], positions[index][y], index})
	}
	return p
}

// turn is above zero where a, b and c wind counter-clockwise.
func turn(a, b, c point) float32 { return (b.x-a.x)*(c.y-a.y) - (b.y-a.y)*(c.x-a.x) }

func (p polygon) ear(at int) (a, b, c point) { return p[(at+len(p)-1)%len(p)], p[at], p[(at+1)%len(p)] }

func (p polygon) isConvex() bool {
	for at := range p {
		if turn(p.ear(at)) <= 0 {
			return false
		}
	}
	return true
}

// findEar returns a convex corner whose triangle holds no other corner, or −1.
func (p polygon) findEar(from int) int {
	for i := range p {
		at := (from + i) % len(p)
		if a, b, c := p.ear(at); turn(a, b, c) > 0 && !p.reachesInto(a, b, c) {
			return at
		}
	}
	return -1
}

func (p polygon) reachesInto(a, b, c point) bool {
	for _, other := range p {
		if turn(c, a, other) >= 0 && turn(a, b, other) >= 0 && turn(b, c, other) >= 0 &&
			other.index != a.index && other.index != b.index && other.index != c.index {
			return true
		}
	}
	return false
}
