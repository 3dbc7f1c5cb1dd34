package strokes

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/scenes"
)

// chain joins the points, and is as red as the share of the way along each line.
func chain(points []mgl32.Vec3) Lines {
	return Lines{
		Count: len(points) - 1,
		Ends:  func(line int) (from, to mgl32.Vec3) { return points[line], points[line+1] },
		Look:  func(_ int, share float32) Look { return Look{Color: mgl32.Vec3{share, 0, 0}, Opacity: 1, Radius: 0.25} },
	}
}

func TestPiecesTileTheirLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		unit, grid := rapid.SampledFrom([]float32{1e-9, 1, 1e5}).Draw(t, "unit"), rapid.IntRange(-2, 2)
		points := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) mgl32.Vec3 {
			return mgl32.Vec3{float32(grid.Draw(t, "x")), float32(grid.Draw(t, "y")), float32(grid.Draw(t, "z"))}.Mul(unit)
		}), 2, 8).Draw(t, "points")
		cloud, size := chain(points).Cloud(), scenes.BoundsOf(points).Size().Len()
		splats, step := make([]scenes.Splat, cloud.Count), rapid.IntRange(1, 100).Draw(t, "chunk")
		for first := 0; first < len(splats); first += step {
			cloud.Read(first, splats[first:min(first+step, len(splats))])
		}
		at, near := points[0], func(a, b mgl32.Vec3) bool { return a.Sub(b).Len() <= 1e-4*unit }
		for i, splat := range splats {
			line := cloud.Marks.Of(i)
			from, to := splat.Position.Sub(splat.HalfAxis()), splat.Position.Add(splat.HalfAxis())
			if !near(from, at) {
				from, to = to, from
			}
			painted := points[line].Add(points[line+1].Sub(points[line]).Mul(splat.Color()[0]))
			if !near(from, at) || !near(painted, splat.Position) || 2*splat.Scale[0] > 1.001*size/64 || splat.Scale[1] != 0.25 {
				t.Fatalf("piece %d of line %d runs from %v to %v, after %v, and has the colour of %v", i, line, from, to, at, painted)
			}
			at = to
		}
		if !near(at, points[len(points)-1]) || cloud.Marks.Of(cloud.Count-1) != len(points)-2 {
			t.Fatalf("the pieces end at %v", at)
		}
	})
}

func TestCuttingIsBounded(t *testing.T) {
	random, points := rand.New(rand.NewPCG(1, 2)), make([]mgl32.Vec3, 100_001)
	for i := range points {
		points[i] = mgl32.Vec3{random.Float32(), random.Float32(), random.Float32()}
	}
	points[7][0], points[9][1] = float32(math.NaN()), float32(math.Inf(1))
	cloud := chain(points).Cloud()
	splats, invalid := make([]scenes.Splat, 1000), 0
	cloud.Read(0, splats)
	for _, splat := range splats {
		if !splat.Valid(0) {
			invalid++
		}
	}
	if cloud.Count > 2*100_000+sparePieces || cloud.Count < 200_000 || invalid != 4 {
		t.Errorf("%d pieces, %d of them invalid", cloud.Count, invalid)
	}
}

func TestWidenTakesStillLinesAndPointsOnly(t *testing.T) {
	mesh := func(topology scenes.Topology) *scenes.Mesh {
		return &scenes.Mesh{
			Topology: topology, Positions: []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}}, Indices: []uint32{0, 1},
			Colors: []mgl32.Vec4{{1, 0, 0, 1}, {1, 0, 0, 1}},
		}
	}
	half := scenes.NewMaterial()
	half.BaseColor, half.AlphaMode = mgl32.Vec4{0.2159, 1, 1, 0.5}, scenes.AlphaBlend
	scene := &scenes.Scene{Instances: []scenes.Instance{
		{Mesh: mesh(scenes.Lines), Material: half, Transform: mgl32.Translate3D(5, 0, 0)},
		{Mesh: mesh(scenes.Points), Material: half},
		{Mesh: mesh(scenes.Lines), Material: half, Mount: &scenes.Mount{}},
		{Mesh: mesh(scenes.Lines), Material: half, Transform: mgl32.Translate3D(0, 3, 0).Mul4(mgl32.Scale3D(10, 10, 10))},
	}}
	if err := Widen(scene, "a.glb", scenes.DataStyle{LineWidth: 1}); err != nil || len(scene.Instances) != 2 || len(scene.Splats) != 1 || len(scene.Warnings) != 1 {
		t.Fatalf("got %+v (%v)", scene, err)
	}
	var one [1]scenes.Splat
	scene.Splats[0].Cloud.Read(0, one[:])
	if one[0].Color().Sub(mgl32.Vec3{128.0 / 255, 0, 0}).Len() > 1e-3 || one[0].Opacity != 0.5 {
		t.Errorf("the colour is %v, and the opacity %g", one[0].Color(), one[0].Opacity)
	}
	if got := scene.Splats[0].Bounds(); got.Min.Sub(mgl32.Vec3{-0.5, -0.5, -0.5}).Len()+got.Max.Sub(mgl32.Vec3{10.5, 3.5, 0.5}).Len() > 1e-5 {
		t.Errorf("the bounds are %v", got)
	}

	crowd := scenes.Instance{Mesh: &scenes.Mesh{Topology: scenes.Points, Indices: make([]uint32, 1<<16)}, Material: half}
	scene.Instances = slices.Repeat([]scenes.Instance{crowd}, MaxWidened>>16+1)
	if err := Widen(scene, "a.glb", scenes.DataStyle{PointSize: 1}); err == nil || !strings.Contains(err.Error(), "at most") {
		t.Errorf("too many points give %v", err)
	}
}
