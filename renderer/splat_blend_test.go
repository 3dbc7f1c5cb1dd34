package renderer

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"driftview/internal/gpu/gputest"
	"driftview/internal/testkit"
	"driftview/scenes"
	"driftview/splats"
)

var blendNames = []string{"normal", "volumetric", "luminous", "additive", "max", "opaque"}

// puffs fills a box around the origin with splats of all shapes and colours.
func puffs(seed uint64, count int) []scenes.Splat {
	random := rand.New(rand.NewPCG(seed, 0))
	within := func(low, high float32) mgl32.Vec3 {
		return mgl32.Vec3{random.Float32(), random.Float32(), random.Float32()}.Mul(high - low).Add(white.Mul(low))
	}
	all := make([]scenes.Splat, count)
	for i := range all {
		all[i] = gaussian(within(-1.5, 1.5), within(0.1, 0.4), 0.1+0.8*random.Float32(), within(0, 0.8))
		all[i].Rotation = mgl32.Quat{W: random.Float32(), V: within(-1, 1)}.Normalize()
	}
	return all
}

// march walks down a vertical line through a splat, and returns the greatest of its Gaussian and its integral.
func march(splat *scenes.Splat, x, z float32) (peak, integral float64) {
	const step = 0.04
	turn := splat.Rotation.Conjugate().Mat4().Mat3()
	start, along := widen(turn.Mul3x1(mgl32.Vec3{x - splat.Position[0], 0, z - splat.Position[2]})), widen(turn.Col(1))
	for axis, deviation := range widen(splat.Scale) {
		start[axis], along[axis] = start[axis]/deviation, along[axis]/deviation
	}
	densest := start.Sub(along.Mul(start.Dot(along) / along.LenSqr()))
	if peak = math.Exp(-densest.LenSqr() / 2); peak > 1e-6 {
		for y := -3.0; y < 3; y += step {
			integral += step * math.Exp(-start.Add(along.Mul(y)).LenSqr()/2)
		}
	}
	return peak, integral
}

// traceBlends follows the table of blend modes down each ray of a plan, to an unlit floor at y = 0.
func traceBlends(objects []scenes.SplatObject, config RendererConfig, view scenes.View, floor float64) *image.NRGBA {
	type styled struct {
		scenes.Splat
		scenes.SplatStyle
	}
	var all []styled
	for _, object := range objects {
		own := make([]scenes.Splat, object.Cloud.Count)
		object.Cloud.Read(0, own)
		for _, splat := range own {
			splat.Position = mgl32.TransformCoordinate(splat.Position, object.Transform)
			all = append(all, styled{splat, object.Style(config.SplatStyle)})
		}
	}
	slices.SortStableFunc(all, func(a, b styled) int { return cmp.Compare(b.Position[1], a.Position[1]) })

	picture := image.NewNRGBA(image.Rect(0, 0, view.Width, view.Height))
	for i := range view.Width * view.Height {
		at := view.Unproject(float32(i%view.Width)+0.5, float32(i/view.Width)+0.5, 1)
		var surfaces, light mgl64.Vec3
		through, absorbed := 1.0, 0.0
		for _, s := range all {
			if s.Position[1] < 0 && s.Blend != scenes.BlendAdditive {
				continue
			}
			peak, integral := march(&s.Splat, at[0], at[2])
			opacity, c := float64(s.Splat.Opacity*s.SplatStyle.Opacity), widen(s.SH[0].Mul(scenes.SHC0)).Add(grey(0.5))
			a, alpha, glow := opacity*peak, 0.0, mgl64.Vec3{decode(c[0]), decode(c[1]), decode(c[2])}.Mul(through*math.Exp2(float64(config.Exposure)))
			switch kappa := float64(s.Absorption); s.Blend {
			case scenes.BlendNormal:
				if a >= 1.0/255 {
					alpha = min(a, 0.99)
					surfaces = surfaces.Add(c.Mul(through * alpha))
				}
			case scenes.BlendOpaque:
				if a >= 0.5 {
					alpha, surfaces = 1, surfaces.Add(c.Mul(through))
				}
			case scenes.BlendVolumetric:
				alpha = -math.Expm1(-kappa * opacity * integral)
				light, absorbed = light.Add(glow.Mul(alpha/kappa)), absorbed+through*alpha
			case scenes.BlendMax:
				light = mgl64.Vec3{max(light[0], glow[0]*a), max(light[1], glow[1]*a), max(light[2], glow[2]*a)}
			default:
				light = light.Add(glow.Mul(a))
			}
			through *= 1 - alpha
		}
		for channel := range 3 {
			seen := decode((surfaces[channel]+through*encode(floor)/255)/(1-absorbed+1e-12)) * (1 - absorbed)
			picture.Pix[4*i+channel] = uint8(encode(seen+light[channel]) + 0.5)
		}
		picture.Pix[4*i+3] = 255
	}
	return picture
}

func overFloor(level float32, objects ...scenes.SplatObject) *scenes.Scene {
	return &scenes.Scene{Instances: []scenes.Instance{sheet(unlit(mgl32.Vec4{level, level, level, 1}), mgl32.Vec3{}, 20)}, Splats: objects}
}

// blendFloor allows for a pixel or two on the hard edge of an opaque splat.
func blendFloor(modes ...scenes.SplatBlend) float64 {
	if slices.Contains(modes, scenes.BlendOpaque) {
		return 40
	}
	return 50
}

func TestEachBlendModeMatchesRaysTracedOnTheCPU(t *testing.T) {
	view, objects := plan(4, 50), []scenes.SplatObject{objectOf(puffs(1, 100)...)}
	r := upload(t, overFloor(0.05, objects...))
	for mode, name := range blendNames {
		config := plainConfig()
		config.SplatStyle.Blend, config.SplatStyle.Absorption, config.Exposure = scenes.SplatBlend(mode), 3, -1
		want := traceBlends(objects, config, view, 0.05)
		t.Run(name, func(t *testing.T) {
			eachRaster(t, func(t *testing.T, plain RendererConfig) {
				config.SplatRaster = plain.SplatRaster
				testkit.ExpectPSNR(t, draw(t, r, config, view), want, blendFloor(config.SplatStyle.Blend))
			})
		})
	}
}

func TestAnOpacityAboveOneMakesSplatsDenser(t *testing.T) {
	view, objects := plan(4, 40), []scenes.SplatObject{objectOf(puffs(12, 20)...)}
	r := upload(t, overFloor(0.05, objects...))
	eachRaster(t, func(t *testing.T, config RendererConfig) {
		config.SplatStyle.Opacity = 30
		for _, config.SplatStyle.Blend = range []scenes.SplatBlend{scenes.BlendNormal, scenes.BlendOpaque} {
			testkit.ExpectPSNR(t, draw(t, r, config, view), traceBlends(objects, config, view, 0.05), blendFloor(config.SplatStyle.Blend))
		}
	})
}

func TestObjectsOfDifferentStylesInterleave(t *testing.T) {
	view, copied := plan(4, 40), objectOf(puffs(2, 30)...)
	for _, modes := range [][]scenes.SplatBlend{
		{scenes.BlendNormal, scenes.BlendNormal}, {scenes.BlendLuminous, scenes.BlendAdditive},
		{scenes.BlendNormal, scenes.BlendVolumetric, scenes.BlendLuminous, scenes.BlendAdditive, scenes.BlendOpaque},
		{scenes.BlendNormal, scenes.BlendMax},
	} {
		var objects []scenes.SplatObject
		for i, mode := range modes {
			object, opacity := blended(copied, mode), 1-0.05*float32(i+1)
			object.Transform, object.Overrides.Opacity = mgl32.Translate3D(0.31*float32(i)-0.4, 0.13*float32(i), 0), &opacity
			objects = append(objects, object)
		}
		r, want := upload(t, overFloor(0.05, objects...)), traceBlends(objects, plainConfig(), view, 0.05)
		t.Run(fmt.Sprintf("modes %d", modes), func(t *testing.T) {
			eachRaster(t, func(t *testing.T, config RendererConfig) {
				testkit.ExpectPSNR(t, draw(t, r, config, view), want, blendFloor(modes...))
			})
		})
	}
}

func TestAVolumeFollowsBeersLawInPerspective(t *testing.T) {
	const deviation, density = 0.2, 1.0
	tau := density * math.Sqrt(2*math.Pi) * deviation
	r := upload(t, &scenes.Scene{Splats: []scenes.SplatObject{objectOf(gaussian(mgl32.Vec3{}, white.Mul(deviation), density, mgl32.Vec3{1, 0, 0}))}})
	camera := facingOrigin(mgl32.Vec3{1, 2, 3})
	view := camera.View(41, 41)
	view.Cx, view.Cy, view.Rotation = 20.5+0.4*view.Fx, 20.5, mgl32.Rotate3DY(-float32(math.Atan(0.4))).Mul3(view.Rotation) // far off the axis
	eachRaster(t, func(t *testing.T, config RendererConfig) {
		config.SplatStyle.Blend, config.Background = scenes.BlendVolumetric, [3]uint8{0, 255, 0}
		for _, kappa := range []float64{0, 1e-6, 0.5, 4, 100} {
			config.SplatStyle.Absorption = float32(kappa)
			kappa = max(kappa, 1e-12)
			expectLinear(t, draw(t, r, config, view), 20, 20, mgl64.Vec3{-math.Expm1(-kappa*tau) / kappa, math.Exp(-kappa * tau), 0})
		}
	})
}

func TestManyFaintSplatsSumToTheSameBytesEveryTime(t *testing.T) {
	const count, each = 30_000, 1e-5
	all := make([]scenes.Splat, count)
	for i := range all {
		all[i] = film(float32(i%97), 1, white)
	}
	r := upload(t, &scenes.Scene{Splats: []scenes.SplatObject{objectOf(all...)}})
	eachRaster(t, func(t *testing.T, config RendererConfig) {
		config.SplatStyle.Blend, config.SplatStyle.Opacity = scenes.BlendLuminous, each
		view := plan(4, 3)
		view.Position[1] = 100
		picture := draw(t, r, config, view)
		expectLinear(t, picture, 1, 1, grey(count*each))
		expectSameBytes(t, "a second run", draw(t, r, config, view), picture)

		config.SplatStyle.Blend, config.SplatStyle.Opacity = scenes.BlendOpaque, 1
		expectLinear(t, draw(t, r, config, view), 1, 1, grey(1))
	})
}

func TestModesThatIgnoreOrderSkipTheSort(t *testing.T) {
	r := upload(t, &scenes.Scene{Splats: []scenes.SplatObject{objectOf(puffs(3, 10)...)}})
	eachRaster(t, func(t *testing.T, config RendererConfig) {
		for mode, name := range blendNames {
			config.SplatStyle.Blend = scenes.SplatBlend(mode)
			canvas := gputest.Must(r.NewCanvas(config, 8, 8))
			graph := canvas.Graphviz()
			canvas.Close()
			if sorts := strings.Contains(graph, "sort bins") || strings.Contains(graph, "radix"); sorts != (name == "normal" || name == "volumetric") {
				t.Errorf("%s sorts: %v", name, sorts)
			}
		}
	})
}

func TestLightIsToneMappedAndMetered(t *testing.T) {
	view := plan(4, 8)
	r := upload(t, &scenes.Scene{Splats: []scenes.SplatObject{objectOf(slices.Repeat([]scenes.Splat{film(1, 0.5, white)}, 400)...)}})
	eachRaster(t, func(t *testing.T, config RendererConfig) {
		config.SplatStyle.Blend = scenes.BlendAdditive
		config.Exposure = gputest.Must(r.Meter(config, view))
		expectLinear(t, draw(t, r, config, view), 4, 4, grey(middleGrey))
		config.ToneMap = Neutral // which takes 0.04 off the middle of its range
		expectLinear(t, draw(t, r, config, view), 4, 4, grey(middleGrey-0.04))
	})
}

func TestASmallStandInHoldsAsMuchLightAsItsPicture(t *testing.T) {
	stars := puffs(13, 3000)
	for i := range stars {
		stars[i].Scale = white.Mul(0.002)
	}
	r := upload(t, &scenes.Scene{Splats: []scenes.SplatObject{{Cloud: scenes.CloudOf(stars, 0), Transform: mgl32.Ident4()}}})
	config, whole := plainConfig(), plan(4, 132)
	config.SplatStyle.Blend = scenes.BlendLuminous
	want := meanLight(draw(t, r, config, whole), 66, 66, 65)
	canvas := gputest.Must(r.NewCanvas(config, 33, 33))
	defer canvas.Close()
	beforeZoom := plan(1, 132) // the viewer's drafts keep the last still view as their whole
	gputest.Must(canvas.DrawStep(Step{View: whole.Resampled(33, 33), Whole: beforeZoom}))
	if got := meanLight(gputest.Must(canvas.Read()), 16, 16, 16); math.Abs(got/want-1) > 0.05 {
		t.Errorf("the mean light is %.4f in the picture, and %.4f in its stand-in", want, got)
	}
}

func TestTheCPUSortGivesTheGPUsPictureAndNoSortTheStorageOrder(t *testing.T) {
	config, moved := plainConfig(), objectOf(puffs(4, 700)...)
	moved.Transform = mgl32.HomogRotate3DY(1)
	r := upload(t, overFloor(0.05, objectOf(puffs(5, 300)...), moved))
	config.SplatRaster = splats.Quads
	for _, eye := range []mgl32.Vec3{{0, 2, 6}, {-5, 1, -1}} {
		view := facingOrigin(eye).View(48, 32)
		config.SplatSort = splats.SortOnGPU
		want := draw(t, r, config, view)
		config.SplatSort = splats.SortOnCPU
		testkit.ExpectPSNR(t, draw(t, r, config, view), want, 55)
	}

	config.SplatRaster, config.SplatSort = splats.Auto, splats.NoSort
	r = upload(t, overFloor(0, objectOf(film(1, 0.5, mgl32.Vec3{1, 0, 0}), film(2, 0.5, mgl32.Vec3{0, 1, 0}))))
	expectEncoded(t, draw(t, r, config, plan(4, 3)), 1, 1, mgl64.Vec3{0.5, 0.25, 0})
}

func TestCopiesShareTheirStorage(t *testing.T) {
	bytesFor := func(objects ...scenes.SplatObject) int {
		before := device.BytesInUse()
		upload(t, &scenes.Scene{Splats: objects})
		return device.BytesInUse() - before
	}
	one, other := objectOf(puffs(6, 5120)...), objectOf(puffs(6, 5120)...)
	bytesFor(one) // for the staging memory
	if single, copies, twins := bytesFor(one), bytesFor(one, one), bytesFor(one, other); copies != single || twins < single+32*5120 {
		t.Errorf("one object takes %d bytes, two copies %d, and two clouds %d", single, copies, twins)
	}
}

func segment(from, to mgl32.Vec3, radius, opacity float32) scenes.Splat {
	half := to.Sub(from).Mul(0.5)
	splat := gaussian(from.Add(half), mgl32.Vec3{half.Len(), radius, radius}, opacity, white)
	if half.Len() > 0 {
		splat.Rotation = mgl32.QuatBetweenVectors(mgl32.Vec3{1, 0, 0}, half)
	}
	return splat
}

func linesOf(segments ...scenes.Splat) scenes.SplatObject {
	object := objectOf(segments...)
	object.Cloud.Segments = true
	return object
}

func TestSegmentsAreCapsulesOfTheirWidth(t *testing.T) {
	const radius = 0.3
	view := plan(4, 60)
	ends := [][2]mgl32.Vec3{{{-1.5, 1, -1}, {1, 2, 0.4}}, {{1, 2, 0.4}, {0.9, 1, -1.4}}, {{-1, 1, 1.2}, {-1, 1, 1.2}}}
	var segments []scenes.Splat
	for _, e := range ends {
		segments = append(segments, segment(e[0], e[1], radius, 1))
	}
	r := upload(t, overFloor(0, linesOf(segments...)))
	eachRaster(t, func(t *testing.T, config RendererConfig) {
		for _, mode := range []scenes.SplatBlend{scenes.BlendNormal, scenes.BlendOpaque, scenes.BlendMax} {
			config.SplatStyle.Blend = mode
			picture := draw(t, r, config, view)
			for i := range view.Width * view.Height {
				x, y, nearest := i%view.Width, i/view.Width, float32(9)
				at := view.Unproject(float32(x)+0.5, float32(y)+0.5, 1)
				for _, e := range ends {
					offset, way := at.Sub(e[0]), e[1].Sub(e[0])
					offset[1], way[1] = 0, 0
					nearest = min(nearest, offset.Sub(way.Mul(mgl32.Clamp(offset.Dot(way)/(way.LenSqr()+1e-9), 0, 1))).Len())
				}
				if inside := (radius - nearest) * view.Fx; mgl32.Abs(inside) > 0.55 {
					expectLinear(t, picture, x, y, grey(float64(flag(inside > 0))))
				}
			}
		}
	})
}

func TestJointsOfSegmentsCountOnceAndMeshesCutThem(t *testing.T) {
	// The line rises through the floor at x = 0, in the middle of a piece.
	var pieces []scenes.Splat
	for x := float32(-2.33); x < 2; x += 0.7 {
		pieces = append(pieces, segment(mgl32.Vec3{x, x, 0}, mgl32.Vec3{x + 0.7, x + 0.7, 0}, 0.1, 0.4))
	}
	r, view := upload(t, overFloor(0, linesOf(pieces...))), plan(4, 61)
	eachRaster(t, func(t *testing.T, config RendererConfig) {
		config.SplatStyle.Blend = scenes.BlendLuminous
		picture := draw(t, r, config, view)
		for x := range 28 {
			expectLinear(t, picture, x, 30, grey(0))
			expectLinear(t, picture, 60-x, 30, grey(0.4))
		}
	})
}

func TestASegmentThatPassesTheCameraIsClipped(t *testing.T) {
	r := upload(t, &scenes.Scene{Splats: []scenes.SplatObject{linesOf(
		segment(mgl32.Vec3{0, -1, 30}, mgl32.Vec3{0, -1, -10}, 0.1, 1), segment(mgl32.Vec3{9, 9, 20}, mgl32.Vec3{9, 9, 21}, 0.1, 1),
	)}})
	view := facingOrigin(mgl32.Vec3{0, 0, 5}).View(61, 61)
	eachRaster(t, func(t *testing.T, config RendererConfig) {
		picture := draw(t, r, config, view)
		for y := 40; y < 61; y++ { // a line a metre down is a fifth as wide as it is far below the horizon
			halfWidth := (y - 30) / 10
			expectLinear(t, picture, 30+halfWidth-1, y, grey(1))
			expectLinear(t, picture, 30+halfWidth+2, y, grey(0))
		}
		expectLinear(t, picture, 30, 30, grey(0))
	})
}

func TestSharpEdgedSplatsStayWholeBehindFog(t *testing.T) {
	var fog []scenes.Splat
	for i := range 64 {
		fog = append(fog, film(3+float32(i)/64, 0.04, mgl32.Vec3{}))
	}
	solids := blended(objectOf(puffs(14, 12)...), scenes.BlendOpaque)
	solids.Overrides.Opacity = new(float32(32))
	lines := blended(linesOf(segment(mgl32.Vec3{-1, 1, -1}, mgl32.Vec3{0.5, 1, 0}, 0.05, 1), segment(up, mgl32.Vec3{1, 1, 1.5}, 0.05, 1)), scenes.BlendLuminous)
	lines.Overrides.Opacity = new(float32(10))
	for _, object := range []scenes.SplatObject{solids, lines} {
		r, config := upload(t, &scenes.Scene{Splats: []scenes.SplatObject{object, objectOf(fog...)}}), plainConfig()
		config.SplatRaster = splats.Quads // which pass over nothing
		want := draw(t, r, config, plan(4, 128))
		config.SplatRaster = splats.Tiles
		testkit.ExpectPSNR(t, draw(t, r, config, plan(4, 128)), want, 50)
	}
}

// Sloping lines reach a pixel out of order, so that each looks through the veils anew.
func TestThousandsOfFaintLinesAddUpAmongVeils(t *testing.T) {
	const count, each, veils, tint = 4000, 0.0003, 20, 0.01
	random := rand.New(rand.NewPCG(1, 0))
	all := []scenes.Splat{segment(mgl32.Vec3{-3, 0.5, 0}, mgl32.Vec3{3, 0.5, 0}, 3, 0.9)}
	for range count {
		rise := 4*random.Float32() - 2
		all = append(all, segment(mgl32.Vec3{-3, 3 + rise, 0}, mgl32.Vec3{3, 3 - rise, 0}, 3, each))
	}
	scene := overFloor(0, linesOf(all...))
	for i := range veils {
		scene.Instances = append(scene.Instances, ramp(veil(white.Vec4(tint)), 4+3*float32(i)/veils, 0))
	}
	r := upload(t, scene)
	// All is white, so only the black floor's share counts. The veils over that are mixed as light.
	bare := 0.1 * math.Pow(1-each, count) * (1 - encode(1-math.Pow(1-tint, veils))/255)
	eachRaster(t, func(t *testing.T, config RendererConfig) {
		expectEncoded(t, draw(t, r, config, plan(4, 8)), 1, 3, grey(1-bare))
	})
}
