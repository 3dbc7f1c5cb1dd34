package renderer

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"driftview/internal/framegraph"
	"driftview/internal/gpu/gputest"
	"driftview/internal/testkit"
	"driftview/lighting"
	"driftview/scenes"
	"driftview/splats"
)

func glowing(radiance mgl32.Vec3) *scenes.Scene {
	material := matte(0)
	material.Emissive = radiance
	return sceneOf(sheet(material, mgl32.Vec3{}, 9))
}

func TestExposureAndToneMaps(t *testing.T) {
	for _, test := range []struct {
		toneMap  ToneMap
		stops    float32
		radiance mgl32.Vec3
		want     mgl64.Vec3
	}{
		{NoToneMap, 0, mgl32.Vec3{0.002, 0.3, 7}, mgl64.Vec3{0.002, 0.3, 1}},
		{NoToneMap, -20, mgl32.Vec3{1 << 19, 1 << 17, 0}, mgl64.Vec3{0.5, 0.125, 0}},
		{NoToneMap, 10, white.Mul(1.0 / 4096), grey(0.25)},
		// Below its knee, Neutral only takes away the 4% that every dielectric reflects.
		{Neutral, 0, mgl32.Vec3{0.54, 0.24, 0.14}, mgl64.Vec3{0.5, 0.2, 0.1}},
		{Neutral, 1, white.Mul(0.5), grey(1 - 0.24*0.24/(0.96+0.24-0.76))},
		// The fit's rational function, at 0.18/0.6.
		{ACES, 0, white.Mul(0.18), grey((0.3*0.3245786 - 0.000090537) / (0.3*(0.983729*0.3+0.432951) + 0.238081))},
	} {
		config := plainConfig()
		config.ToneMap, config.Exposure = test.toneMap, test.stops
		expectLinear(t, draw(t, upload(t, glowing(test.radiance)), config, plan(1, 1)), 0, 0, test.want)
	}
}

func TestUnlitColorsAndTheBackgroundAreExact(t *testing.T) {
	material := unlit(mgl32.Vec4{1, 1, 1, 1})
	want := color.NRGBA{3, 130, 251, 255}
	material.BaseColorTexture = solid(want)
	config := DefaultConfig()
	config.Exposure, config.Background = 3, [3]uint8{1, 77, 254}
	picture := draw(t, upload(t, sceneOf(sheet(material, mgl32.Vec3{}, 1))), config, plan(4, 16))
	if got := picture.NRGBAAt(8, 8); got != want {
		t.Errorf("the unlit colour is %v, want %v", got, want)
	}
	if got := picture.NRGBAAt(0, 0); got != (color.NRGBA{1, 77, 254, 255}) {
		t.Errorf("the background is %v", got)
	}
}

func TestSamplesGiveCoverageAndAlphaIsStraight(t *testing.T) {
	// The sheet's right edge covers a quarter of column 4.
	r := upload(t, sceneOf(sheet(unlit(mgl32.Vec4{1, 0.2159, 0, 1}), mgl32.Vec3{-9.75, 0, 0}, 20)))
	config := plainConfig()
	for config.Samples = 4; config.Samples <= 64; config.Samples *= 4 {
		config.Transparent = false
		expectLinear(t, draw(t, r, config, plan(8, 8)), 4, 3, mgl64.Vec3{0.25, 0.2159 / 4, 0})
		config.Transparent = true
		picture := draw(t, r, config, plan(8, 8))
		if edge, outside := picture.NRGBAAt(4, 3), picture.NRGBAAt(6, 3); edge != (color.NRGBA{255, 128, 0, 64}) || outside != (color.NRGBA{}) {
			t.Errorf("with %d samples the edge is %v and the outside %v", config.Samples, edge, outside)
		}
	}
}

func TestSamplesTakeEachRowAndColumnOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(1, MaxSamples).Draw(t, "count")
		for axis := range 2 {
			var offsets []float32
			for _, offset := range samplePattern(count) {
				offsets = append(offsets, offset[axis])
			}
			slices.Sort(offsets)
			for i, offset := range offsets {
				if want := (float32(i)+0.5)/float32(count) - 0.5; offset != want {
					t.Fatalf("offset %d is %g, want %g", i, offset, want)
				}
			}
		}
	})
}

func TestTheMeterPutsAnyEvenLightAtMiddleGrey(t *testing.T) {
	for _, radiance := range []float32{1e-4, 1, 3e4} {
		stops := gputest.Must(upload(t, glowing(white.Mul(radiance))).Meter(DefaultConfig(), plan(30, 500)))
		if got := float64(radiance) * math.Exp2(float64(stops)); math.Abs(got/middleGrey-1) > 0.02 {
			t.Errorf("%g cd/m² is exposed to %g", radiance, got)
		}
	}
	if stops := gputest.Must(upload(t, floorScene()).Meter(DefaultConfig(), plan(1, 8))); stops != 0 {
		t.Errorf("darkness is metered at %g stops", stops)
	}
}

func TestDebugViews(t *testing.T) {
	sun := scenes.Light{Kind: scenes.DirectionalLight, Direction: mgl32.Vec3{0.8, -0.6, 0}, Color: white, Intensity: 500}
	r := upload(t, floorScene(append(slices.Repeat([]scenes.Light{pointLight(up, 0, 0)}, 16), sun)...))
	config, view := plainConfig(), plan(1, 4)
	config.LightingMode, config.TileCapacity = lighting.Tiled, 15
	if config.MaxLux = gputest.Must(r.MeterLux(config, view)); config.MaxLux != 1000 {
		t.Errorf("300 lx gets a scale up to %g", config.MaxLux)
	}
	for show, want := range map[Show][3]uint8{
		ShowLightCount: heatColors[2], ShowIlluminance: heatColors[5], ShowNormals: {128, 255, 128}, ShowAlbedo: {188, 188, 188}, ShowOverflow: {255, 63, 39},
	} {
		config.Show = show
		for channel, got := range draw(t, r, config, view).Pix[:3] {
			if max(got, want[channel])-min(got, want[channel]) > 1 {
				t.Errorf("view %d has %d in channel %d, want %v", show, got, channel, want)
			}
		}
	}
}

// blob is a wide white splat.
func blob(position mgl32.Vec3, opacity float32) scenes.SplatObject {
	splat := scenes.Splat{Position: position, Scale: white.Mul(30), Rotation: mgl32.QuatIdent(), Opacity: opacity}
	splat.SH[0] = white.Mul(0.5 / scenes.SHC0)
	return scenes.SplatObject{Cloud: scenes.CloudOf([]scenes.Splat{splat}, 0), Transform: mgl32.Ident4()}
}

func TestSplatsKeepTheirColorsAndMeshesHideThem(t *testing.T) {
	scene := sceneOf(sheet(unlit(mgl32.Vec4{0, 0.2159, 0, 1}), mgl32.Vec3{2, 0, 0}, 4))
	scene.Splats = []scenes.SplatObject{blob(up, 0.502), blob(down, 0.5)}
	r, config := upload(t, scene), DefaultConfig()
	config.Exposure, config.ToneMap = 2, ACES
	for _, view := range []scenes.View{plan(2, 16), facingOrigin(mgl32.Vec3{0, 9, 0.01}).View(16, 16)} {
		for _, config.SplatRaster = range []splats.Raster{splats.Quads, splats.Tiles} {
			picture := draw(t, r, config, view)
			expect := func(at image.Point, want [3]uint8) {
				for channel, got := range picture.Pix[picture.PixOffset(at.X, at.Y):][:3] {
					if max(got, want[channel])-min(got, want[channel]) > 1 {
						t.Errorf("rasteriser %d: channel %d at %v is %d, want %v", config.SplatRaster, channel, at, got, want)
					}
				}
			}
			expect(image.Pt(9, 8), [3]uint8{128, 192, 128}) // one splat over the sheet's 128
			expect(image.Pt(6, 8), [3]uint8{191, 191, 191}) // both, over black
		}
	}
}

func TestTwentyViewsTakeNoMoreMemoryThanOne(t *testing.T) {
	r := upload(t, clutter(7, 50, 1))
	var first int
	for i := range 20 {
		draw(t, r, DefaultConfig(), facingOrigin(mgl32.Vec3{float32(i), 3, 6}).View(32, 32))
		if i == 0 {
			first = device.BytesInUse()
		}
	}
	if last := device.BytesInUse(); last != first {
		t.Errorf("memory went from %d to %d bytes", first, last)
	}
}

func TestBadConfigsAndSizesAreRefused(t *testing.T) {
	r := upload(t, floorScene())
	if _, err := r.NewCanvas(RendererConfig{}, 8, 8); err == nil {
		t.Error("the zero config is accepted")
	}
	if _, err := r.NewCanvas(DefaultConfig(), device.MaxImageSize+1, 8); err == nil {
		t.Error("a picture beyond the device is accepted")
	}
}

func TestAFrameAllocatesNothing(t *testing.T) {
	scene := clutter(9, 300, 1)
	scene.Lights, scene.Splats = append(scene.Lights, lampsAt(mgl32.Vec3{1, 3, 2})["sun"]), []scenes.SplatObject{blob(up, 0.1)}
	scene.Lights[0].Orbit = scenes.Orbit{U: up, Rate: 1}
	scene.Instances = append(scene.Instances, sheet(clearGlass(), up, 1))
	r, config := upload(t, scene), DefaultConfig()
	config.ShadowSlots, config.SplatRaster, config.Visibility = 2, splats.Tiles, OcclusionCulling
	canvas := gputest.Must(r.NewCanvas(config, 16, 16))
	defer canvas.Close()
	var frame float32
	if allocations := testing.AllocsPerRun(7, func() {
		frame++
		r.SetTime(float64(frame))
		view := facingOrigin(mgl32.Vec3{frame / 10, 3, 6}).View(16, 16)
		gputest.Must(canvas.DrawStep(Step{View: view, Whole: view, Timing: framegraph.ByPass}))
	}); allocations > 0 {
		t.Errorf("a frame with a moving camera and a moving light allocates %g times", allocations)
	}
}

func TestSplatsAppearAsTheyArrive(t *testing.T) {
	scene := &scenes.Scene{Splats: []scenes.SplatObject{blob(up, 0.5), blob(down, 0.5)}}
	r := gputest.Must(Begin(device, scene))
	defer r.Close()
	level := func() uint8 { return draw(t, r, plainConfig(), plan(1, 1)).Pix[0] }
	if got := level(); got != 0 {
		t.Errorf("before loading the pixel is %d", got)
	}
	var shares []float32
	gputest.Must(0, r.LoadSplats(func(share float32) bool { shares = append(shares, share); return true }))
	if got := level(); got < 190 || got > 192 || !slices.Equal(shares, []float32{0.5, 1}) {
		t.Errorf("after the shares %v the pixel is %d, want 191", shares, got)
	}
}

func TestAWindowShowsSplatsAsTheWholeViewDoes(t *testing.T) {
	object := blob(mgl32.Vec3{0, 2, 0}, 0.9)
	var splat [1]scenes.Splat
	object.Cloud.Read(0, splat[:])
	splat[0].Scale = mgl32.Vec3{1, 0.3, 3} // long in depth, so that the Jacobian matters
	object.Cloud = scenes.CloudOf(splat[:], 0)
	r, view, area := upload(t, &scenes.Scene{Splats: []scenes.SplatObject{object}}), facingOrigin(mgl32.Vec3{0, 0, 5}).View(64, 64), image.Rect(0, 24, 64, 32)
	whole, part := draw(t, r, plainConfig(), view), draw(t, r, plainConfig(), view.Window(area))
	if psnr := testkit.PSNR(part, &image.NRGBA{Pix: whole.Pix[whole.PixOffset(0, 24):], Stride: whole.Stride, Rect: part.Rect}); psnr < 50 || part.Pix[4*32] < 20 {
		t.Errorf("the window is %.1f dB from its part of the whole, with %d at its top", psnr, part.Pix[4*32])
	}
}
