package compare

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"driftview/internal/app"
	"driftview/internal/framegraph"
	"driftview/renderer"
)

func TestTurnsAreFair(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count, run, round := rapid.IntRange(1, maxVariants).Draw(t, "count"), rapid.IntRange(0, 20).Draw(t, "run"), rapid.IntRange(0, 99).Draw(t, "round")
		both := slices.Concat(turns(count, run, round), turns(count, run, round+1))
		var leaders []int
		for later := range count {
			leaders = append(leaders, turns(count, run+later, round)[0])
		}
		for i := range count {
			if at := slices.Index(both[:count], i); at < 0 || both[len(both)-1-at] != i || !slices.Contains(leaders, i) {
				t.Fatalf("variant %d in the rounds %v, with the leaders %v", i, both, leaders)
			}
		}
	})
}

func TestFramesThatFit(t *testing.T) {
	for round, want := range map[time.Duration]int{0: 60, time.Millisecond: 60, 200 * time.Millisecond: 14, time.Minute: 2} {
		if got := framesThatFit(round); got != want {
			t.Errorf("rounds of %v give %d frames, want %d", round, got, want)
		}
	}
}

func TestVariantsDrawTheSameFramesAndWarmUpIsNotCounted(t *testing.T) {
	c := newContest([]variant{{name: "a"}, {name: "b"}}, app.DefaultOptions(), 4)
	drawn := make([][]int, 2)
	var drawers []drawer
	for i := range drawn {
		drawers = append(drawers, func(frame int, _ framegraph.Timing) (*renderer.Times, error) {
			drawn[i] = append(drawn[i], frame)
			time.Sleep(time.Millisecond)
			spans := []framegraph.Span{{Pass: "first"}, {Pass: "own"}, {Pass: "last", Milliseconds: float64(frame)}}
			return &renderer.Times{CPU: time.Second, GPU: slices.Delete(spans, 1, 2-i)}, nil
		})
	}
	if err := c.time(drawers, 0); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(drawn[0], drawn[1]) || drawn[0][0] >= 0 {
		t.Errorf("frames drawn: %v", drawn)
	}
	if got := c.entries[1].series(totalTime); !slices.Equal(got[0], []float64{1000, 1001, 1002, 1003}) {
		t.Errorf("totals: %v", got)
	}
	if !slices.Equal(c.passes, []string{"first", "own", "last"}) {
		t.Errorf("passes: %v", c.passes)
	}
}
