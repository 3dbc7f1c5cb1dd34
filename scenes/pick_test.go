package scenes_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
	"driftview/scenes/shapes"
)

func TestPick(t *testing.T) {
	blob := func(x, z, opacity float32) scenes.Splat {
		return scenes.Splat{Position: mgl32.Vec3{x, 0, z}, Scale: mgl32.Vec3{0.1, 0.1, 0}, Rotation: mgl32.QuatIdent(), Opacity: opacity}
	}
	scene := scenes.Scene{
		Instances: []scenes.Instance{
			{Mesh: shapes.Box(), Material: scenes.NewMaterial(), Transform: mgl32.Scale3D(100, 100, 100)}, // seen from inside
			{Mesh: shapes.Box(), Material: scenes.NewMaterial(), Transform: mgl32.Translate3D(0, 0, 8).Mul4(mgl32.Scale3D(-6, 1, 2))},
		},
		Splats: []scenes.SplatObject{{Transform: mgl32.Scale3D(2, 2, 2), Cloud: scenes.CloudOf([]scenes.Splat{
			blob(0, 3, 0.3), blob(0, 1, 0.3), blob(0, 2, 0.3), blob(1, 1, 0.3), blob(1, 5, 1), blob(5, 1, 0.1),
		}, 0)}},
	}
	for x, want := range map[float32]scenes.Hit{
		0:  {Instance: -1, Splat: 2, Distance: 4}, // 0.7² is below a half
		2:  {Instance: 1, Distance: 7},
		10: {Instance: -1, Splat: 5, Distance: 2},
	} {
		got, found := scene.Pick(mgl32.Vec3{x, 0, 0}, mgl32.Vec3{0, 0, 1})
		if !found || got.Instance != want.Instance || got.Splat != want.Splat || mgl32.Abs(got.Distance-want.Distance) > 1e-4 {
			t.Errorf("at x = %g: got %+v, want %+v", x, got, want)
		}
	}
	if hit, found := scene.Pick(mgl32.Vec3{20, 0, 0}, mgl32.Vec3{0, 0, 1}); found {
		t.Errorf("a ray past everything hits %+v", hit)
	}
}
