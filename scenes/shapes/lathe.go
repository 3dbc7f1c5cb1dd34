package shapes

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

const minSegments = 3

// ProfilePoint is a corner of the outline that [Lathe] turns.
type ProfilePoint struct {
	// Radius is the distance from the Y axis.
	Radius, Y float32
	// Smooth shades across the corner as if it were curved; otherwise it is a crease.
	Smooth bool
}

// Lathe turns a profile about the Y axis in that many segments, three at least.
//
// The surface faces away from the axis where the profile climbs, so a solid is
// drawn from the bottom up. It is closed if the profile starts and ends on the
// axis, or ends where it starts. The image goes once round, with its middle at
// +Z and its bottom at the start of the profile.
func Lathe(profile []ProfilePoint, segments int) *scenes.Mesh {
	segments = max(segments, minSegments)
	profile = slices.CompactFunc(slices.Clone(profile), samePlace)
	var length, travelled float32
	for i := 1; i < len(profile); i++ {
		length += edgeAfter(profile, i-1).Len()
	}
	mesh := &scenes.Mesh{}
	for i := 1; i < len(profile); i++ {
		from, to := profile[i-1], profile[i]
		if i == 1 || !from.Smooth {
			addRing(mesh, from, cornerNormal(profile, i-1, i-1), 1-travelled/length, segments)
		}
		travelled += edgeAfter(profile, i-1).Len()
		addRing(mesh, to, cornerNormal(profile, i, i-1), 1-travelled/length, segments)
		joinLastRings(mesh, from, to, segments)
	}
	mesh.Bounds = scenes.BoundsOf(mesh.Positions)
	return mesh
}

func samePlace(a, b ProfilePoint) bool { return a.Radius == b.Radius && a.Y == b.Y }

func edgeAfter(profile []ProfilePoint, i int) mgl32.Vec2 {
	return mgl32.Vec2{profile[i+1].Radius - profile[i].Radius, profile[i+1].Y - profile[i].Y}
}

func edgeNormal(profile []ProfilePoint, i int) mgl32.Vec2 {
	along := edgeAfter(profile, i).Normalize()
	return mgl32.Vec2{along[1], -along[0]}
}

// cornerNormal is the normal, as (outward, up), that an edge has at one of its corners.
func cornerNormal(profile []ProfilePoint, corner, edge int) mgl32.Vec2 {
	own, last := edgeNormal(profile, edge), len(profile)-1
	sum := own
	switch {
	case !profile[corner].Smooth:
	case 0 < corner && corner < last, samePlace(profile[0], profile[last]):
		sum = edgeNormal(profile, (corner+last-1)%last).Add(edgeNormal(profile, corner%last))
	case profile[corner].Radius == 0:
		sum[0] = 0 // the edge meets its mirror image across the axis
	}
	if sum.Len() < 1e-6 { // the profile doubles back
		return own
	}
	return sum.Normalize()
}

// addRing repeats its first vertex at the end, for the seam of the image.
func addRing(mesh *scenes.Mesh, point ProfilePoint, normal mgl32.Vec2, v float32, segments int) {
	// A vertex on the axis is the tip of one triangle, and belongs to its middle.
	var shift float64
	if point.Radius == 0 {
		shift = 0.5
	}
	for i := range segments + 1 {
		sin, cos := math.Sincos(2 * math.Pi * (float64(i%segments) + shift) / float64(segments))
		x, z := float32(-sin), float32(-cos)
		u := min(1, (float64(i)+shift)/float64(segments))
		mesh.Positions = append(mesh.Positions, mgl32.Vec3{x * point.Radius, point.Y, z * point.Radius})
		mesh.Normals = append(mesh.Normals, mgl32.Vec3{x * normal[0], normal[1], z * normal[0]})
		mesh.UVs[0] = append(mesh.UVs[0], mgl32.Vec2{float32(u), v})
	}
}

// joinLastRings leaves out the triangles that would have no area at the axis.
func joinLastRings(mesh *scenes.Mesh, from, to ProfilePoint, segments int) {
	ring := uint32(segments + 1)
	first := uint32(len(mesh.Positions)) - 2*ring
	for i := range uint32(segments) {
		lower, upper := first+i, first+ring+i
		if from.Radius != 0 {
			mesh.Indices = append(mesh.Indices, lower, lower+1, upper)
			lower++
		}
		if to.Radius != 0 {
			mesh.Indices = append(mesh.Indices, lower, upper+1, upper)
		}
	}
}
