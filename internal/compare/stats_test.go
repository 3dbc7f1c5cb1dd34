package compare

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(math.Abs(b), 1) }

func drawSeries(t *rapid.T, runs, frames int) series {
	return rapid.SliceOfN(rapid.SliceOfN(rapid.Float64Range(1e-3, 1e4), frames, frames), runs, runs).Draw(t, "series")
}

func (s series) scaled(factor func(run, frame int) float64) series {
	scaled := make(series, len(s))
	for run := range s {
		for frame, time := range s[run] {
			scaled[run] = append(scaled[run], time*factor(run, frame))
		}
	}
	return scaled
}

func TestMedianAndSpread(t *testing.T) {
	// Pooled, these frames would have the median 5.
	s := series{{1, 2, 9}, {3, 4, 8}, {5, 6, 700}}
	if s.median() != 4 || s.spread() != (8-3)/2.0 {
		t.Errorf("got %v ± %v", s.median(), s.spread())
	}
	if one := (series{{7}}); one.median() != 7 || one.spread() != 0 {
		t.Errorf("one frame gives %v ± %v", one.median(), one.spread())
	}
}

func TestStudentTable(t *testing.T) {
	for i, point := range studentT {
		freedom := float64(i + 1)
		scale := math.Gamma((freedom+1)/2) / math.Gamma(freedom/2) / math.Sqrt(freedom*math.Pi)
		const steps = 10000
		var area float64
		for step := range steps {
			x := (float64(step) + 0.5) * point / steps
			area += 2 * scale * math.Pow(1+x*x/freedom, -(freedom+1)/2) * point / steps
		}
		if math.Abs(area-0.95) > 1e-4 {
			t.Errorf("±%v holds %.5f of the distribution with %v degrees of freedom", point, area, freedom)
		}
	}
}

func TestNoiseRule(t *testing.T) {
	for name, c := range map[string]struct {
		runs  []float64
		noise bool
	}{
		"steady gain":        {[]float64{0.9, 0.91, 0.89}, false},
		"steady loss":        {[]float64{1.03, 1.03, 1.03}, false},
		"steady but tiny":    {[]float64{1.01, 1.01, 1.01}, true},
		"one run disagrees":  {[]float64{0.8, 0.8, 1.05}, true},
		"agreed but erratic": {[]float64{0.99, 0.9, 0.7}, true},
		"a single run":       {[]float64{0.1}, true},
	} {
		ones := slices.Repeat(series{{1, 1}}, len(c.runs))
		if got := ones.scaled(func(run, _ int) float64 { return c.runs[run] }).over(ones); got.WithinNoise != c.noise {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestRatioProperties(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		runs, frames := rapid.IntRange(1, 14).Draw(t, "runs"), rapid.IntRange(1, 8).Draw(t, "frames")
		a, b, drift := drawSeries(t, runs, frames), drawSeries(t, runs, frames), drawSeries(t, runs, frames)
		if self := a.over(a); self.Ratio != 1 || !self.WithinNoise {
			t.Fatalf("against itself: %+v", self)
		}
		there, back := a.over(b), b.over(a)
		if !near(there.Ratio*back.Ratio, 1) || there.WithinNoise != back.WithinNoise {
			t.Fatalf("%+v one way, %+v the other", there, back)
		}
		drifted := func(run, frame int) float64 { return drift[run][frame] }
		if got := a.scaled(drifted).over(b.scaled(drifted)); !near(got.Ratio, there.Ratio) {
			t.Fatalf("drift moves the ratio from %v to %v", there.Ratio, got.Ratio)
		}
		doubled := a.scaled(func(int, int) float64 { return 2 })
		if got := doubled.over(a); !near(got.Ratio, 2) || got.WithinNoise != (runs == 1) {
			t.Fatalf("twice the time gives %+v", got)
		}
		if !near(doubled.median(), 2*a.median()) || !near(doubled.spread(), 2*a.spread()) {
			t.Fatalf("median and spread do not scale")
		}
	})
}

// Each run has a bias of its own, which no number of frames averages away.
func TestFalseWinnersAreRareAndTrueOnesFound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noisy := func(time float64) series {
		s := make(series, DefaultRuns)
		for run := range s {
			bias := 0.03 * random.NormFloat64()
			for range 20 {
				s[run] = append(s[run], time*math.Exp(bias+0.05*random.NormFloat64()))
			}
		}
		return s
	}
	const trials = 2000
	var falseWinners, found int
	for range trials {
		if !noisy(1).over(noisy(1)).WithinNoise {
			falseWinners++
		}
		if noisy(1.3).over(noisy(1)).slower() {
			found++
		}
	}
	if falseWinners > 0.05*trials || found < 0.95*trials {
		t.Errorf("in %d trials: %d false winners, and a 30%% loss found %d times", trials, falseWinners, found)
	}
}
