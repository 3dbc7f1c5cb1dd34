package ies

import (
	"math"
	"slices"

	"driftview/scenes"
)

const (
	// angleTolerance allows for angles that were printed with two decimals.
	angleTolerance = 0.0051
	// fineSteps, a quarter of a degree each, bound the ramp from a lit edge to the dark.
	fineSteps = 720
	// floodPlanes is for types A and B, whose angles lie on no grid about the aim.
	floodPlanes = 360

	maxSteps   = 3600
	maxPlanes  = 720
	maxSamples = 1 << 20
)

// resample makes the profile.
func (l *Luminaire) resample(d *distribution) {
	steps, planes := l.chooseGrid(d)
	l.Profile = &scenes.Profile{Vertical: steps + 1, Horizontal: planes, Values: make([]float32, 0, (steps+1)*planes)}
	l.rings = make([]float64, steps+1)
	for plane := range planes {
		for step := range l.rings {
			candela := d.candela(float64(180*step)/float64(steps), float64(360*plane)/float64(planes))
			l.Profile.Values = append(l.Profile.Values, float32(candela/l.PeakCandela))
			l.rings[step] += candela / float64(planes)
		}
	}
}

// chooseGrid returns the number of steps from 0° to 180°, and of half-planes.
func (l *Luminaire) chooseGrid(d *distribution) (steps, planes int) {
	if d.system != "C" {
		// The file's two axes lie in the profile's planes, so these can be exact.
		steps, _ = divide(180, slices.Concat(d.vertical, d.horizontal), fineSteps, maxSamples/floodPlanes-1)
		return steps, floodPlanes
	}
	planes, planesFit := 1, true
	if l.Symmetry != "axial" {
		planes, planesFit = divide(360, d.horizontal, 1, maxPlanes)
	}
	least := 1
	if d.hasLitEdge() {
		least = fineSteps
	}
	steps, stepsFit := divide(180, d.vertical, least, min(maxSteps, maxSamples/planes-1))
	if !stepsFit || !planesFit {
		l.warnf("the angles fit no regular grid of a usable size, so they are resampled at %d × %d", steps+1, planes)
	}
	return steps, planes
}

// divide finds the fewest equal parts of an arc whose ends fall on all the angles.
// Failing that it gives many, in a number that still has an end at each right angle.
func divide(arc float64, angles []float64, least, most int) (parts int, fits bool) {
	missed := 0 // an angle that one grid misses is likely to be missed by the next
	for _, tolerance := range [...]float64{1e-9, angleTolerance} {
		for parts := least; parts <= most; parts++ {
			step := arc / float64(parts)
			misses := func(angle float64) bool { return math.Abs(angle-step*math.Round(angle/step)) > tolerance }
			if misses(angles[missed]) {
				continue
			}
			if missed = slices.IndexFunc(angles, misses); missed < 0 {
				return parts, true
			}
		}
	}
	return most - most%360, false
}

// hasLitEdge reports whether a type C table stops short of a pole while there is still light.
func (t *table) hasLitEdge() bool {
	return slices.ContainsFunc(t.planes, func(plane []float64) bool {
		return t.vertical[0] > 0 && plane[0] > 0 || last(t.vertical) < 180 && last(plane) > 0
	})
}
