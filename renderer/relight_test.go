package renderer

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/gpu/gputest"
	"driftview/internal/testkit"
	"driftview/scenes"
	"driftview/splats"
)

// halfGrey is the encoded colour of floorScene.
const halfGrey = 188.0 / 255

func relit(config RendererConfig) RendererConfig {
	config.SplatStyle.Relight = true
	return config
}

func sun(direction mgl32.Vec3, lux float32) scenes.Light {
	return scenes.Light{Kind: scenes.DirectionalLight, Direction: direction.Normalize(), Color: white, Intensity: lux}
}

func TestARelitSheetMatchesTheSameSheetAsAMesh(t *testing.T) {
	lights := []scenes.Light{pointLight(mgl32.Vec3{1, 0.7, 0}, 1.5, 6), spotLight(mgl32.Vec3{-1, 2, 1}, down, 9, 35), sun(mgl32.Vec3{1, -1, 0}, 0.5)}
	mesh, sky := floorScene(lights...), &scenes.Environment{Width: 2, Height: 1, Radiance: []mgl32.Vec3{{0.1, 0, 0}, {0, 0, 0.2}}}
	mesh.Environment = sky
	asMesh := upload(t, mesh)
	asSplats := upload(t, &scenes.Scene{Splats: []scenes.SplatObject{splatSheet(mgl32.Vec3{}, 12, 100)}, Lights: lights, Environment: sky})
	oblique := facingOrigin(mgl32.Vec3{1, 4, 3})
	oblique.YFov = 0.6
	eachRaster(t, func(t *testing.T, config RendererConfig) {
		config.Shadows = true
		for _, view := range []scenes.View{plan(5, 64), oblique.View(64, 48)} {
			want := draw(t, asMesh, config, view)
			for _, config.Shading = range []Shading{ComputeShading, DeferredShading} {
				testkit.ExpectPSNR(t, draw(t, asSplats, relit(config), view), want, 47)
			}
			got, stops := gputest.Must(asSplats.Meter(relit(config), view)), gputest.Must(asMesh.Meter(config, view))
			if mgl32.Abs(got-stops) > 0.05 {
				t.Errorf("the meter reads %v stops on the splats and %v on the mesh", got, stops)
			}
		}
	})
}

// An error of a thousandth of the distance would move the sheet by a tenth of the lamp's height.
func TestRelitSplatsKeepTheirDepthFarFromTheCamera(t *testing.T) {
	lamp, view := pointLight(mgl32.Vec3{0, 0.5, 0}, 0.5, 0), plan(2, 24)
	want := draw(t, upload(t, floorScene(lamp)), plainConfig(), view)
	r := upload(t, &scenes.Scene{Splats: []scenes.SplatObject{splatSheet(mgl32.Vec3{}, 4, 40)}, Lights: []scenes.Light{lamp}})
	eachRaster(t, func(t *testing.T, config RendererConfig) {
		testkit.ExpectPSNR(t, draw(t, r, relit(config), view), want, 52)
	})
}

func TestTheLightingModesGiveTheSameBytesOnRelitSplats(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 0))
	scene := floorScene()
	for range 300 {
		at := mgl32.Vec3{6*random.Float32() - 3, 2 * random.Float32(), 6*random.Float32() - 3}
		scene.Lights = append(scene.Lights, pointLight(at, 0.1, 0.5+random.Float32()))
	}
	scene.Splats = []scenes.SplatObject{objectOf(puffs(8, 200)...)}
	eachRaster(t, func(t *testing.T, config RendererConfig) {
		config.Shadows, config.ShadowSlots, config.batchSize = true, 1, 128
		view := facingOrigin(mgl32.Vec3{1, 3, 4}).View(90, 70)
		picture := drawInEveryMode(t, scene, relit(config), view)
		if lit := picture.NRGBAAt(45, 30); lit.R == 0 || lit == draw(t, upload(t, scene), config, view).NRGBAAt(45, 30) {
			t.Errorf("the middle of the cloud is %v, which is not relit", lit)
		}
	})
}

func TestCapturedLightStaysAtAnyExposure(t *testing.T) {
	kept, plain := splatSheet(mgl32.Vec3{-2, 0, 0}, 3, 12), splatSheet(mgl32.Vec3{2, 0, 0}, 3, 12)
	plain.Overrides.Relight = new(bool)
	r := upload(t, &scenes.Scene{Splats: []scenes.SplatObject{kept, plain}})
	eachRaster(t, func(t *testing.T, config RendererConfig) {
		for _, share := range []float32{0, 0.3, 1} {
			config.SplatStyle.CapturedLight, config.Exposure = share, 10*share
			picture := draw(t, r, relit(config), plan(8, 32))
			expectLinear(t, picture, 8, 16, grey(0.5*float64(share)))
			expectLinear(t, picture, 24, 16, grey(0.5))
		}
	})
}

// meanLight is the mean linear red of a square of pixels.
func meanLight(picture *image.NRGBA, x, y, radius int) (mean float64) {
	side := 2*radius + 1
	for i := range side * side {
		mean += decode(float64(picture.NRGBAAt(x-radius+i%side, y-radius+i/side).R)/255) / float64(side*side)
	}
	return mean
}

func TestMeshesAndSplatsShadeEachOther(t *testing.T) {
	// Each light throws the shadow of the roof at x = −2 onto the middle of the floor.
	roofAt := mgl32.Vec3{-2, 2, 0}
	splatFloor, splatRoof := splatSheet(mgl32.Vec3{}, 10, 40), splatSheet(roofAt, 1.5, 12)
	meshFloor, meshRoof := sheet(matte(0.5), mgl32.Vec3{}, 10), sheet(matte(0.5), roofAt, 1.5)
	for name, scene := range map[string]scenes.Scene{
		"mesh on splats":   {Instances: []scenes.Instance{meshRoof}, Splats: []scenes.SplatObject{splatFloor}},
		"splats on mesh":   {Instances: []scenes.Instance{meshFloor}, Splats: []scenes.SplatObject{splatRoof}},
		"splats on splats": {Splats: []scenes.SplatObject{splatFloor, splatRoof}},
		"lines on mesh":    {Instances: []scenes.Instance{meshFloor}, Splats: []scenes.SplatObject{linesOf(segment(mgl32.Vec3{-2, 2, -1}, mgl32.Vec3{-2, 2, 1}, 0.4, 1))}},
	} {
		for _, light := range []scenes.Light{sun(mgl32.Vec3{1, -1, 0}, 4), pointLight(mgl32.Vec3{-8, 8, 0}, 500, 0)} {
			scene.Lights = []scenes.Light{light}
			r, config, view := upload(t, &scene), relit(plainConfig()), plan(8, 64)
			open := draw(t, r, config, view)
			config.Shadows = true
			shaded := draw(t, r, config, view)
			if under, beside := meanLight(shaded, 32, 32, 2)/meanLight(open, 32, 32, 2), meanLight(shaded, 54, 32, 2)/meanLight(open, 54, 32, 2); !(under < 0.01 && beside > 0.99) {
				t.Errorf("%s under light of kind %d: %.3f of the light is left in the shadow, and %.3f beside it", name, light.Kind, under, beside)
			}
		}
	}
}

func TestAFaintSplatCastsAFaintShadowOnlyIfRelit(t *testing.T) {
	scene := floorScene(sun(mgl32.Vec3{1, -1, 0}, 4))
	scene.Splats = []scenes.SplatObject{objectOf(gaussian(mgl32.Vec3{-20, 20, 0}, mgl32.Vec3{3, 0, 3}, 0.8, white))}
	r, config, view := upload(t, scene), plainConfig(), plan(1, 32)
	open := meanLight(draw(t, r, config, view), 16, 16, 12)
	config.Shadows = true
	for _, c := range []struct {
		relight       bool
		opacity, left float32
	}{{true, 1, 0.2}, {true, 0.5, 0.6}, {false, 1, 1}} {
		config.SplatStyle.Relight, config.SplatStyle.Opacity = c.relight, c.opacity
		if left := meanLight(draw(t, r, config, view), 16, 16, 12) / open; math.Abs(left-float64(c.left)) > 0.05 {
			t.Errorf("%+v: %.3f of the light is left", c, left)
		}
	}
}

func TestTheRasterisersAgreeOnRelitSplats(t *testing.T) {
	// So many splats lie in one bin that a driver that limits loops blends it in batches.
	alone, faint := objectOf(puffs(9, 6000)...), float32(0.02)
	alone.Overrides.Opacity = &faint
	unlike := objectOf(puffs(10, 3)...)
	unlike.Overrides.Relight = new(bool)
	for _, objects := range [][]scenes.SplatObject{{objectOf(puffs(9, 300)...)}, {alone}, {alone, unlike}} {
		scene := floorScene(pointLight(mgl32.Vec3{2, 3, 1}, 20, 0))
		scene.Splats = objects
		r, config, view := upload(t, scene), relit(plainConfig()), facingOrigin(mgl32.Vec3{1, 3, 4}).View(31, 30)
		config.SplatRaster, config.SplatStyle.CapturedLight = splats.Quads, 0.25
		want := draw(t, r, config, view)
		config.SplatRaster = splats.Tiles
		testkit.ExpectPSNR(t, draw(t, r, config, view), want, 45)
	}
}

func TestAFarFloaterSpoilsNoDepth(t *testing.T) {
	scene, view := floorScene(pointLight(mgl32.Vec3{2, 3, 1}, 20, 0)), facingOrigin(mgl32.Vec3{1, 3, 4}).View(32, 24)
	cloud := puffs(11, 2000)
	scene.Splats = []scenes.SplatObject{objectOf(cloud...)}
	want := draw(t, upload(t, scene), relit(plainConfig()), view)
	scene.Splats = []scenes.SplatObject{objectOf(append(cloud, gaussian(mgl32.Vec3{0, 0, -5e7}, white, 1, white))...)}
	testkit.ExpectPSNR(t, draw(t, upload(t, scene), relit(plainConfig()), view), want, 60)
}

func TestShadowsFollowSplatsThatArriveWhileFramesAreDrawn(t *testing.T) {
	scene := floorScene(sun(mgl32.Vec3{1, -1, 0}, 4))
	scene.Splats = []scenes.SplatObject{splatSheet(mgl32.Vec3{-2, 2, 0}, 1.5, 12)}
	config, view := relit(plainConfig()), plan(8, 32)
	config.Shadows = true
	r := gputest.Must(Begin(device, scene))
	defer r.Close()
	canvas := gputest.Must(r.NewCanvas(config, view.Width, view.Height))
	defer canvas.Close()

	gputest.Must(canvas.Render(view))
	loaded := make(chan error)
	go func() { loaded <- r.LoadSplats(nil) }()
	gputest.Must(canvas.Render(view))
	gputest.Must(0, <-loaded)
	expectSameBytes(t, "streaming", gputest.Must(canvas.Render(view)), draw(t, upload(t, scene), config, view))

	if count := testing.AllocsPerRun(3, func() { gputest.Must(canvas.DrawStep(Step{View: view, Whole: view})) }); count != 0 {
		t.Errorf("a frame allocates %v times", count)
	}
}
