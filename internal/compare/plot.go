package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// plot is a line chart. Its coordinates are percentages of its area, from the top left.
type plot struct {
	XTicks, YTicks []tick
	// Dividers are where one run ends and the next begins.
	Dividers []float64
	// Lines has one for each variant.
	Lines  []line
	Dotted bool
}

type tick struct {
	At    float64
	Label string
}

type line struct {
	Name   string
	Points []point
}

type point struct {
	X, Y  float64
	Label string
}

// percent places a value between two ends, rounded to keep the page short.
func percent(value, first, last float64) float64 {
	if first == last {
		return 50
	}
	return math.Round(1e4*(value-first)/(last-first)) / 100
}

// timeAxis is logarithmic, so that equal ratios look equal. It returns round
// ticks that enclose the times, which must be positive, and what places a time.
func timeAxis(times []float64) (ticks []tick, place func(float64) float64) {
	low, high := slices.Min(times), slices.Max(times)
	steps := []float64{1}
	switch {
	case high < 4*low:
		steps = []float64{1, 1.5, 2, 3, 4, 5, 7}
	case high < 200*low:
		steps = []float64{1, 2, 5}
	}
	var marks []float64
	for exponent := int(math.Floor(math.Log10(low))) - 1; len(marks) < 2 || marks[len(marks)-1] < high; exponent++ {
		for _, step := range steps {
			if mark := step * math.Pow10(exponent); mark <= low {
				marks = []float64{mark}
			} else if len(marks) < 2 || marks[len(marks)-1] < high {
				marks = append(marks, mark)
			}
		}
	}
	place = func(time float64) float64 {
		return percent(math.Log(time), math.Log(marks[len(marks)-1]), math.Log(marks[0]))
	}
	for _, mark := range marks {
		ticks = append(ticks, tick{place(mark), strconv.FormatFloat(mark, 'g', 6, 64)})
	}
	return ticks, place
}

// fitTimes turns the points' Y from milliseconds into places.
func (p *plot) fitTimes() {
	var times []float64
	for _, l := range p.Lines {
		for _, point := range l.Points {
			times = append(times, point.Y)
		}
	}
	ticks, place := timeAxis(times)
	p.YTicks = ticks
	for _, l := range p.Lines {
		for i := range l.Points {
			l.Points[i].Y = place(l.Points[i].Y)
		}
	}
}

// framePlot shows the total of every frame, run after run.
func (c *contest) framePlot(runs int) *plot {
	p := &plot{}
	for run := range runs {
		p.XTicks = append(p.XTicks, tick{percent(float64(run)+0.5, 0, float64(runs)), fmt.Sprint("run ", run+1)})
		p.Dividers = append(p.Dividers, percent(float64(run+1), 0, float64(runs)))
	}
	for _, e := range c.entries {
		l := line{Name: e.Name}
		for i, f := range e.Frames {
			l.Points = append(l.Points, point{X: percent(float64(i)+0.5, 0, float64(len(e.Frames))), Y: f.Total})
		}
		p.Lines = append(p.Lines, l)
	}
	p.fitTimes()
	return p
}

// sweepPlot shows the median total against the logarithm of the light count. It is nil without a sweep.
func (r *result) sweepPlot() *plot {
	if len(r.Contests) < 2 {
		return nil
	}
	contests := slices.SortedFunc(slices.Values(r.Contests), func(a, b *contest) int { return cmp.Compare(a.AddedLights, b.AddedLights) })
	level := func(c *contest) float64 { return math.Log1p(float64(c.AddedLights)) }
	p := &plot{Lines: make([]line, len(contests[0].entries)), Dotted: true}
	for _, c := range contests {
		x := percent(level(c), level(contests[0]), level(contests[len(contests)-1]))
		p.XTicks = append(p.XTicks, tick{x, strconv.Itoa(c.AddedLights)})
		for i, e := range c.entries {
			label := fmt.Sprintf("%s: %s ms", e.Name, timeCell(e.Total, 0).Value)
			p.Lines[i] = line{e.Name, append(p.Lines[i].Points, point{x, e.Total, label})}
		}
	}
	p.fitTimes()
	return p
}

// bar is a variant's frame, cut into the CPU's time and the GPU's stages.
type bar struct {
	Name, Total string
	Parts       []part
}

type part struct {
	Label, Time string
	// Width is a percentage of the longest bar.
	Width float64
}

func (c *contest) bars() []bar {
	var longest float64
	for _, e := range c.entries {
		longest = max(longest, e.CPU+e.Frame)
	}
	var bars []bar
	for _, e := range c.entries {
		b := bar{Name: e.Name, Total: timeCell(e.Total, 0).Value}
		add := func(label string, time float64) {
			b.Parts = append(b.Parts, part{label, timeCell(time, 0).Value, percent(time, 0, longest)})
		}
		add(cpuTime.label, e.CPU)
		rest := e.Frame
		for _, q := range stageTimes {
			add(q.label, *q.in(&e.times))
			rest -= *q.in(&e.times)
		}
		add("other", max(rest, 0))
		bars = append(bars, b)
	}
	return bars
}
