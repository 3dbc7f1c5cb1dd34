package ies

import (
	"math"
	"slices"
)

func (l *Luminaire) findPeak(measured table) {
	for h, plane := range measured.planes {
		for v, candela := range plane {
			if candela > l.PeakCandela {
				l.PeakCandela, l.PeakVertical, l.PeakHorizontal = candela, measured.vertical[v], measured.horizontal[h]
			}
		}
	}
}

// measure finds the flux and the widths of the beam.
func (l *Luminaire) measure(d *distribution) {
	l.Lumens = l.Flux(0, math.Pi, func(float64) float64 { return 1 })
	const perDegree = 20
	circle := make([]float64, 360*perDegree)
	for i, c := range [...]float64{0, 90} {
		for sample := range circle {
			if gamma := (float64(sample) + 0.5) / perDegree; gamma < 180 {
				circle[sample] = d.candela(gamma, c)
			} else {
				circle[sample] = d.candela(360-gamma, c+180)
			}
		}
		l.BeamAngle[i] = math.Round(10*float64(litArc(circle, 0.5))/perDegree) / 10
		l.FieldAngle[i] = math.Round(10*float64(litArc(circle, 0.1))/perDegree) / 10
	}
}

// litArc is the length of the shortest arc that holds every sample above a share of
// the greatest. It spans the dip in a batwing.
func litArc(circle []float64, share float64) int {
	peak := slices.Max(circle)
	start := slices.Index(circle, peak)
	var dark, longestDark int
	for i := range circle {
		if circle[(start+i)%len(circle)] > share*peak {
			dark = 0
		} else {
			dark++
		}
		longestDark = max(longestDark, dark)
	}
	return len(circle) - longestDark
}

// Flux is the lumens between two angles from the aim, in radians, of which the
// smooth function passed says what share counts at each angle.
func (l *Luminaire) Flux(from, to float64, passed func(angle float64) float64) float64 {
	// Simpson's rule is applied within each step, where the profile is linear.
	widestSlice := (to - from) / 256
	step := math.Pi / float64(len(l.rings)-1)
	var sum float64
	for i := range len(l.rings) - 1 {
		low, high := max(from, float64(i)*step), min(to, float64(i+1)*step)
		if low >= high {
			continue
		}
		ring := func(angle float64) float64 {
			return mix(l.rings[i], l.rings[i+1], angle/step-float64(i)) * passed(angle) * 2 * math.Pi * math.Sin(angle)
		}
		count := math.Ceil((high - low) / widestSlice)
		width := (high - low) / count
		for slice := range int(count) {
			start := low + float64(slice)*width
			sum += (ring(start) + 4*ring(start+width/2) + ring(start+width)) * width / 6
		}
	}
	return sum
}
