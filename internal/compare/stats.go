package compare

import (
	"math"
	"slices"

	"driftview/internal/app"
)

// leastDifference is the ratio below which no winner is named, however steady
// the runs: a bias that lasts through a whole process does not show between them.
const leastDifference = 1.02

// series is one time of one variant, by run and then by frame. No run is empty.
type series [][]float64

func (s series) runMedians() []float64 {
	medians := make([]float64, len(s))
	for run, frames := range s {
		medians[run] = app.Median(frames)
	}
	return medians
}

// median is the median of the runs' medians.
func (s series) median() float64 { return app.Median(s.runMedians()) }

// spread is half the interquartile range of all the frames.
func (s series) spread() float64 {
	sorted := slices.Sorted(slices.Values(slices.Concat(s...)))
	return max(quantile(sorted, 0.75)-quantile(sorted, 0.25), 0) / 2
}

func quantile(sorted []float64, share float64) float64 {
	whole, fraction := math.Modf(share * float64(len(sorted)-1))
	below, above := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return below + fraction*(above-below)
}

// ratio is one variant's time over another's.
type ratio struct {
	Ratio float64 `json:"ratio"`
	// Interval holds the true ratio with 95% confidence. One run gives none.
	Interval    *[2]float64 `json:"ratio_interval"`
	WithinNoise bool        `json:"within_noise"`
}

func (r ratio) slower() bool { return !r.WithinNoise && r.Ratio > 1 }

// over divides each frame by the other's frame of the same round, which cancels
// what slowed both. Frames of one run share their memory and their moment, so
// only whole runs count as independent trials.
func (s series) over(other series) ratio {
	logs := make(series, len(s))
	for run, frames := range s {
		for i, time := range frames {
			logs[run] = append(logs[run], math.Log(time)-math.Log(other[run][i]))
		}
	}
	r := ratio{Ratio: math.Exp(logs.median()), WithinNoise: true}
	if len(s) > 1 {
		mean, margin := confidence(logs.runMedians())
		r.Interval = &[2]float64{math.Exp(mean - margin), math.Exp(mean + margin)}
		slower := r.Interval[0] > 1 && r.Ratio > leastDifference
		faster := r.Interval[1] < 1 && r.Ratio < 1/leastDifference
		r.WithinNoise = !slower && !faster
	}
	return r
}

// studentT is the 97.5% point of Student's distribution, from one degree of freedom.
// The last entry serves for all beyond it, and errs towards noise.
var studentT = []float64{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228}

// confidence is the 95% interval of the mean of two or more values.
func confidence(values []float64) (mean, margin float64) {
	count := float64(len(values))
	for _, value := range values {
		mean += value / count
	}
	var squares float64
	for _, value := range values {
		squares += (value - mean) * (value - mean)
	}
	return mean, studentT[min(len(values)-1, len(studentT))-1] * math.Sqrt(squares/(count-1)/count)
}
