// Package cpusort orders splats from far to near on the CPU, and decides when to.
//
// The sort is one stable counting sort with 16-bit keys:
//
//  1. A sample of the depths gives their median, and depths count from there.
//  2. A depth's sign, exponent and first three bits name its band, so there are
//     bands for any scale. The sample shares the keys out among them: a dense core
//     gets many, and a far floater takes none away.
//  3. Each core keys and counts its own run of the splats, and then moves it.
//  4. The splats of a key that came out crowded are sorted by their exact depths.
//
// So no splat ends up further from its exact place than 1/8192 of their number.
package cpusort

import (
	"runtime"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/parallel"
)

const (
	// crowdedShare of the splats is the most that one key leaves in storage order.
	crowdedShare = 1.0 / 8192
	// minRun is the fewest splats that are worth a core and its table of counts.
	minRun = 1 << 17
)

// A sorter keeps its scratch space from one sort to the next.
type sorter struct {
	scale keyScale
	keys  []uint16
	// cursors has, for each run, how many splats have each key, and then where the next one goes.
	cursors [][keyCount]uint32
	exact   []exactSorter
}

// sort fills order, which is as long as points, from far to near along forward.
func (s *sorter) sort(order []uint32, points []mgl32.Vec3, forward mgl32.Vec3) {
	runs := min(runtime.GOMAXPROCS(0), len(points)/minRun+1)
	s.keys, s.cursors, s.exact = resized(s.keys, len(points)), resized(s.cursors, runs), resized(s.exact, runs)
	span := func(run int) (first, end int) { return run * len(points) / runs, (run + 1) * len(points) / runs }
	s.scale.fit(points, forward)
	parallel.For(runs, func(run int) {
		first, end := span(run)
		s.scale.count(&s.cursors[run], s.keys[first:end], points[first:end])
	})
	crowds := s.startCursors(order)
	parallel.For(runs, func(run int) {
		first, end := span(run)
		move(order, &s.cursors[run], s.keys[first:end], uint32(first))
	})
	parallel.For(runs, func(run int) {
		for i := run; i < len(crowds); i += runs {
			s.exact[run].sort(crowds[i], points, s.scale.axis)
		}
	})
}

func resized[T any](items []T, length int) []T { return slices.Grow(items[:0], length)[:length] }

// startCursors turns the counts into places, and returns the parts of order whose key is crowded.
func (s *sorter) startCursors(order []uint32) (crowds [][]uint32) {
	most, place := max(1, uint32(crowdedShare*float64(len(order)))), uint32(0)
	for key := range keyCount {
		start := place
		for run := range s.cursors {
			cursor := &s.cursors[run][key]
			*cursor, place = place, place+*cursor
		}
		if place-start > most && !s.scale.isUnused(key) {
			crowds = append(crowds, order[start:place])
		}
	}
	return crowds
}

func move(order []uint32, cursors *[keyCount]uint32, keys []uint16, first uint32) {
	for i, key := range keys {
		place := cursors[key]
		cursors[key] = place + 1
		order[place] = first + uint32(i)
	}
}
