package compare

import (
	"fmt"
	"slices"
	"time"

	"driftview/internal/app"
	"driftview/internal/framegraph"
	"driftview/renderer"
)

// DefaultFrames is how many frames a run times, unless they are slow.
const DefaultFrames = 60

const (
	// warmUpTime lets a GPU raise its clocks.
	warmUpTime = 250 * time.Millisecond
	// runTime is what the timed frames of one run may take by default.
	runTime = 3 * time.Second
	// framesPerPassFrame keeps down the extra frames that time single passes.
	framesPerPassFrame = 4
)

// drawer draws one variant's frame with the given number.
type drawer func(frame int, timing framegraph.Timing) (*renderer.Times, error)

// turns is the order of the variants in a round. Every other round is mirrored,
// and every run starts one variant later, so that none keeps a place.
func turns(variants, run, round int) []int {
	order := make([]int, variants)
	for place := range order {
		order[place] = (place + run) % variants
	}
	if round%2 != 0 {
		slices.Reverse(order)
	}
	return order
}

// framesThatFit is even, so that every round has its mirror image.
func framesThatFit(round time.Duration) int {
	return 2 * min(max(int(runTime/max(2*round, 1)), 1), DefaultFrames/2)
}

// time warms the variants up, and adds one run of frames to their entries.
func (c *contest) time(drawers []drawer, run int) error {
	if err := c.warmUp(drawers, run); err != nil {
		return err
	}
	// Passes get frames of their own, since a timestamp after every pass slows a frame.
	for round := range c.Frames + max(c.Frames/framesPerPassFrame, 1) {
		timing := framegraph.ByStage
		if round >= c.Frames {
			timing = framegraph.ByPass
		}
		for place, i := range turns(len(drawers), run, round) {
			times, err := drawers[i](round, timing)
			if err != nil {
				return fmt.Errorf("%s: %w", c.entries[i].Name, err)
			}
			c.record(c.entries[i], frame{Run: run, Number: round, Place: place}, times, timing)
		}
	}
	return nil
}

// warmUp also settles the number of frames if it is open. The first round does
// not tell it, since that compiles shaders and fills caches.
func (c *contest) warmUp(drawers []drawer, run int) error {
	var last time.Duration
	for round, start := 0, time.Now(); time.Since(start) < warmUpTime || round == 0 || round == 1 && c.Frames == 0; round++ {
		began := time.Now()
		for _, i := range turns(len(drawers), run, round) {
			if _, err := drawers[i](-1-round, framegraph.ByStage); err != nil {
				return fmt.Errorf("%s: %w", c.entries[i].Name, err)
			}
		}
		last = time.Since(began)
	}
	if c.Frames == 0 {
		c.Frames = framesThatFit(last)
		c.Shortened = c.Frames < DefaultFrames
	}
	return nil
}

func (c *contest) record(e *entry, f frame, took *renderer.Times, timing framegraph.Timing) {
	f.FrameTimes = app.FrameTimesOf(took)
	f.Total = f.Frame + f.CPU
	if timing == framegraph.ByStage {
		e.Frames = append(e.Frames, f)
		return
	}
	f.Passes = map[string]float64{}
	next := 0
	for _, span := range took.GPU {
		f.Passes[span.Pass] += span.Milliseconds
		// A pass that only this variant has goes after the one before it.
		at := slices.Index(c.passes, span.Pass)
		if at < 0 {
			at, c.passes = next, slices.Insert(c.passes, next, span.Pass)
		}
		next = at + 1
	}
	e.PassFrames = append(e.PassFrames, f)
}
