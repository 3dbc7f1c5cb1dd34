package gpu

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSpansNeverOverlapAndJoinAgain(t *testing.T) {
	const size = 4096
	rapid.Check(t, func(t *rapid.T) {
		free, taken := freeSpans{{0, size}}, []span(nil)
		t.Repeat(map[string]func(*rapid.T){
			"take": func(t *rapid.T) {
				align := 1 << rapid.IntRange(0, 8).Draw(t, "align")
				s, ok := free.take(rapid.IntRange(1, 700).Draw(t, "size"), align)
				if !ok {
					return
				}
				overlaps := func(other span) bool { return s.offset < other.end() && other.offset < s.end() }
				if s.offset%align != 0 || s.end() > size || slices.ContainsFunc(taken, overlaps) {
					t.Fatalf("took %v beside %v", s, taken)
				}
				taken = append(taken, s)
			},
			"give": func(t *rapid.T) {
				if len(taken) > 0 {
					i := rapid.IntRange(0, len(taken)-1).Draw(t, "index")
					free.give(taken[i])
					taken = slices.Delete(taken, i, i+1)
				}
			},
		})
		for _, s := range taken {
			free.give(s)
		}
		if !slices.Equal(free, freeSpans{{0, size}}) {
			t.Fatalf("with everything given back the free spans are %v", free)
		}
	})
}
