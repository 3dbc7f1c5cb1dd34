package splats

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/gpu"
	"driftview/internal/gpu/gputest"
	"driftview/internal/gpuview"
	"driftview/scenes"
)

// wall is a deviation at which a splat covers every test picture evenly.
const wall = 1000

func expectPixel(t *testing.T, got, want mgl32.Vec4) {
	t.Helper()
	if !(got.Sub(want).Len() < 0.004) {
		t.Errorf("the pixel is %v, and should be %v", got, want)
	}
}

func grey(level, coverage float32) mgl32.Vec4 { return mgl32.Vec4{level, level, level, coverage} }

func TestOneSplatFollowsTheFormula(t *testing.T) {
	// A deviation of 1 px and the filter's 0.3 make a variance of 1.3 px², or of 1.1 with Mip-Splatting's.
	for _, c := range []struct {
		cloud             scenes.SplatCloud
		variance, opacity float64
	}{
		{scenes.SplatCloud{}, 1.3, 0.8},
		{scenes.SplatCloud{Antialiased: true}, 1.3, 0.8 / 1.3},
		{scenes.SplatCloud{Antialiased: true, FilterVariance: 0.1}, 1.1, 0.8 / 1.1},
	} {
		view, one := frontView(9, 1), object(0, ball(mgl32.Vec3{}, 0.04, 0.8, 1))
		one.Cloud.Antialiased, one.Cloud.FilterVariance = c.cloud.Antialiased, c.cloud.FilterVariance
		check := func(t *testing.T, pixels []mgl32.Vec4) {
			for x, pixel := range pixels {
				alpha := float32(c.opacity * math.Exp(-float64((x-4)*(x-4))/(2*c.variance)))
				expectPixel(t, pixel, grey(alpha, alpha))
			}
		}
		check(t, Reference([]scenes.SplatObject{one}, view, 0))
		eachRaster(t, func(t *testing.T, scope *gpu.Scope, config Config) { check(t, draw(t, scope, config, view, one)) })
	}
}

func TestColoursAreBlendedEncodedAndUnclamped(t *testing.T) {
	eachRaster(t, func(t *testing.T, scope *gpu.Scope, config Config) {
		view := frontView(1, 1)
		expectPixel(t, draw(t, scope, config, view, object(0, ball(mgl32.Vec3{}, wall, 0.3, 3)))[0], grey(0.9, 0.3))
		half := draw(t, scope, config, view, object(0, ball(mgl32.Vec3{}, wall, 0.5, 1)))
		if got := over(half, 1, 0).Pix[0]; got != 128 {
			t.Errorf("half-opaque white on black is %d", got)
		}
	})
}

func TestInvalidSplatsAreSkippedAndCounted(t *testing.T) {
	nan := float32(math.NaN())
	splats := slices.Repeat([]scenes.Splat{ball(mgl32.Vec3{5, 5, 5}, wall, 1, 1)}, 4)
	splats[0].Position[0], splats[1].Rotation.W, splats[2].SH[3][1] = nan, nan, float32(math.Inf(1))
	splats[3] = ball(mgl32.Vec3{0, 0, 1}, wall, 0.5, 0.5)
	moved := object(1, splats...)
	moved.Transform = mgl32.Translate3D(0, 2, 0)
	eachRaster(t, func(t *testing.T, scope *gpu.Scope, config Config) {
		set := gputest.Must(Upload(scope, []scenes.SplatObject{moved}))
		if set.Skipped() != 3 || set.stores[0].bodies[0] != scenes.Around(mgl32.Vec3{0, 0, 1}, 3*wall) {
			t.Errorf("%d splats are skipped, and the rest lie in %v", set.Skipped(), set.stores[0].bodies[0])
		}
		expectPixel(t, newPainter(t, set, config).draw(frontView(1, 1))[0], grey(0.25, 0.5))
	})
}

func TestExtremeSplatsAreDrawn(t *testing.T) {
	flat, point := ball(mgl32.Vec3{}, 0.3, 1, 0.8), ball(mgl32.Vec3{0.5, 0.5, -1}, 0, 1, 0)
	flat.Scale[1] = 0
	needle := ball(mgl32.Vec3{0, 0, 1}, 0, 0.9, 0.1)
	needle.Scale[0], needle.Rotation = 50, mgl32.QuatRotate(0.7, mgl32.Vec3{0, 0, 1})
	sky, floater := ball(mgl32.Vec3{0, 0, 2}, 1e6, 0.5, 1), ball(mgl32.Vec3{1e30, 0, 1e30}, 1, 1, 1)
	eachRaster(t, func(t *testing.T, scope *gpu.Scope, config Config) {
		expectReference(t, scope, config, frontView(70, 50), object(0, flat, point, needle, sky, floater))
	})
}

func TestFarFloaterChangesNothing(t *testing.T) {
	splats := scatter(9, 300, 0.3)
	withFloater := object(0, append(splats, ball(mgl32.Vec3{1e9, 0, 1e9}, 1, 1, 1))...)
	eachRaster(t, func(t *testing.T, scope *gpu.Scope, config Config) {
		for _, view := range []scenes.View{frontView(64, 48), orthographic(frontView(64, 48))} {
			expectAlike(t, config, view, draw(t, scope, config, view, withFloater), Reference([]scenes.SplatObject{object(0, splats...)}, view, 0))
		}
	})
}

func TestNothingToDrawLeavesThePictureClear(t *testing.T) {
	eachRaster(t, func(t *testing.T, scope *gpu.Scope, config Config) {
		for _, objects := range [][]scenes.SplatObject{nil, {object(0)}, {object(0, ball(mgl32.Vec3{0, 0, -9}, 1, 1, 1))}} {
			if slices.ContainsFunc(draw(t, scope, config, frontView(200, 70), objects...), func(p mgl32.Vec4) bool { return p != mgl32.Vec4{} }) {
				t.Error("a pixel is not clear")
			}
		}
	})
}

func TestOnlyTrainingCamerasCullAtAFifthOfAUnit(t *testing.T) {
	near := object(0, ball(mgl32.Vec3{0, 0, -3.9}, 10, 0.5, 1))
	eachRaster(t, func(t *testing.T, scope *gpu.Scope, config Config) {
		view := frontView(1, 1)
		expectPixel(t, draw(t, scope, config, view, near)[0], grey(0.5, 0.5))
		view.Trained = true
		expectPixel(t, draw(t, scope, config, view, near)[0], grey(0, 0))
	})
}

func TestModelAndCameraMovedTogetherLookTheSame(t *testing.T) {
	view, model := frontView(64, 48), object(3, scatter(1, 500, 0.2)...)
	want := Reference([]scenes.SplatObject{model}, view, 3)
	eachRaster(t, func(t *testing.T, scope *gpu.Scope, config Config) {
		for _, scale := range []float32{1, 1e-9, 1e5} {
			turn, moved, movedView := mgl32.HomogRotate3D(2, mgl32.Vec3{1, 2, 3}.Normalize()), model, view
			moved.Transform = mgl32.Scale3D(scale, scale, scale).Mul4(mgl32.Translate3D(3, 1, -2)).Mul4(turn)
			movedView.Position, movedView.Rotation = mgl32.TransformCoordinate(view.Position, moved.Transform), turn.Mat3().Transpose()
			expectAlike(t, config, view, draw(t, scope, config, movedView, moved), want)
		}
	})
}

func TestLowerDegreesDropWholeBands(t *testing.T) {
	view, splats := frontView(64, 48), scatter(2, 300, 0.3)
	eachRaster(t, func(t *testing.T, scope *gpu.Scope, config Config) {
		for degree := range scenes.MaxSHDegree {
			want := Reference([]scenes.SplatObject{object(degree, splats...)}, view, scenes.MaxSHDegree)
			expectAlike(t, config, view, draw(t, scope, config, view, object(degree, splats...)), want)
			expectAlike(t, config, view, draw(t, scope, Config{Raster: config.Raster, Style: config.Style, MaxSHDegree: degree}, view, object(3, splats...)), want)
		}
	})
}

func TestUnevenLensIsHonoured(t *testing.T) {
	view := frontView(40, 40)
	view.Fx, view.Fy, view.Cx, view.Cy = 40, 80, 10.5, 5.5
	eachRaster(t, func(t *testing.T, scope *gpu.Scope, config Config) {
		pixels := draw(t, scope, config, view, object(0, ball(mgl32.Vec3{1, 1, 0}, 0.01, 0.5, 1)))
		expectPixel(t, pixels[(5+20)*view.Width+10+10], grey(0.5, 0.5))
		expectReference(t, scope, config, view, object(1, scatter(3, 300, 0.5)...))
	})
}

func TestMeshesHideTheSplatsBehindThem(t *testing.T) {
	near, far := object(2, scatter(4, 400, 0.2)...), object(0, scatter(5, 400, 0.4)...)
	far.Transform = mgl32.Translate3D(0, 0, 3)
	eachRaster(t, func(t *testing.T, scope *gpu.Scope, config Config) {
		for _, view := range []scenes.View{frontView(64, 48), orthographic(frontView(64, 48))} {
			// Stripes of no mesh, of one between the objects, and of one before both.
			camera, both := gpuview.Camera(view), []scenes.SplatObject{near, far}
			want, nearOnly := Reference(both, view, 3), Reference(both[:1], view, 3)
			depths := make([]float32, len(want))
			for i := range want {
				stripe := i % view.Width / 11 % 3
				if z := [...]float32{1: 5.5, 2: 1}[stripe]; stripe > 0 {
					if depths[i] = camera.DepthScale*z + camera.DepthBias; !view.Orthographic {
						depths[i] /= z
					}
					want[i] = [...]mgl32.Vec4{1: nearOnly[i], 2: {}}[stripe]
				}
			}
			p := newPainter(t, gputest.Must(Upload(scope, both)), config)
			p.meshDepth = gputest.Must(scope.NewTexture("depth", gpu.ImageDesc{
				Format: gpu.Depth32, Width: view.Width, Height: view.Height, Uses: gpu.Layouts(0).With(gpu.Target),
			}, gpu.Bytes(depths)))
			expectAlike(t, config, view, p.draw(view), want)
		}
	})
}

func TestEqualDepthsAreDrawnInStorageOrder(t *testing.T) {
	splats := scatter(6, 5000, 0.2)
	for i := range splats {
		splats[i].Position = mgl32.Vec3{splats[i].Position[0] / 4, splats[i].Position[1] / 4, float32(i % 2)}
	}
	view, objects := frontView(32, 32), []scenes.SplatObject{object(0, splats[:3000]...), object(0, splats[3000:]...)}
	eachRaster(t, func(t *testing.T, scope *gpu.Scope, config Config) {
		p := newPainter(t, gputest.Must(Upload(scope, objects)), config)
		first := p.draw(view)
		expectAlike(t, config, view, first, Reference(objects, view, 0))
		if !slices.Equal(p.draw(view), first) {
			t.Error("the second frame differs from the first")
		}
	})
}

func TestSplatsInManyPagesAreDrawn(t *testing.T) {
	model := object(3, scatter(7, 2000, 0.1)...)
	lower(t, &maxPageSize, 3*chunkBytes(model.Cloud))
	eachRaster(t, func(t *testing.T, scope *gpu.Scope, config Config) {
		expectReference(t, scope, config, frontView(64, 48), model)
	})
}

func TestSetViewAllocatesNothing(t *testing.T) {
	set, view := gputest.Must(Upload(gputest.NewScope(t), []scenes.SplatObject{object(0, scatter(8, 10, 1)...)})), frontView(8, 8)
	if count := testing.AllocsPerRun(3, func() { set.setView(view) }); count != 0 {
		t.Errorf("%v allocations", count)
	}
}
