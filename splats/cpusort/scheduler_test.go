package cpusort

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"
)

func heading(degrees float32) mgl32.Vec3 {
	sin, cos := math.Sincos(float64(mgl32.DegToRad(degrees)))
	return mgl32.Vec3{float32(sin), 0, float32(cos)}
}

// holdBack keeps the scheduler's background sorts until the test runs them.
func holdBack(s *Scheduler) *[]func() {
	held := new([]func())
	s.launch = func(work func()) { *held = append(*held, work) }
	return held
}

func TestNoOrderIsEverPartialOrStale(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var (
			points []mgl32.Vec3
			last   []uint32
			// asked has the directions since the order that is shown was asked for.
			asked   []mgl32.Vec3
			degrees float32
			eye     mgl32.Vec3
			racing  sync.WaitGroup
		)
		s := New(nil)
		held := holdBack(s)
		defer racing.Wait()
		defer s.Close()
		load := func(t *rapid.T) {
			count := rapid.OneOf(rapid.Just(len(points)), rapid.IntRange(0, 200)).Draw(t, "count")
			points, asked = scatter(rapid.IntRange(0, 2).Draw(t, "layout"), count, rapid.Uint64().Draw(t, "seed")), nil
			lent := slices.Clone(points)
			s.Load(lent)
			clear(lent)
			if !s.Pending() {
				t.Fatal("nothing is pending after a load")
			}
		}
		update := func(t *rapid.T) {
			degrees += rapid.SampledFrom([]float32{0, 1, -1, 4, -4, 100}).Draw(t, "turn")
			eye[2] += rapid.SampledFrom([]float32{0, 0.01, 5}).Draw(t, "move")
			exact, isFirst, forward := rapid.IntRange(0, 5).Draw(t, "exact") == 5, asked == nil, heading(degrees)
			asked = append(asked, forward)
			order, changed := s.Update(eye, forward, exact)
			if isFirst && !changed || !changed && !slices.Equal(order, last) {
				t.Fatal("a change is not reported")
			}
			if (exact || isFirst) && s.Pending() {
				t.Fatal("it did not wait")
			}
			if !s.Pending() {
				asked = asked[len(asked)-1:]
			}
			at := slices.IndexFunc(asked, func(forward mgl32.Vec3) bool { return checkOrder(order, points, forward) == nil })
			if at < 0 {
				t.Fatalf("the order suits this load from no direction since the last: %v", checkOrder(order, points, forward))
			}
			asked, last = asked[at:], slices.Clone(order)
		}
		deliver := func(run func(func())) func(*rapid.T) {
			return func(*rapid.T) {
				for _, work := range *held {
					run(work)
				}
				*held = nil
			}
		}
		load(t)
		t.Repeat(map[string]func(*rapid.T){
			"load": load, "update": update, "update again": update, "and again": update,
			"deliver": deliver(func(work func()) { work() }), "deliver at any time": deliver(racing.Go),
		})
	})
}

func TestSortsStartOneAtATimeWhenTheViewStrays(t *testing.T) {
	points := make([]mgl32.Vec3, 101)
	for i := range points {
		points[i][0] = float32(i)
	}
	s := New(points)
	held := holdBack(s)
	for i, step := range []struct {
		deliver          bool
		degrees, ahead   float32
		started          int
		changed, pending bool
	}{
		{changed: true},
		{ahead: 50},
		{degrees: 2.9, ahead: 4.8, pending: true},
		{degrees: 3.1, started: 1, pending: true},
		{degrees: 40, started: 1, pending: true},
		{deliver: true, degrees: 40, started: 2, changed: true, pending: true},
		{deliver: true, degrees: 40, started: 2, changed: true},
		{degrees: 41, ahead: 7, started: 3, pending: true},
		{deliver: true, degrees: 40, started: 3}, // the order from before is the better one
	} {
		if step.deliver {
			(*held)[len(*held)-1]()
		}
		_, changed := s.Update(mgl32.Vec3{0, 0, step.ahead}, heading(step.degrees), false)
		if len(*held) != step.started || changed != step.changed || s.Pending() != step.pending {
			t.Fatalf("step %d: %d sorts started, changed %v, pending %v; want %+v", i, len(*held), changed, s.Pending(), step)
		}
	}
}

func TestAStillCameraAllocatesNothing(t *testing.T) {
	s := New(scatter(0, 1000, 1))
	defer s.Close()
	for _, forward := range []mgl32.Vec3{{0, 0, 1}, {}, {nan, 0, 0}} {
		order, _ := s.Update(mgl32.Vec3{}, forward, true)
		if err := checkPermutation(order, 1000); err != nil {
			t.Error(err)
		}
		if allocations := testing.AllocsPerRun(10, func() {
			s.Update(mgl32.Vec3{}, forward, true)
			s.Update(mgl32.Vec3{}, forward, false)
		}); allocations > 0 {
			t.Errorf("along %v: %g allocations", forward, allocations)
		}
	}
}
