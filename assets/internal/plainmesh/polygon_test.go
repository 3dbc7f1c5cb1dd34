package plainmesh

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"
)

// A star's triangles all face its way, and their areas add up to that of its wedges.
func TestStarsAreCoveredExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		radii := rapid.SliceOfN(rapid.Float32Range(1, 5), 4, maxClippedCorners).Draw(t, "radii")
		angle := rapid.Float32Range(-3, 3)
		tilt, step := mgl32.Rotate3DX(angle.Draw(t, "x")).Mul3(mgl32.Rotate3DY(angle.Draw(t, "y"))), 2*math.Pi/float64(len(radii))
		var positions []mgl32.Vec3
		var want, got float32
		for i, radius := range radii {
			positions = append(positions, tilt.Mul3(mgl32.Rotate3DZ(float32(step)*float32(i))).Mul3x1(mgl32.Vec3{radius, 0, 0}))
			want += radius * radii[(i+1)%len(radii)] * float32(math.Sin(step))
		}
		triangles := AppendPolygon(nil, InOrder(len(radii)), positions)
		for corners := range slices.Chunk(triangles, 3) {
			a, b, c := positions[corners[0]], positions[corners[1]], positions[corners[2]]
			got += mgl32.Abs(b.Sub(a).Cross(c.Sub(a)).Dot(tilt.Col(2)))
		}
		if len(triangles) != 3*(len(radii)-2) || mgl32.Abs(got-want) > 1e-4*want {
			t.Fatalf("%d triangles cover %g, want %g", len(triangles)/3, got/2, want/2)
		}
	})
}
