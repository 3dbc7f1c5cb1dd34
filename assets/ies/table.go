package ies

import (
	"math"
	"regexp"
	"slices"
)

const (
	metresPerFoot = 0.3048
	maxAngles     = 100_000
)

// table is the measurements, with a plane of vertical samples for each horizontal
// angle. Both lists of angles rise.
type table struct {
	vertical, horizontal []float64
	planes               [][]float64
}

var commaInNumber = regexp.MustCompile(`\d,\d`)

// readTable reads all that follows the tilt data.
func (l *Luminaire) readTable(stream *numbers) table {
	start := stream.at
	l.Lamps = int(math.Abs(stream.next("the number of lamps")))
	l.RatedLumens = float64(l.Lamps) * max(0, stream.next("the lumens of a lamp"))
	scale := stream.next("the candela multiplier")
	if scale <= 0 {
		stream.failf("the candela multiplier is %g; expected a number above 0", scale)
	}
	l.VerticalAngles = stream.whole("the number of vertical angles", 2, maxAngles)
	l.HorizontalAngles = stream.whole("the number of horizontal angles", 1, maxAngles)
	l.Type = [...]string{1: "C", 2: "B", 3: "A"}[stream.whole("the photometric type", 1, 3)]
	unit := [...]float64{1: metresPerFoot, 2: 1}[stream.whole("the unit of length", 1, 2)]
	width, length, height := stream.next("the width"), stream.next("the length"), stream.next("the height")
	l.Opening = newOpening(unit*width, unit*length, unit*height, l.Standard)
	scale *= l.readBallast(stream)
	l.Watts = stream.next("the watts")

	t := table{vertical: stream.list("a vertical angle", l.VerticalAngles)}
	requireRising(stream, "vertical", t.vertical)
	t.horizontal = stream.list("a horizontal angle", l.HorizontalAngles)
	passThroughZero(t.horizontal)
	requireRising(stream, "horizontal", t.horizontal)
	candela := stream.list("a candela value", l.VerticalAngles*l.HorizontalAngles)
	if stream.err != nil {
		return table{}
	}
	// Commas separate values, so decimal commas show only as too many of them.
	switch surplus := stream.surplus(); {
	case surplus > 0 && commaInNumber.MatchString(stream.text[start:stream.at]):
		stream.failf("the table has too many numbers, by %d; if its commas are decimal marks, change them to points", surplus)
	case surplus > 0:
		l.warnf("the table has too many numbers, by %d; the last are ignored", surplus)
	}
	if slices.Min(candela) < 0 {
		l.warnf("negative candela values are read as 0")
	}
	for i := range candela {
		candela[i] = max(0, candela[i]*scale)
	}
	t.planes = slices.Collect(slices.Chunk(candela, l.VerticalAngles))
	return t
}

// readBallast returns the factor by which the ballast scales the table.
func (l *Luminaire) readBallast(stream *numbers) float64 {
	factor := stream.next("the ballast factor")
	if factor <= 0 {
		l.warnf("the ballast factor of %g is read as 1", factor)
		factor = 1
	}
	// 1995 retired this field, and 2019 reused it for a code such as 1.10000.
	if lampFactor := stream.next("the ballast-lamp factor"); lampFactor > 0 && l.Standard < "LM-63-1995" {
		factor *= lampFactor
	}
	return factor
}

// passThroughZero makes planes that run from 270° over 0° to 90° rise.
func passThroughZero(angles []float64) {
	if len(angles) > 2 && angles[0] == 270 && angles[len(angles)-1] == 90 {
		for i, angle := range angles {
			if angle >= 270 {
				angles[i] -= 360
			}
		}
	}
}

func requireRising(stream *numbers, kind string, angles []float64) {
	for i := 1; i < len(angles); i++ {
		if angles[i] < angles[i-1] {
			stream.failf("the %s angles must rise, but %g follows %g", kind, angles[i], angles[i-1])
		}
	}
}

// locate finds the samples on each side of angle, and the share of the second.
// Beyond an end it gives that end.
func locate(angles []float64, angle float64) (below, above int, share float64) {
	above, exact := slices.BinarySearch(angles, angle)
	switch {
	case above == len(angles):
		return above - 1, above - 1, 0
	case exact || above == 0:
		return above, above, 0
	}
	return above - 1, above, (angle - angles[above-1]) / (angles[above] - angles[above-1])
}

func mix(a, b, share float64) float64 { return a + (b-a)*share }

// at interpolates in the file's own angles. What was not measured is dark.
func (t *table) at(vertical, horizontal float64) float64 {
	if !covers(t.vertical, vertical) || !covers(t.horizontal, horizontal) {
		return 0
	}
	low, high, up := locate(t.vertical, vertical)
	left, right, across := locate(t.horizontal, horizontal)
	return mix(mix(t.planes[left][low], t.planes[left][high], up), mix(t.planes[right][low], t.planes[right][high], up), across)
}

func covers(angles []float64, angle float64) bool {
	return angle >= angles[0]-angleTolerance && angle <= last(angles)+angleTolerance
}

func last[T any](list []T) T { return list[len(list)-1] }
