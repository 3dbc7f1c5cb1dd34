package scenefile

import (
	"iter"

	"github.com/go-gl/mathgl/mgl32"
)

// maxLights is for the whole scene, with its assets' lights.
const maxLights = 1 << 20

var copyCount = interval{1, maxLights, "a whole number from 1 to 1048576"}

// grid repeats a light along up to three steps.
type grid struct {
	counts [3]int
	steps  [3]mgl32.Vec3
}

func readGrid(t *table) grid {
	g := grid{counts: [3]int{1, 1, 1}}
	switch count := t.get("count"); {
	case count == nil:
		t.forbid("only a light with a count has copies to space", "step", "spacing")
	case count.isNumber():
		t.forbid("a row takes a step; spacing goes with count = [x, y, z]", "spacing")
		t.require("step", "[1.5, 0, 0]")
		g.counts[0], g.steps[0] = count.whole(copyCount), t.vector("step")
	default:
		if !count.isList(3) {
			count.want("a number or [x, y, z]")
		}
		t.forbid("a grid takes a spacing; step goes with a single count", "step")
		t.require("spacing", "[1.5, 0, 2]")
		if spacing := t.get("spacing"); spacing != nil && count.isList(3) {
			for axis, distance := range spacing.factors(anyNumber) {
				g.counts[axis], g.steps[axis][axis] = count.children[axis].whole(copyCount), distance
			}
		}
	}
	return g
}

func (g grid) size() int { return g.counts[0] * g.counts[1] * g.counts[2] }

// positions starts at origin, and runs along the first step fastest.
func (g grid) positions(origin mgl32.Vec3) iter.Seq[mgl32.Vec3] {
	return func(yield func(mgl32.Vec3) bool) {
		for index := range g.size() {
			position := origin
			for axis, step := range g.steps {
				position = position.Add(step.Mul(float32(index % g.counts[axis])))
				index /= g.counts[axis]
			}
			if !yield(position) {
				return
			}
		}
	}
}
