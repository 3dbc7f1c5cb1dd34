package scenes_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
	"driftview/scenes/shapes"
)

func alongZ(x, y float32) scenes.Ray {
	return scenes.Ray{Origin: mgl32.Vec3{x, y, 0}, Direction: mgl32.Vec3{0, 0, 1}}
}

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
		got, found := scene.Pick(alongZ(x, 0), scenes.DefaultSplatStyle())
		if !found || got.Instance != want.Instance || got.Splat != want.Splat || mgl32.Abs(got.Distance-want.Distance) > 1e-4 {
			t.Errorf("at x = %g: got %+v, want %+v", x, got, want)
		}
	}
	if hit, found := scene.Pick(alongZ(20, 0), scenes.DefaultSplatStyle()); found {
		t.Errorf("a ray past everything hits %+v", hit)
	}
}

func TestPickFollowsTheBlendMode(t *testing.T) {
	blob := func(z, opacity, gray float32) scenes.Splat {
		splat := scenes.Splat{Position: mgl32.Vec3{0, 0, z}, Scale: mgl32.Vec3{0.4, 0.4, 0.4}, Rotation: mgl32.QuatIdent(), Opacity: opacity}
		splat.SetColor(mgl32.Vec3{gray, gray, gray})
		return splat
	}
	const wall = -1
	scene := scenes.Scene{
		Instances: []scenes.Instance{{Mesh: shapes.Box(), Material: scenes.NewMaterial(), Transform: mgl32.Translate3D(0, 0, 8)}},
		Splats: []scenes.SplatObject{{Transform: mgl32.Ident4(), Cloud: scenes.CloudOf([]scenes.Splat{
			blob(1, 0.3, 0.5), blob(2, 0.4, 0.1), blob(3, 0.6, 0.1), blob(4, 0.45, 1), blob(9, 1, 1),
		}, 0)}},
	}
	for style, want := range map[scenes.SplatStyle]int{
		{Opacity: 1}:                                               1,
		{Opacity: 0.1}:                                             wall,
		{Blend: scenes.BlendOpaque, Opacity: 1}:                    2,
		{Blend: scenes.BlendOpaque, Opacity: 2}:                    0,
		{Blend: scenes.BlendOpaque, Opacity: 0.8}:                  wall,
		{Blend: scenes.BlendLuminous, Opacity: 1}:                  3,
		{Blend: scenes.BlendLuminous, Opacity: 0.01}:               wall,
		{Blend: scenes.BlendMax, Opacity: 1}:                       3,
		{Blend: scenes.BlendAdditive, Opacity: 1}:                  4,
		{Blend: scenes.BlendVolumetric, Opacity: 1}:                3,
		{Blend: scenes.BlendVolumetric, Opacity: 1, Absorption: 2}: 0, // the bright one keeps e^−2.6 of its light
	} {
		hit, found := scene.Pick(alongZ(0, 0), style)
		if hit.Instance >= 0 {
			hit.Splat = wall
		}
		if !found || hit.Splat != want {
			t.Errorf("%+v: got %+v, want splat %d", style, hit, want)
		}
	}
}

func TestSegmentsAreHitWithinTheirRadius(t *testing.T) {
	for _, unit := range []float32{1e-9, 1, 1e4} {
		// In the scene it runs from (0, −2, 10) to (0, 2, 10), with the radius 0.5.
		upright := mgl32.QuatRotate(math.Pi/2, mgl32.Vec3{0, 0, 1})
		cloud := scenes.CloudOf([]scenes.Splat{{Position: mgl32.Vec3{0, 0, 5 * unit}, Scale: mgl32.Vec3{1, 0.25, 0.25}.Mul(unit), Rotation: upright, Opacity: 1}}, 0)
		cloud.Segments = true
		scene := scenes.Scene{Splats: []scenes.SplatObject{{Cloud: cloud, Transform: mgl32.Scale3D(2/unit, 2/unit, 2/unit)}}}
		wide := alongZ(0.9, 0)
		wide.Spread = 0.1
		for ray, want := range map[scenes.Ray]float32{
			alongZ(0, 1.9): 9.5, alongZ(0.3, -1): 9.6, alongZ(0, 2.4): 9.7, alongZ(0.51, 0): 0, alongZ(0.4, 2.4): 0, wide: 10,
			{Origin: mgl32.Vec3{0, 7, 10}, Direction: mgl32.Vec3{0, -1, 0}}: 4.5,
		} {
			if hit, found := scene.Pick(ray, scenes.DefaultSplatStyle()); found != (want > 0) || found && mgl32.Abs(hit.Distance-want) > 1e-3 {
				t.Errorf("unit %g, %+v: got %+v, want the distance %g", unit, ray, hit, want)
			}
		}
		if got := scene.Splats[0].Bounds(); got.Min.Sub(mgl32.Vec3{-0.5, -2.5, 9.5}).Len()+got.Max.Sub(mgl32.Vec3{0.5, 2.5, 10.5}).Len() > 1e-4 {
			t.Errorf("unit %g: the bounds are %v", unit, got)
		}
	}
}
