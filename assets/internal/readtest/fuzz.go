package readtest

import (
	"slices"
	"strings"
	"testing"

	"driftview/internal/testkit"
	"driftview/scenes"
)

// ExpectCheapRefusal fails the test unless decoding gives an error that mentions cause, in little memory.
func ExpectCheapRefusal[T any](t *testing.T, cause string, decode func(data []byte) (T, error), data []byte) {
	t.Helper()
	const little = 32 << 20
	var err error
	if used := testkit.Allocated(func() { _, err = decode(data) }); err == nil || !strings.Contains(err.Error(), cause) || used > little {
		t.Errorf("got error %v after %d MiB, want %q", err, used>>20, cause)
	}
}

// Fuzz checks that any input gives an error of one line or a scene that passes
// [Check], in memory that is in proportion to it.
func Fuzz(f *testing.F, decode func(data []byte) (*scenes.Scene, error), seeds ...[]byte) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		try(t, len(data), func() (*scenes.Scene, error) { return decode(data) })
	})
}

// FuzzPair is [Fuzz] for a text and a file that goes with it. Since few changes of
// bytes leave a text well-formed, it also exchanges whole numbers in the text.
func FuzzPair(f *testing.F, decode func(text, other []byte) (*scenes.Scene, error), seeds ...[2]string) {
	for _, seed := range seeds {
		f.Add([]byte(seed[0]), []byte(seed[1]), []byte{})
	}
	f.Fuzz(func(t *testing.T, text, other, edits []byte) {
		text = renumber(text, edits)
		try(t, len(text)+len(other), func() (*scenes.Scene, error) { return decode(text, other) })
	})
}

func try(t *testing.T, size int, decode func() (*scenes.Scene, error)) {
	const always, ratio = 200 << 20, 2000
	var scene *scenes.Scene
	var err error
	if used := testkit.Allocated(func() { scene, err = decode() }); used > always+ratio*size {
		t.Fatalf("%d bytes took %d MiB", size, used>>20)
	}
	if err != nil {
		CheckLine(t, err.Error())
	} else {
		Check(t, scene)
	}
}

var awkwardNumbers = strings.Fields(`0 0 1 1 2 2 3 3 4 5 6 7 8 9 12 16 -1 -2 0.5 255 256 5120 5121 5122 5123 5125 5126
	65536 1000000 16777216 2147483647 2147483648 4294967295 4294967296 1e12 1e19 3e38 -3e38 1e300 1e-22 1e-40 null nan`)

// renumber takes each three bytes of edits as the place of a number and its new value.
func renumber(text, edits []byte) []byte {
	const mostEdits = 4
	inNumber := func(c byte) bool { return c == '-' || c == '.' || '0' <= c && c <= '9' }
	for i := 0; i+3 <= min(len(edits), 3*mostEdits); i += 3 {
		var starts []int
		for at, c := range text {
			if inNumber(c) && (at == 0 || strings.IndexByte(" \t\n/:,[", text[at-1]) >= 0) {
				starts = append(starts, at)
			}
		}
		if len(starts) == 0 {
			break
		}
		start := starts[(int(edits[i])|int(edits[i+1])<<8)%len(starts)]
		end := start
		for end < len(text) && inNumber(text[end]) {
			end++
		}
		text = slices.Concat(text[:start], []byte(awkwardNumbers[int(edits[i+2])%len(awkwardNumbers)]), text[end:])
	}
	return text
}
