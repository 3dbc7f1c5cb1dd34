package gauss

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/assets/internal/splattest"
	"driftview/scenes"
)

func TestExpMatchesTheLibrary(t *testing.T) {
	for x := float32(-110); x < 95; x += 0.0007 {
		got, want := Exp(x), float32(math.Exp(float64(x)))
		if apart := int32(math.Float32bits(got) - math.Float32bits(want)); apart < -1 || apart > 1 {
			t.Fatalf("Exp(%v) is %v, want %v", x, got, want)
		}
	}
}

func TestJoinedCloudsReadAsTheirConcatenation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var parts []scenes.SplatCloud
		var want []scenes.Splat
		for i, count := range rapid.SliceOfN(rapid.IntRange(0, 20), 0, 6).Draw(t, "counts") {
			splats, degree := splattest.Random(uint64(i), count), rapid.IntRange(0, 3).Draw(t, "degree")
			parts = append(parts, *scenes.CloudOf(splats, degree))
			want = append(want, splattest.Cut(slices.Clone(splats), degree)...)
		}
		scene := Capture{SplatCloud: Join(parts)}.Scene(mgl32.Ident4())
		splattest.Expect(t, splattest.Splats(scene), want, splattest.Tolerance{})
	})
}
