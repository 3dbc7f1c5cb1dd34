package ply

import (
	"errors"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/gauss"
	"driftview/scenes"
)

// geometry is a file of plain vertices, which faces and edges may join.
type geometry struct {
	*positions
	scene *scenes.Scene
	style scenes.DataStyle
	// palette is nil unless a scalar is shown.
	palette *palette
}

func (g *geometry) at(vertex int) (position mgl32.Vec3) {
	g.set(&position, g.row(vertex))
	return position
}

func (g *geometry) addCloud(cloud *scenes.SplatCloud) {
	if cloud.Count > 0 {
		g.scene.Splats = append(g.scene.Splats, scenes.SplatObject{Cloud: cloud, Transform: g.transform()})
	}
}

func decodeGeometry(f *file, style scenes.DataStyle) (*scenes.Scene, error) {
	wanted, edgeName := []string{"vertex"}, f.edgeElement()
	if face := f.element("face"); face != nil && face.count > 0 {
		wanted = append(wanted, "face")
	}
	tables, err := f.tables(append(wanted, edgeName)...)
	if err != nil {
		return nil, err
	}
	vertex, face, edge := tables["vertex"], tables["face"], tables[edgeName]
	g := &geometry{scene: &scenes.Scene{}, style: style}
	if g.positions, err = newPositions(vertex); err != nil {
		return nil, err
	}
	var links []link
	if edge != nil {
		if links, err = edge.links(vertex.count); errors.Is(err, errNoEnds) {
			g.scene.Warnf("%v", err)
		} else if err != nil {
			return nil, err
		}
	}
	if links == nil {
		g.palette = newPalette(g.scene, style, vertex)
	} else {
		g.palette = newPalette(g.scene, style, vertex, edge)
	}
	if face != nil {
		if err := g.addMesh(f, face); err != nil {
			return nil, err
		}
	} else {
		g.scene.Up = gauss.Down
		f.readUp(g.scene)
	}
	if face == nil || links != nil {
		g.addMarks(links, edge, face == nil)
	}
	return g.scene, nil
}

// addMarks draws the links, and as points the vertices that no link reaches. Those at
// the links' ends are points too if they have a size apart from the lines'.
func (g *geometry) addMarks(links []link, edge *table, withPoints bool) {
	vertex, withNodes := newLooks(g.table, g.palette, g.scene), g.style.PointSize > 0
	if links != nil {
		own := newLooks(edge, g.palette, g.scene)
		withNodes = withNodes || vertex.hasSize() && (own.hasSize() || g.style.LineWidth > 0)
		g.addCloud(g.lines(links, vertex, own))
	}
	switch {
	case !withPoints:
	case g.count == 0:
		g.scene.Warnf("the file holds no points")
	case links == nil || withNodes:
		g.addCloud(g.points(vertex, g.count, func(point int) int { return point }))
	default:
		loose := loosePoints(links, g.count)
		g.addCloud(g.points(vertex, len(loose), func(point int) int { return loose[point] }))
	}
}
