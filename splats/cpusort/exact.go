package cpusort

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// minRadixCount is where clearing a table of counts starts to pay.
const minRadixCount = 32

// An exactSorter sorts a crowd by all the bits of its depths. An entry is a depth above an index.
type exactSorter struct{ entries, spare []uint64 }

// sort is stable, given that the crowd's indices rise.
func (s *exactSorter) sort(crowd []uint32, points []mgl32.Vec3, axis depthAxis) {
	s.entries = resized(s.entries, len(crowd))
	entries, least, most := s.entries, uint32(math.MaxUint32), uint32(0)
	for i, index := range crowd {
		bits := farFirst(axis.depth(&points[index]))
		entries[i], least, most = uint64(bits)<<32|uint64(index), min(least, bits), max(most, bits)
	}
	if len(crowd) < minRadixCount {
		slices.Sort(entries)
	} else {
		// The depths of one key are close, so a byte or two tells them apart.
		for shift := 0; (most-least)>>shift > 0; shift += 8 {
			s.sortByByte(least, shift)
		}
	}
	for i, entry := range s.entries {
		crowd[i] = uint32(entry)
	}
}

func (s *exactSorter) sortByByte(least uint32, shift int) {
	digit := func(entry uint64) uint8 { return uint8((uint32(entry>>32) - least) >> (shift & 31)) }
	from, to := s.entries, resized(s.spare, len(s.entries))
	var cursors [256]uint32
	for _, entry := range from {
		cursors[digit(entry)]++
	}
	place := uint32(0)
	for i, count := range &cursors {
		cursors[i], place = place, place+count
	}
	for _, entry := range from {
		to[cursors[digit(entry)]] = entry
		cursors[digit(entry)]++
	}
	s.entries, s.spare = to, from
}
