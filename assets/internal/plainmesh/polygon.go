package plainmesh

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// maxClippedCorners bounds the cubic cost of ear clipping. Larger polygons become fans.
const maxClippedCorners = 255

// AppendPolygon cuts a polygon, which may be concave, into triangles of the same
// winding, by clipping its ears. It overwrites corners.
func AppendPolygon(triangles, corners []uint32, positions []mgl32.Vec3) []uint32 {
	if len(corners) > 3 && len(corners) <= maxClippedCorners {
		p := polygon{corners: corners, positions: positions}
		for i := 2; i < len(corners); i++ {
			p.normal = p.normal.Add(p.cross(corners[0], corners[i-1], corners[i]))
		}
		for len(p.corners) > 3 {
			at := p.findEar()
			if at < 0 {
				break // it crosses itself or has no area
			}
			ear := p.ear(at)
			triangles, p.corners = append(triangles, ear[:]...), slices.Delete(p.corners, at, at+1)
		}
		corners = p.corners
	}
	for i := 2; i < len(corners); i++ {
		triangles = append(triangles, corners[0], corners[i-1], corners[i])
	}
	return triangles
}

type polygon struct {
	corners   []uint32
	positions []mgl32.Vec3
	normal    mgl32.Vec3
}

func (p *polygon) cross(a, b, c uint32) mgl32.Vec3 {
	return p.positions[b].Sub(p.positions[a]).Cross(p.positions[c].Sub(p.positions[a]))
}

// turn is above zero where a, b and c wind as the polygon does.
func (p *polygon) turn(a, b, c uint32) float32 { return p.cross(a, b, c).Dot(p.normal) }

func (p *polygon) ear(at int) [3]uint32 {
	count := len(p.corners)
	return [3]uint32{p.corners[(at+count-1)%count], p.corners[at], p.corners[(at+1)%count]}
}

// findEar returns a convex corner whose triangle holds no other corner, or −1.
// Starting from the second corner makes a fan of a convex polygon.
func (p *polygon) findEar() int {
	for i := range p.corners {
		at := (i + 1) % len(p.corners)
		ear := p.ear(at)
		inside := func(other uint32) bool {
			return !slices.Contains(ear[:], other) &&
				p.turn(ear[0], ear[1], other) >= 0 && p.turn(ear[1], ear[2], other) >= 0 && p.turn(ear[2], ear[0], other) >= 0
		}
		if p.turn(ear[0], ear[1], ear[2]) > 0 && !slices.ContainsFunc(p.corners, inside) {
			return at
		}
	}
	return -1
}
