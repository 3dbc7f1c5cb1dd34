package ply

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
	"driftview/scenes/strokes"
)

var (
	edgeElements = []string{"edge", "edges", "line", "lines"}
	endNames     = [][]string{{"vertex1", "vertex2"}, {"vertex_1", "vertex_2"}, {"vertex0", "vertex1"}, {"v0", "v1"}, {"v1", "v2"}, {"source", "target"}}
)

// edgeElement is the name of the element that holds lines, or "" if there are none.
func (f *file) edgeElement() string {
	for _, name := range edgeElements {
		if e := f.element(name); e != nil && e.count > 0 {
			return name
		}
	}
	return ""
}

// A link is a straight line between two vertices. A row of an edge table has one, or a chain of them.
type link struct {
	from, to uint32
	row      int
}

var errNoEnds = errors.New(`the PLY edges are skipped, since they have neither "vertex1" and "vertex2" nor a list named "vertex_indices"`)

func (t *table) links(vertexCount int) (links []link, err error) {
	ends, corners := t.find(endNames...), t.corners
	if ends == nil && len(t.sizes) != t.count {
		return nil, errNoEnds
	}
	var chain []float64
	for row := range t.count {
		if chain = chain[:0]; ends != nil {
			chain = append(chain, t.value(t.row(row), ends[0]), t.value(t.row(row), ends[1]))
		} else {
			for _, corner := range corners[:t.sizes[row]] {
				chain = append(chain, float64(corner))
			}
			corners = corners[len(chain):]
		}
		for i, vertex := range chain {
			if vertex < 0 || vertex >= float64(vertexCount) || vertex != math.Trunc(vertex) {
				return nil, t.rowError(row, fmt.Errorf("vertex %.10g does not exist (the file has %d)", vertex, vertexCount))
			}
			if i > 0 {
				links = append(links, link{uint32(chain[i-1]), uint32(vertex), row})
			}
		}
	}
	return links, nil
}

// lines gives an edge what it has itself, and else what its vertices have.
func (g *geometry) lines(links []link, vertex, edge *looks) *scenes.SplatCloud {
	radius := g.style.LineWidth / 2
	lines := strokes.Lines{Count: len(links), Ends: func(line int) (from, to mgl32.Vec3) {
		return g.at(int(links[line].from)), g.at(int(links[line].to))
	}}
	if radius == 0 && !vertex.hasSize() && !edge.hasSize() {
		radius = lines.DefaultRadius()
	}
	plain := plainLook(radius)
	lines.Look = func(line int, share float32) strokes.Look {
		from, to, row := int(links[line].from), int(links[line].to), links[line].row
		first, second := plain, plain
		vertex.read(&first, from)
		vertex.read(&second, to)
		look := first.Mix(second, share)
		edge.read(&look, row)
		if edge.shares != nil {
			look.Color = g.palette.At(edge.shares(row))
		} else if vertex.shares != nil {
			look.Color = g.palette.At(vertex.shares(from)*float64(1-share) + vertex.shares(to)*float64(share))
		}
		if g.style.LineWidth > 0 {
			look.Radius = radius
		}
		return look
	}
	cloud := lines.Cloud()
	lineOf := cloud.Marks.Of
	cloud.Marks.Count, cloud.Marks.Of = edge.count, func(splat int) int { return links[lineOf(splat)].row }
	return cloud
}

// loosePoints lists the vertices that no link reaches.
func loosePoints(links []link, vertexCount int) (loose []int) {
	linked := make([]bool, vertexCount)
	for _, l := range links {
		linked[l.from], linked[l.to] = true, true
	}
	for vertex, is := range linked {
		if !is {
			loose = append(loose, vertex)
		}
	}
	return loose
}
