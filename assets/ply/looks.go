package ply

import (
	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/plainmesh"
	"driftview/scenes"
	"driftview/scenes/strokes"
)

// looks reads what the rows of a vertex or edge table say of their colour, opacity and size.
type looks struct {
	*table
	// Each of these is nil if the table lacks it.
	colors, alpha, radius, diameter []column
	shares                          func(row int) float64
}

func newLooks(t *table, p *palette, scene *scenes.Scene) *looks {
	l := &looks{
		table: t, colors: t.colorColumns(), alpha: t.find([]string{"alpha"}, []string{"diffuse_alpha"}),
		radius: t.find([]string{"radius"}), diameter: t.find([]string{"width"}, []string{"diameter"}), shares: p.shares(t),
	}
	// Some exporters write a column that they have no values for.
	for _, columns := range []*[]column{&l.alpha, &l.radius, &l.diameter} {
		if *columns != nil && t.count > 0 && !t.hasPositive((*columns)[0]) {
			scene.Warnf("an alpha, radius or width that is nowhere above 0 is ignored")
			*columns = nil
		}
	}
	return l
}

func (t *table) hasPositive(c column) bool {
	for row := range t.count {
		if t.value(t.row(row), c) > 0 {
			return true
		}
	}
	return false
}

func (l *looks) hasSize() bool { return l.radius != nil || l.diameter != nil }

func plainLook(radius float32) strokes.Look {
	return strokes.Look{Color: mgl32.Vec3{plainmesh.Gray, plainmesh.Gray, plainmesh.Gray}, Opacity: 1, Radius: radius}
}

// read replaces those parts of look that a row has.
func (l *looks) read(look *strokes.Look, index int) {
	row := l.row(index)
	for channel, c := range l.colors {
		look.Color[channel] = l.channel(row, c)
	}
	if l.alpha != nil {
		look.Opacity = min(max(l.channel(row, l.alpha[0]), 0), 1)
	}
	if l.radius != nil {
		look.Radius = max(float32(l.value(row, l.radius[0])), 0)
	} else if l.diameter != nil {
		look.Radius = max(float32(l.value(row, l.diameter[0])/2), 0)
	}
}
