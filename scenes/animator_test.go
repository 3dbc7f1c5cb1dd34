package scenes_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/scenes"
)

type vec = mgl32.Vec3

func rigOf(parents []int, channels ...scenes.Channel) *scenes.Rig {
	rig := &scenes.Rig{Channels: channels}
	for _, parent := range parents {
		rig.Nodes = append(rig.Nodes, scenes.Node{Parent: parent, Scale: vec{1, 1, 1}})
	}
	return rig
}

// mounted has an instance, a light and a camera on the rig's last node.
func mounted(rig *scenes.Rig) *scenes.Scene {
	mount := &scenes.Mount{Rig: rig, Node: len(rig.Nodes) - 1, Outer: mgl32.Ident4(), Inner: mgl32.Ident4()}
	return &scenes.Scene{
		Instances: []scenes.Instance{{Mesh: &scenes.Mesh{}, Mount: mount}},
		Lights:    []scenes.Light{{Mount: mount}},
		Cameras:   []scenes.Camera{{Mount: mount, Forward: vec{0, 0, -1}, Up: vec{0, 1, 0}}},
	}
}

func wantVec(t interface{ Errorf(string, ...any) }, what any, got, want vec) {
	if !(got.Sub(want).Len() < 1e-4) {
		t.Errorf("%v: got %v, want %v", what, got, want)
	}
}

func TestInterpolationsAndLooping(t *testing.T) {
	line := []float32{2, 0, 0, 6, 0, 0}
	// x = t³, whose slopes at 1 and 3 are 3 and 27.
	cubic := []float32{9, 9, 9, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 9, 9}
	for _, c := range []struct {
		interpolation scenes.Interpolation
		values        []float32
		want          map[float64]float32
	}{
		{scenes.Linear, line, map[float64]float32{0: 2, 1: 2, 1.5: 3, 3: 6, 4: 6, 5.5: 3, -2.5: 3, 4e8 + 1.5: 3}},
		{scenes.Step, line, map[float64]float32{0: 2, 2.99: 2, 3: 6, 6: 2}},
		{scenes.CubicSpline, cubic, map[float64]float32{0: 1, 1.5: 3.375, 2: 8, 3.5: 27}},
	} {
		scene := mounted(rigOf([]int{-1}, scenes.Channel{Interpolation: c.interpolation, Times: []float32{1, 3}, Values: c.values, Period: 4}))
		for seconds, x := range c.want {
			wantVec(t, []any{c.interpolation, seconds}, scene.Posed(seconds).Instances[0].Transform.Col(3).Vec3(), vec{x, 0, 0})
		}
		if scene.Duration() != 4 {
			t.Errorf("duration = %g", scene.Duration())
		}
	}
}

// quarterTurn turns node 0 about Y in a second. Its last key has the sign that leads the long way.
var quarterTurn = scenes.Channel{
	Property: scenes.NodeRotation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 1, 0, -math.Sqrt2 / 2, 0, -math.Sqrt2 / 2},
}

func TestPlacedCopiesFollowTheirNodes(t *testing.T) {
	rig := rigOf([]int{-1, 0}, quarterTurn)
	rig.Nodes[1].Translation = vec{0, 0, 2}
	asset, whole := mounted(rig), &scenes.Scene{}
	for _, height := range []float32{10, 20} {
		placed := &scenes.Scene{}
		placed.Add(asset)
		placed.Transform(mgl32.Translate3D(0, height, 0))
		whole.Add(placed)
	}
	rapid.Check(t, func(t *rapid.T) {
		seconds := rapid.Float64Range(0, 1).Draw(t, "seconds")
		sin, cos := math.Sincos(seconds * math.Pi / 2)
		outwards, posed := vec{float32(sin), 0, float32(cos)}, whole.Posed(0.3).Posed(seconds)
		for i, height := range []float32{10, 20} {
			want := outwards.Mul(2).Add(vec{0, height, 0})
			wantVec(t, "instance", posed.Instances[i].Transform.Col(3).Vec3(), want)
			wantVec(t, "light", posed.Lights[i].Position, want)
			wantVec(t, "camera", posed.Cameras[i].Position, want)
			wantVec(t, "beam", posed.Lights[i].Direction, outwards.Mul(-1))
			wantVec(t, "view", posed.Cameras[i].Forward, outwards.Mul(-1))
		}
	})
}

// deforming has count vertices at (1, 0, 0). After a second, a morph has moved
// them to (2, 0, 0), and they follow by halves a joint that turns and one that stretches.
func deforming(count int) *scenes.Scene {
	rig := rigOf([]int{-1, -1}, quarterTurn, scenes.Channel{Property: scenes.NodeWeights, Times: []float32{0, 1}, Values: []float32{0, 0.5}})
	rig.Nodes[0].Weights, rig.Nodes[1].Scale = []float32{0}, vec{1, 6, 1}
	each := func(v vec) []vec { return slices.Repeat([]vec{v}, count) }
	d := &scenes.Deformation{
		Rig: rig, Positions: each(vec{1, 0, 0}), Normals: each(vec{0, 1, 0}), Tangents: slices.Repeat([]mgl32.Vec4{{1, 0, 0, -1}}, count),
		Targets:    []scenes.MorphTarget{{Positions: each(vec{2, 0, 0}), Normals: each(vec{2, 0, 0})}},
		Joints:     []scenes.Joint{{Node: 0, InverseBind: mgl32.Ident4()}, {Node: 1, InverseBind: mgl32.Translate3D(0, 1, 0)}},
		Influences: slices.Repeat([]scenes.Influence{{Joint: 0, Weight: 0.5}, {Joint: 1, Weight: 0.5}}, count),
	}
	mesh := &scenes.Mesh{Positions: d.Positions, Normals: d.Normals, Tangents: d.Tangents, Deformation: d}
	return &scenes.Scene{Instances: []scenes.Instance{{Mesh: mesh}, {Mesh: mesh}}}
}

func TestMorphComesBeforeSkin(t *testing.T) {
	for _, count := range []int{1, 9000} {
		scene := deforming(count)
		animator := scenes.NewAnimator(scene)
		animator.At(0.5)
		meshes := animator.At(1).Meshes
		if len(meshes) != 1 || meshes[0].Source != scene.Instances[0].Mesh || meshes[0].Posed.Tangents[count-1].W() != -1 {
			t.Fatalf("meshes = %v", meshes)
		}
		posed := meshes[0].Posed
		wantVec(t, "position", posed.Positions[count-1], vec{1, 3, -1})
		wantVec(t, "normal", posed.Normals[count-1], vec{1, 1 / 3.5, -1}.Normalize())
		wantVec(t, "tangent", posed.Tangents[count-1].Vec3(), vec{1, 0, -1}.Normalize())
		wantVec(t, "bounds", posed.Bounds.Min.Add(posed.Bounds.Max), vec{2, 6, -2})
		wantVec(t, "source", meshes[0].Source.Positions[0], vec{1, 0, 0})
	}
}

func TestPosingDoesNotAllocate(t *testing.T) {
	scene := deforming(100)
	scene.Add(mounted(rigOf([]int{-1}, quarterTurn)))
	animator := scenes.NewAnimator(scene)
	if count := testing.AllocsPerRun(10, func() { animator.At(0.5) }); count > 0 {
		t.Errorf("%g allocations", count)
	}
	if scenes.NewAnimator(&scenes.Scene{Lights: make([]scenes.Light, 1)}) != nil {
		t.Error("a still scene has an animator")
	}
}

func BenchmarkDeform100k(b *testing.B) {
	animator := scenes.NewAnimator(deforming(100_000))
	b.ReportAllocs()
	for b.Loop() {
		animator.At(0.5)
	}
}

func TestLinesAreNeitherCountedNorPicked(t *testing.T) {
	positions := []vec{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}
	mesh := &scenes.Mesh{Topology: scenes.Lines, Positions: positions, Indices: []uint32{0, 1, 2, 0}, Bounds: scenes.BoundsOf(positions)}
	scene := &scenes.Scene{Instances: []scenes.Instance{{Mesh: mesh, Material: scenes.NewMaterial(), Transform: mgl32.Ident4()}}}
	if _, found := scene.Pick(scenes.Ray{Origin: vec{0, 0, 1}, Direction: vec{0, 0, -1}}, scenes.DefaultSplatStyle()); found || scene.TriangleCount() != 0 {
		t.Errorf("picked: %v; %d triangles", found, scene.TriangleCount())
	}
}
