package meshopt

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// A sample is made-up data that meshoptimizer encoded, and what it decoded that to.
type sample struct {
	Layout
	Name, SHA256     string
	Encoded, Decoded []byte
}

func samples(t testing.TB) (list []sample) {
	t.Helper()
	text, err := os.ReadFile("testdata/streams.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &list); err != nil {
		t.Fatal(err)
	}
	return list
}

func TestMatchesMeshoptimizer(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.Name, func(t *testing.T) {
			got, err := Decode(s.Encoded, s.Layout)
			switch {
			case err != nil:
				t.Fatal(err)
			case s.Filter == "" && fmt.Sprintf("%x", sha256.Sum256(got)) != s.SHA256, s.Filter == "EXPONENTIAL" && !bytes.Equal(got, s.Decoded):
				t.Fatalf("decoded %x", got)
			case s.Filter == "" || s.Filter == "EXPONENTIAL":
				return
			}
			// The other filters may round either way.
			for i := range 4 * s.Count {
				a, b := quad(got[i/4*s.Stride:][:s.Stride]).signed(i%4), quad(s.Decoded[i/4*s.Stride:][:s.Stride]).signed(i%4)
				if max(a-b, b-a) > 1 {
					t.Errorf("component %d = %g, want %g", i, a, b)
				}
			}
		})
	}
}

func TestTruncatedDataIsAnError(t *testing.T) {
	for _, s := range samples(t) {
		for length := range len(s.Encoded) {
			if _, err := Decode(s.Encoded[:length], s.Layout); err == nil {
				t.Errorf("%s: %d of %d bytes were enough", s.Name, length, len(s.Encoded))
			}
		}
	}
}

func TestChangedBytesGiveAnErrorOrTheRightSize(t *testing.T) {
	all := samples(t)
	rapid.Check(t, func(t *rapid.T) {
		s := all[rapid.IntRange(0, len(all)-1).Draw(t, "sample")]
		data := bytes.Clone(s.Encoded)
		for _, at := range rapid.SliceOf(rapid.IntRange(0, len(data)-1)).Draw(t, "places") {
			data[at] = rapid.Byte().Draw(t, "byte")
		}
		if got, err := Decode(data, s.Layout); err == nil && len(got) != s.Count*s.Stride {
			t.Fatalf("%d bytes", len(got))
		}
	})
}

func TestBadLayouts(t *testing.T) {
	s := samples(t)[0]
	for want, layout := range map[string]Layout{
		`mode "STRIPS"`:  {Mode: "STRIPS", Stride: 4},
		"stride of 0":    {Mode: s.Mode},
		"stride of 6":    {Mode: "INDICES", Stride: 6},
		"cannot hold":    {Mode: s.Mode, Stride: s.Stride, Count: 1 << 40},
		`filter "COLOR"`: {Mode: s.Mode, Stride: s.Stride, Count: s.Count, Filter: "COLOR"},
	} {
		if _, err := Decode(s.Encoded, layout); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %s", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	modes, filters := []string{"ATTRIBUTES", "TRIANGLES", "INDICES"}, []string{"", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}
	for _, s := range samples(f) {
		f.Add(s.Encoded, uint8(slices.Index(modes, s.Mode)), uint8(slices.Index(filters, s.Filter)), uint16(s.Count), uint16(s.Stride))
	}
	f.Fuzz(func(t *testing.T, data []byte, mode, filter uint8, count, stride uint16) {
		layout := Layout{modes[int(mode)%len(modes)], filters[int(filter)%len(filters)], int(count), int(stride)}
		if got, err := Decode(data, layout); err == nil && (len(got) != layout.Count*layout.Stride || len(got) > maxExpansion*len(data)) {
			t.Errorf("%d bytes from %d for %+v", len(got), len(data), layout)
		}
	})
}
