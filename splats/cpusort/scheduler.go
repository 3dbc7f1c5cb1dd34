package cpusort

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/parallel"
)

// An order is replaced once the view has turned this far from it, or has
// turned at all and moved this share of the bounds along its axis.
const (
	maxTurn = 3 * math.Pi / 180
	maxMove = 0.05
)

// A Scheduler keeps an order of splats for a moving camera. Its methods are for one goroutine.
type Scheduler struct {
	// points are the centres as offsets from their middle, where a float32 has the most
	// digits for their depths. Each load has its own, since a sort may still read the last.
	points []mgl32.Vec3
	// size is the diagonal of the bounds of most points.
	size       float32
	generation int

	wanted view
	shown  ordering
	// flight is the sort under way, if any. It owns the sorter and the spare order.
	flight *flight
	sorter sorter
	spare  []uint32
	// launch starts a flight's work. Tests hold it back.
	launch func(work func())
}

// A view has a forward of unit length, or zero.
type view struct{ eye, forward mgl32.Vec3 }

// turnTo is the chord between the directions, which for small angles is the angle.
func (v view) turnTo(other view) float32 { return v.forward.Sub(other.forward).Len() }

// An ordering is an order, and what it was made for.
type ordering struct {
	view
	generation int
	order      []uint32
}

type flight struct {
	ordering
	// finish does the sort, or waits for whoever is doing it.
	finish func()
	done   atomic.Bool
	// superseded says that an exact order has been shown since it started.
	superseded bool
}

// New returns a scheduler with its first [Scheduler.Load].
func New(positions []mgl32.Vec3) *Scheduler {
	s := &Scheduler{launch: func(work func()) { go work() }}
	s.Load(positions)
	return s
}

// Load takes a copy of new or grown centres, and makes all earlier orders stale.
// A NaN marks an unused slot, which may come anywhere in an order.
func (s *Scheduler) Load(positions []mgl32.Vec3) {
	var middle, extent mgl32.Vec3
	for axis := range 3 {
		sample := appendSample(nil, positions, func(position *mgl32.Vec3) float32 { return position[axis] })
		middle[axis], extent[axis] = quantile(sample, 0.5), quantile(sample, 0.99)-quantile(sample, 0.01)
	}
	points := make([]mgl32.Vec3, len(positions))
	parallel.Runs(len(points), minRun, func(first, end int) {
		for i := first; i < end; i++ {
			to, from := &points[i], &positions[i]
			to[0], to[1], to[2] = from[0]-middle[0], from[1]-middle[1], from[2]-middle[2]
		}
	})
	s.points, s.size = points, extent.Len()
	s.generation++
}

// Update returns a permutation of the current load, from far to near, and whether it
// is another than the last call gave. It is good until the next call.
//
// With exact, and after a load, it waits for the order along this very forward.
// Otherwise it never waits, and sorts in the background once the view has strayed.
func (s *Scheduler) Update(eye, forward mgl32.Vec3, exact bool) (order []uint32, changed bool) {
	if s.wanted = (view{eye, forward.Normalize()}); !(s.wanted.forward.Len() < 2) {
		s.wanted.forward = mgl32.Vec3{} // a NaN would never equal itself
	}
	waits := exact || s.shown.generation != s.generation
	if s.flight != nil && (s.flight.done.Load() || waits && s.Pending()) {
		changed = s.land()
	}
	switch {
	case !s.Pending():
		if s.flight != nil {
			s.flight.superseded = true
		}
	case waits:
		s.prepareFlight()
		changed = s.land()
	case s.flight == nil && s.hasStrayed():
		s.prepareFlight()
		s.launch(s.flight.finish)
	}
	return s.shown.order, changed
}

// Pending reports whether the last order is not the exact one for the last view and
// load. Where the eye is makes no difference to an order along an axis.
func (s *Scheduler) Pending() bool {
	return s.shown.generation != s.generation || s.shown.forward != s.wanted.forward
}

// Close waits for the sort in flight, and lets go of the memory.
func (s *Scheduler) Close() {
	if s.flight != nil {
		s.flight.finish()
	}
	*s = Scheduler{launch: s.launch}
}

func (s *Scheduler) hasStrayed() bool {
	moved := s.wanted.eye.Sub(s.shown.eye).Dot(s.shown.forward)
	return s.shown.turnTo(s.wanted) >= maxTurn || mgl32.Abs(moved) >= maxMove*s.size
}

func (s *Scheduler) prepareFlight() {
	f, points := &flight{ordering: ordering{s.wanted, s.generation, s.spare}}, s.points
	f.finish = sync.OnceFunc(func() {
		f.order = resized(f.order, len(points))
		s.sorter.sort(f.order, points, f.forward)
		f.done.Store(true)
	})
	s.flight, s.spare = f, nil
}

// land waits for the flight, and shows its order unless that is stale or no better.
func (s *Scheduler) land() (shown bool) {
	s.flight.finish()
	result := s.flight.ordering
	shown = result.generation == s.generation && !s.flight.superseded &&
		(s.shown.generation != s.generation || result.forward == s.wanted.forward && s.Pending() || result.turnTo(s.wanted) < s.shown.turnTo(s.wanted))
	if shown {
		s.shown, result = result, s.shown
	}
	s.flight, s.spare = nil, result.order
	return shown
}
