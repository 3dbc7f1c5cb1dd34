package obj

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/plainmesh"
	"driftview/scenes"
)

// A group is the runs that make one mesh.
type group struct {
	kind
	runs []*run
}

type kind struct {
	name, material string
	topology       scenes.Topology
	hasNormals     bool
}

// gather keeps the order of first use. A file that has nothing but vertices gives points.
func gather(runs []*run, positionCount int) (groups []*group) {
	if len(runs) == 0 && positionCount > 0 {
		all := &run{topology: scenes.Points, sizes: []int32{int32(positionCount)}, corners: make([]corner, positionCount)}
		for i := range all.corners {
			all.corners[i] = corner{int32(i), absent, absent}
		}
		runs = []*run{all}
	}
	byKind := map[kind]*group{}
	for _, r := range runs {
		k := kind{strings.TrimSpace(r.name), strings.TrimSpace(r.material), r.topology, r.hasNormals}
		if byKind[k] == nil {
			byKind[k] = &group{kind: k}
			groups = append(groups, byKind[k])
		}
		byKind[k].runs = append(byKind[k].runs, r)
	}
	return groups
}

// A cornerSet numbers distinct corners. It chains them by position, which keeps
// neighbours close in memory, as a hash would not.
type cornerSet struct {
	corners []corner
	// heads and links hold a corner's number plus one.
	heads, links []uint32
	// overflow holds the corners whose chain was full.
	overflow map[corner]uint32
}

const longestChain = 16

func newCornerSet(expected int) *cornerSet {
	return &cornerSet{corners: make([]corner, 0, expected), heads: make([]uint32, 1<<bits.Len(uint(expected))), links: make([]uint32, 0, expected)}
}

func (s *cornerSet) number(c corner) uint32 {
	// The other indices spread the many corners that a fan's centre may have.
	head, length := &s.heads[int(c[position]+c[uv]>>4+c[normal]>>4)&(len(s.heads)-1)], 0
	for link := *head; link > 0; link, length = s.links[link-1], length+1 {
		if s.corners[link-1] == c {
			return link - 1
		}
	}
	number, next := uint32(len(s.corners)), *head
	if length < longestChain {
		*head = number + 1
	} else if known, ok := s.overflow[c]; ok {
		return known
	} else if s.overflow == nil {
		s.overflow = map[corner]uint32{c: number}
	} else {
		s.overflow[c] = number
	}
	s.corners, s.links = append(s.corners, c), append(s.links, next)
	return number
}

// smooth gives each position one normal in each smoothing group: the mean of its
// faces', by area. Other faces without normals are left to be shaded flat.
func (v *vertices) smooth(runs []*run) {
	shared, groups, first := newCornerSet(len(v.positions)), map[string]int32{}, len(v.normals)
	for _, r := range runs {
		if r.hasNormals || r.topology != scenes.Triangles || slices.Contains([]string{"", " ", " 0", " off"}, r.smoothing) {
			continue
		}
		if groups[r.smoothing] == 0 {
			groups[r.smoothing] = int32(len(groups) + 1)
		}
		r.hasNormals, v.normals = true, slices.Grow(v.normals, max(0, first+len(v.positions)-len(v.normals)))
		group, corners := groups[r.smoothing], r.corners
		for _, size := range r.sizes {
			face := corners[:size]
			corners = corners[size:]
			area := v.areaNormal(face)
			for i := range face {
				at := first + int(shared.number(corner{face[i][position], 0, group}))
				if at == len(v.normals) {
					v.normals = append(v.normals, mgl32.Vec3{})
				}
				face[i][normal], v.normals[at] = int32(at), v.normals[at].Add(area)
			}
		}
	}
	for i := first; i < len(v.normals); i++ {
		v.normals[i] = plainmesh.UnitOrZero(v.normals[i])
	}
}

func (v *vertices) areaNormal(face []corner) (sum mgl32.Vec3) {
	origin := v.positions[face[0][position]]
	for i := 2; i < len(face); i++ {
		sum = sum.Add(v.positions[face[i-1][position]].Sub(origin).Cross(v.positions[face[i][position]].Sub(origin)))
	}
	return sum
}

func (v *vertices) mesh(g *group) *scenes.Mesh {
	count, triangles := 0, 0
	for _, r := range g.runs {
		count, triangles = count+len(r.corners), triangles+len(r.corners)-2*len(r.sizes)
	}
	set, numbers := newCornerSet(min(count, max(len(v.positions), len(v.uvs), len(v.normals)))), make([]uint32, 0, count)
	for _, r := range g.runs {
		for _, c := range r.corners {
			numbers = append(numbers, set.number(c))
		}
	}
	mesh := &scenes.Mesh{Topology: g.topology, Indices: make([]uint32, 0, max(count, 3*triangles))}
	mesh.Positions, mesh.Colors = pick(v.positions, set.corners, position), pick(v.colors, set.corners, position)
	mesh.UVs[0], mesh.Bounds = pick(v.uvs, set.corners, uv), scenes.BoundsOf(mesh.Positions)
	if g.hasNormals {
		mesh.Normals = pick(v.normals, set.corners, normal)
	}
	for _, r := range g.runs {
		for _, size := range r.sizes {
			appendElement(mesh, numbers[:size])
			numbers = numbers[size:]
		}
	}
	plainmesh.RepairNormals(mesh)
	return mesh
}

// pick is nil if no corner has an entry in the list.
func pick[V any](values []V, corners []corner, list int) (picked []V) {
	for i, c := range corners {
		if values != nil && c[list] != absent {
			if picked == nil {
				picked = make([]V, len(corners))
			}
			picked[i] = values[c[list]]
		}
	}
	return picked
}

func appendElement(mesh *scenes.Mesh, corners []uint32) {
	switch mesh.Topology {
	case scenes.Triangles:
		mesh.Indices = plainmesh.AppendPolygon(mesh.Indices, corners, mesh.Positions)
	case scenes.Lines:
		for i := 1; i < len(corners); i++ {
			mesh.Indices = append(mesh.Indices, corners[i-1], corners[i])
		}
	case scenes.Points:
		mesh.Indices = append(mesh.Indices, corners...)
	}
}
