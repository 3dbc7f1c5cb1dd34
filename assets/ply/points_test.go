package ply

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/assets/internal/splattest"
)

func spacingOf(points []mgl32.Vec3) []float32 {
	return spacing(len(points), func(index int, position *mgl32.Vec3) { *position = points[index] })
}

func TestSpacingMatchesAFullSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var points []mgl32.Vec3
		grid := rapid.SampledFrom([]float32{1, 3, 1000}).Draw(t, "grid") // a coarse one makes ties
		for _, s := range append(splattest.Draw(t, 200), splattest.Random(0, 3)...) {
			p := s.Position.Mul(grid)
			points = append(points, mgl32.Vec3{float32(int(p[0])), float32(int(p[1])), float32(int(p[2]))})
		}
		want := make([]float32, len(points))
		for i, p := range points {
			var squares []float64
			for _, other := range points {
				squares = append(squares, float64(other.Sub(p).LenSqr()))
			}
			slices.Sort(squares)
			want[i] = float32(math.Sqrt((squares[1] + squares[2] + squares[3]) / 3))
		}
		clampSpacing(want)
		for i, got := range spacingOf(points) {
			if !near(got, float64(want[i])) {
				t.Fatalf("point %d: got %v, want %v", i, got, want[i])
			}
		}
	})
}

func TestPointsBecomeRoundSplats(t *testing.T) {
	var x, y []float64
	for i := range 200 * 200 {
		x, y = append(x, float64(i%200)/2), append(y, float64(i/200)/2)
	}
	x, y = append(x, 1e4, math.NaN()), append(y, 0, 0) // a stray, and a gap in a scan
	zeros, full := make([]float64, len(x)), slices.Repeat([]float64{255}, len(x))
	f := (&testFile{encoding: littleEndian}).set("x", "float", x...).set("y", "float", y...).set("z", "float", zeros...)
	scene, splats := decodeAll(t, f.set("red", "uchar", full...).set("green", "uchar", zeros...).set("blue", "uchar", zeros...).bytes())
	for i, s := range splats[:len(x)-1] {
		if s.Scale != (mgl32.Vec3{0.3, 0.3, 0.3}) || s.Opacity != 1 || !near(s.SH[0][0], math.Sqrt(math.Pi)) || s.Position[0] != float32(x[i]) {
			t.Fatalf("point %d: got %+v", i, s)
		}
	}
	if splats[len(x)-1].Valid(0) || len(scene.Warnings) != 1 {
		t.Errorf("got %+v and warnings %q", splats[len(x)-1], scene.Warnings)
	}
}

func TestCoincidentPointsStillHaveASize(t *testing.T) {
	for _, count := range []int{1, 2, 100_000} {
		if got := spacingOf(make([]mgl32.Vec3, count)); slices.Min(got) != loneSpacing {
			t.Errorf("%d points: got %v", count, slices.Min(got))
		}
	}
}

func TestSurveyCoordinatesKeepTheirMillimetres(t *testing.T) {
	eastings := []float64{5_400_000.123, 5_400_000.124, 5_400_017.5}
	points := (&testFile{encoding: ascii}).set("y", "double", 1, 2, 3).set("z", "float", 9000, 9000, 9000)
	for _, f := range []*testFile{plainFile(3, 0), points} {
		scene, splats := decodeAll(t, f.set("x", "double", eastings...).bytes())
		origin := scene.Splats[0].Transform.Col(3)
		for i, want := range eastings {
			if got := float64(origin[0]) + float64(splats[i].Position[0]); math.Abs(got-want) > 1e-5 || origin[1] != 0 || origin[2] != 0 {
				t.Errorf("got %v from the origin %v, want %v", got, origin, want)
			}
		}
	}
}

func BenchmarkSpacing(b *testing.B) {
	points := make([]mgl32.Vec3, 1<<19)
	for i, s := range splattest.Random(1, len(points)) {
		points[i] = s.Position
	}
	for b.Loop() {
		spacingOf(points)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(points)), "ns/point")
}
