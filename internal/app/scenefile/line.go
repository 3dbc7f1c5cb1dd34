package scenefile

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/pelletier/go-toml/v2/unstable"

	"driftview/scenes"
	"driftview/scenes/strokes"
)

// A polyline has a look for each of its points, whose radius is zero if it gives no width.
type polyline struct {
	name      string
	overrides scenes.SplatOverrides
	points    []mgl32.Vec3
	looks     []strokes.Look
}

func readLine(t *table) polyline {
	line := polyline{name: t.text("name"), overrides: readSplatStyle(t), points: readPoints(t)}
	look := strokes.Look{
		Color:   strokes.Encode(t.color("color", mgl32.Vec3{0.8, 0.8, 0.8}, linearChannel)),
		Opacity: t.number("opacity", 1, fraction), Radius: t.number("width", 0, positive) / 2,
	}
	colors := t.get("colors")
	if colors != nil {
		t.forbid("give either color or colors, not both", "color")
		if !colors.isList(len(line.points)) {
			colors.want(fmt.Sprintf("a list of %d colours, one for each point", len(line.points)))
			colors = nil
		}
	}
	for i := range line.points {
		if colors != nil {
			look.Color = strokes.Encode(colors.children[i].color(linearChannel))
		}
		line.looks = append(line.looks, look)
	}
	if t.flag("closed") && len(line.points) > 2 || len(line.points) == 1 {
		line.points, line.looks = append(line.points, line.points[0]), append(line.looks, line.looks[0])
	}
	return line
}

// readPoints returns the points in their places, so that scale does not change the width.
func readPoints(t *table) (points []mgl32.Vec3) {
	t.require("points", "[[0, 0, 0], [1, 0, 0]]")
	n, transform := t.get("points"), readTransform(t)
	if n == nil {
		return nil
	}
	if n.kind != unstable.Array || len(n.children) == 0 {
		n.want("a list of points, such as [[0, 0, 0], [1, 0, 0]]")
		return nil
	}
	for _, point := range n.children {
		placed := mgl32.TransformCoordinate(point.triple("a point, [x, y, z]", anyNumber), transform)
		if isOutOfReach(placed[:]) {
			point.failf("%w", errOutOfReach)
		}
		points = append(points, placed)
	}
	return points
}

// A stretch is the part of a polyline from one point to the next.
type stretch struct {
	*polyline
	from int
}

// drawLines makes one object of the lines that have the same name and style.
func drawLines(lines []polyline, width float32) (objects []scenes.SplatObject) {
	var all []stretch
	var groups [][]stretch
	indices := map[[2]string]int{}
	for i := range lines {
		line := &lines[i]
		key := [2]string{line.name, spellSplatStyle(line.overrides)}
		if _, known := indices[key]; !known {
			indices[key], groups = len(groups), append(groups, nil)
		}
		start := len(all)
		for from := range len(line.points) - 1 {
			all = append(all, stretch{line, from})
		}
		groups[indices[key]] = append(groups[indices[key]], all[start:]...)
	}
	radius := cmp.Or(width/2, linesOf(all, 0).DefaultRadius())
	for _, group := range groups {
		objects = append(objects, scenes.SplatObject{
			Name: group[0].name, Cloud: linesOf(group, radius).Cloud(), Transform: mgl32.Ident4(), Overrides: group[0].overrides,
		})
	}
	return objects
}

func linesOf(stretches []stretch, radius float32) strokes.Lines {
	return strokes.Lines{
		Count: len(stretches),
		Ends: func(i int) (from, to mgl32.Vec3) {
			s := stretches[i]
			return s.points[s.from], s.points[s.from+1]
		},
		Look: func(i int, share float32) strokes.Look {
			s := stretches[i]
			look := s.looks[s.from].Mix(s.looks[s.from+1], share)
			look.Radius = cmp.Or(look.Radius, radius)
			return look
		},
	}
}
