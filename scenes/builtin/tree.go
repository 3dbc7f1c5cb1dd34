package builtin

import (
	"math"

	"driftview/internal/scalar"
	"driftview/scenes"
	"driftview/scenes/shapes"
)

const (
	// forks is how many times the wood divides between the trunk and a twig.
	forks          = 5
	petalsPerSpray = 30
	fallenPetals   = 2000
)

// tree grows wood as a mesh, and notes where sprays of blossom hang.
type tree struct {
	chance dice
	wood   []shapes.Part
	sprays []vec
}

// cherryTree stands on the origin. Its blossom is splats, with the court's light baked in.
func cherryTree() *set {
	t := &tree{chance: newDice(7)}
	t.grow(vec{}, vec{-0.15, 1, 0.05}.Normalize(), 2.15, 0.3, 0)
	s := &set{dabs: t.blossom()}
	s.place(shapes.Merge(t.wood...), plain(vec{0.13, 0.08, 0.06}, 0.8), inPlace)
	return s
}

// grow adds a crooked limb and all that branches from it.
func (t *tree) grow(from, heading vec, length, radius float32, level int) {
	const joints = 3
	for range joints {
		heading = heading.Add(t.chance.inBall().Mul(0.3)).Normalize()
		to := from.Add(heading.Mul(length / joints))
		if level < forks {
			// Each piece starts inside the last, which closes the bend.
			t.wood = append(t.wood, rod(from.Sub(heading.Mul(0.3*radius)), to, radius, 0.88*radius, max(3, 10-2*level)))
		}
		if level >= forks-2 {
			t.sprays = append(t.sprays, to, mix(from, to, 0.5).Add(t.chance.inBall().Mul(0.25)))
		}
		from, radius = to, 0.88*radius
	}
	if level == forks {
		return
	}
	branches := 3
	if level == 0 {
		branches = 5
	}
	side := scenes.Perpendicular(heading, t.chance.inBall())
	for i := range branches {
		angle := 2 * math.Pi * float32(i) / float32(branches)
		outward := side.Mul(cos(angle)).Add(heading.Cross(side).Mul(sin(angle)))
		next := heading.Add(outward.Mul(t.chance.between(0.5, 1.1)))
		next[1] = 0.85*next[1] - 0.03*float32(level) // the crown spreads, and its twigs droop
		t.grow(from, next.Normalize(), length*t.chance.between(0.6, 0.88), 0.78*radius, level+1)
	}
}

// blossom colours each spray by how much of the lamps below and the moon above gets through the others.
func (t *tree) blossom() []dab {
	crown := newThicket(t.sprays)
	dabs := make([]dab, 0, len(t.sprays)*petalsPerSpray+fallenPetals)
	for _, spray := range t.sprays {
		toLamps := vec{-2, 0, 3}.Sub(spray).Normalize()
		toMoon := vec{-0.55, 0.7, 0.3}.Normalize()
		lamps, moon := crown.clearness(spray, toLamps), crown.clearness(spray, toMoon)
		for range petalsPerSpray {
			offset := t.chance.inBall()
			color := mix(vec{0.26, 0.11, 0.22}, vec{0.7, 0.54, 0.74}, moon*(0.6+0.4*offset.Dot(toMoon)))
			color = mix(color, vec{0.98, 0.52, 0.6}, scalar.Smoothstep(0, 0.6, lamps*(0.7+0.3*offset.Dot(toLamps))))
			color = mix(color, vec{1.05, 0.88, 0.84}, scalar.Smoothstep(0.3, 1, lamps*(0.6+0.4*offset.Dot(toLamps))))
			dabs = append(dabs, dab{
				position: spray.Add(offset.Mul(0.15)), facing: t.chance.inBall(), color: color.Mul(t.chance.between(0.85, 1.1)),
				size: t.chance.between(0.011, 0.02), opacity: 0.9,
			})
		}
	}
	for range fallenPetals {
		p := t.chance.inBall().Mul(3.2)
		p[1] = 0.02 - treeSpot[1]
		dabs = append(dabs, dab{position: p, facing: up, color: vec{0.8, 0.48, 0.54}.Mul(t.chance.between(0.6, 1)), size: 0.01, opacity: 0.8})
	}
	return dabs
}

// thicket counts sprays in the cells of a grid.
type thicket map[[3]int8]float32

const thicketCell = 0.4

func cellOf(p vec) (cell [3]int8) {
	for axis := range cell {
		cell[axis] = int8(math.Floor(float64(p[axis] / thicketCell)))
	}
	return cell
}

func newThicket(sprays []vec) thicket {
	t := thicket{}
	for _, spray := range sprays {
		t[cellOf(spray)]++
	}
	return t
}

// clearness is the share of light that reaches a point from a direction.
func (t thicket) clearness(p, toLight vec) float32 {
	var sprays float32
	for step := range 8 {
		sprays += t[cellOf(p.Add(toLight.Mul(thicketCell*float32(step+1))))]
	}
	return exp(-0.12 * sprays)
}
