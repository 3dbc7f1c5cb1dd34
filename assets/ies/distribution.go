package ies

import (
	"fmt"
	"math"
	"slices"
)

// distribution is a table without symmetry, and the system of its angles.
type distribution struct {
	table
	system string
}

// candela is the intensity at gamma degrees from the aim, in the half-plane c.
func (d *distribution) candela(gamma, c float64) float64 {
	if d.system == "C" {
		return d.at(gamma, d.horizontal[0]+wrap(c-d.horizontal[0]))
	}
	// Seen from behind, with the 0° half-plane at the top, the 90° one is on the left.
	sinGamma, ahead := math.Sincos(radians(gamma))
	sinC, cosC := math.Sincos(radians(c))
	up, right := sinGamma*cosC, -sinGamma*sinC
	if d.system == "B" {
		return d.at(degrees(math.Atan2(up, ahead)), degrees(math.Asin(right)))
	}
	return d.at(degrees(math.Asin(up)), degrees(math.Atan2(right, ahead)))
}

func (l *Luminaire) unfold(measured table) (*distribution, error) {
	d := &distribution{table: measured, system: l.Type}
	vertical, horizontal := [2]float64{-180, 180}, [2]float64{-180, 180}
	if l.Type == "C" {
		vertical[0], horizontal[1] = 0, min(measured.horizontal[0], 360)+360
	}
	switch {
	case !within(measured.vertical, vertical):
		return nil, rangeError(l.Type, "vertical", measured.vertical, vertical)
	case !within(measured.horizontal, horizontal):
		return nil, rangeError(l.Type, "horizontal", measured.horizontal, horizontal)
	case span(measured.vertical) == 0, l.Type != "C" && span(measured.horizontal) == 0:
		return nil, fmt.Errorf("the type %s table has one angle where it needs a range", l.Type)
	case l.Type == "C":
		l.unfoldRound(&d.table)
	default:
		l.unfoldFlood(&d.table)
	}
	return d, nil
}

func span(angles []float64) float64 { return last(angles) - angles[0] }

func within(angles []float64, limits [2]float64) bool {
	return covers(limits[:], angles[0]) && covers(limits[:], last(angles))
}

func rangeError(system, kind string, angles []float64, limits [2]float64) error {
	return fmt.Errorf("the %s angles run from %g to %g, but type %s allows %g to %g",
		kind, angles[0], last(angles), system, limits[0], limits[1])
}

// unfoldRound completes the circle of a type C table, and repeats its first plane a turn later.
func (l *Luminaire) unfoldRound(t *table) {
	first, end := t.horizontal[0], last(t.horizontal)
	base := 90 * math.Floor(first/90)
	step := widestStep(t.horizontal)
	switch reach := end - base - angleTolerance; {
	case first == end:
		l.Symmetry = "axial"
	case reach <= 90:
		l.Symmetry = "quadrant"
		t.horizontal, t.planes = mirror(t.horizontal, t.planes, base)
		t.horizontal, t.planes = mirror(t.horizontal, t.planes, base-90)
	case reach <= 180:
		l.Symmetry = "bilateral 0-180"
		if math.Mod(base, 180) != 0 {
			l.Symmetry = "bilateral 90-270"
		}
		t.horizontal, t.planes = mirror(t.horizontal, t.planes, base)
	default:
		l.Symmetry = "none"
	}
	t.horizontal = slices.Concat(t.horizontal, []float64{max(t.horizontal[0]+360, last(t.horizontal))})
	t.planes = slices.Concat(t.planes, t.planes[:1])
	if gap := widestStep(t.horizontal); first != end && gap > 2*step+angleTolerance {
		l.warnf("the horizontal angles run only from %g to %g; a gap of %g° is interpolated", first, end, gap)
	}
}

// unfoldFlood mirrors each range of a type A or B table that starts at 0.
func (l *Luminaire) unfoldFlood(t *table) {
	sideways, upwards := t.horizontal[0] == 0, t.vertical[0] == 0
	l.Symmetry = "none"
	if upwards {
		l.Symmetry = "up-down"
		angles := t.vertical
		t.planes = slices.Clone(t.planes)
		for i, plane := range t.planes {
			t.vertical, t.planes[i] = mirror(angles, plane, 0)
		}
	}
	if sideways {
		l.Symmetry = "left-right"
		t.horizontal, t.planes = mirror(t.horizontal, t.planes, 0)
	}
	if sideways && upwards {
		l.Symmetry = "quadrant"
	}
}

// mirror puts the samples' reflection in an angle that lies below them before them.
func mirror[T any](angles []float64, samples []T, about float64) ([]float64, []T) {
	lowest := angles[0]
	angles, samples = slices.Concat(angles, angles), slices.Concat(samples, samples)
	for i := range len(angles) / 2 {
		source := len(angles) - 1 - i
		angles[i], samples[i] = min(lowest, 2*about-angles[source]), samples[source]
	}
	return angles, samples
}

func widestStep(angles []float64) (widest float64) {
	for i := 1; i < len(angles); i++ {
		widest = max(widest, angles[i]-angles[i-1])
	}
	return widest
}

// wrap brings an angle into the first turn.
func wrap(angle float64) float64 { return angle - 360*math.Floor(angle/360) }

func radians(angle float64) float64 { return angle * math.Pi / 180 }

func degrees(angle float64) float64 { return angle * 180 / math.Pi }
