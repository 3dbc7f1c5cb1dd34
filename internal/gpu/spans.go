package gpu

import "slices"

// span is a range of bytes.
type span struct{ offset, size int }

func (s span) end() int { return s.offset + s.size }

// freeSpans is the unused part of a block of memory, in order, with no two spans touching.
type freeSpans []span

// take cuts size aligned bytes from the first span that holds them.
func (f *freeSpans) take(size, align int) (span, bool) {
	for i, free := range *f {
		taken := span{DivCeil(free.offset, align) * align, size}
		if taken.end() > free.end() {
			continue
		}
		rest := []span{{free.offset, taken.offset - free.offset}, {taken.end(), free.end() - taken.end()}}
		*f = slices.Replace(*f, i, i+1, slices.DeleteFunc(rest, func(s span) bool { return s.size == 0 })...)
		return taken, true
	}
	return span{}, false
}

// give returns a span and joins it to its neighbours.
func (f *freeSpans) give(s span) {
	spans := *f
	first, _ := slices.BinarySearchFunc(spans, s.offset, func(free span, offset int) int { return free.offset - offset })
	last := first
	if last < len(spans) && spans[last].offset == s.end() {
		s.size += spans[last].size
		last++
	}
	if first > 0 && spans[first-1].end() == s.offset {
		first--
		s = span{spans[first].offset, spans[first].size + s.size}
	}
	*f = slices.Replace(spans, first, last, s)
}
