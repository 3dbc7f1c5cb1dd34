package renderer

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/gpu"
	"driftview/internal/gpu/gputest"
	"driftview/internal/testkit"
	"driftview/lighting"
	"driftview/scenes"
	"driftview/scenes/shapes"
)

// matteUnderOneCandela is the radiance of a floorScene 1 m below 1 cd, seen from above:
// 0.96 of albedo/π, and 0.04 of a GGX lobe whose D is 1/π and whose V is 1/4.
const matteUnderOneCandela = (0.96*0.5 + 0.04/4) / math.Pi

func TestOneCandelaAboveAMattePlane(t *testing.T) {
	for _, shading := range []Shading{ForwardShading, DeferredShading, ComputeShading} {
		config := plainConfig()
		config.Shading = shading
		picture := drawInEveryMode(t, floorScene(pointLight(up, 1, 0)), config, plan(4, 33))
		expectLinear(t, picture, 16, 16, grey(matteUnderOneCandela))
	}
}

func TestBrightnessFollowsTheCountOfLightsAtOnePoint(t *testing.T) {
	for _, count := range []int{64, 65, 255, 256, 257, 5000, 70000} {
		// All but the last two are dim, so that losing any of the list's ends shows.
		lights := slices.Repeat([]scenes.Light{pointLight(up, 2/float32(count), 30)}, count)
		lights[0].Intensity, lights[count-1].Intensity = 1, 1
		picture := drawInEveryMode(t, floorScene(lights...), plainConfig(), plan(0.5, 5))
		expectLinear(t, picture, 2, 2, grey((2+2*float64(count-2)/float64(count))*matteUnderOneCandela))
	}
}

func TestAwkwardLightsMatchTheReference(t *testing.T) {
	camera := facingOrigin(mgl32.Vec3{0, 2, 3})
	camera.Near, camera.Far = 2.6, 6
	endless := make([]scenes.Light, 1000)
	for i := range endless {
		endless[i] = pointLight(mgl32.Vec3{float32(i%32 - 16), 3, float32(i/32 - 16)}.Mul(3), 4, 0)
	}
	for name, lights := range map[string][]scenes.Light{
		"spot of exactly 90°":       {spotLight(mgl32.Vec3{0.3, 0.7, 0}, mgl32.Vec3{1, -0.2, 0.3}, 6, 90)},
		"crossing the near plane":   {pointLight(mgl32.Vec3{0, 0.6, 1.6}, 2, 1.5)},
		"crossing the far plane":    {pointLight(mgl32.Vec3{0, 0.6, -3.5}, 2, 2.5)},
		"holding the camera":        {pointLight(mgl32.Vec3{0, 2, 3.5}, 20, 6)},
		"far off the axis":          {pointLight(mgl32.Vec3{40, 9, 6}, 60000, 43)},
		"a thousand without ranges": endless,
		"the sun":                   {{Kind: scenes.DirectionalLight, Direction: mgl32.Vec3{0.6, -0.8, 0}, Color: mgl32.Vec3{1, 0.5, 0.2}, Intensity: 3}},
		"half faded":                {{Position: up, Color: white, Intensity: 4, Fade: 0.5}},
	} {
		t.Run(name, func(t *testing.T) {
			view := camera.View(96, 70)
			expectFloor(t, drawInEveryMode(t, floorScene(lights...), plainConfig(), view), view, lights)
		})
	}
}

func TestNarrowSpotsHaveNoBlocksAtTheirEdges(t *testing.T) {
	view := plan(1.2, 100)
	for degrees := float32(1); degrees <= 3; degrees += 0.125 {
		lights := []scenes.Light{spotLight(mgl32.Vec3{2, 8, 1}, mgl32.Vec3{-2, -8, -1}, 150, degrees)}
		picture := drawInEveryMode(t, floorScene(lights...), plainConfig(), view)
		expectFloor(t, picture, view, lights)
	}
}

func TestAVeryBrightLightIsBlackBeyondItsRange(t *testing.T) {
	view, light := plan(4, 90), pointLight(mgl32.Vec3{0.2, 0.5, 0}, 1e12, 1.3)
	picture := drawInEveryMode(t, floorScene(light), plainConfig(), view)
	for y := range view.Height {
		for x := range view.Width {
			point, _ := floorPoint(view, x, y)
			if beyond := point.Position.Sub(widen(light.Position)).Len() - float64(light.Range); math.Abs(beyond) > 1e-4 {
				expectLinear(t, picture, x, y, grey(-1e9*beyond))
			}
		}
	}
}

// clutter is glossy, masked and blended objects on a floor, among count lights.
func clutter(seed uint64, count int, scale float32) *scenes.Scene {
	random := rand.New(rand.NewPCG(seed, 1))
	between := func(low, high float32) float32 { return low + (high-low)*random.Float32() }
	somewhere := func() mgl32.Vec3 { return mgl32.Vec3{between(-5, 5), between(0.1, 2.5), between(-6, 4)} }
	scene := &scenes.Scene{Instances: []scenes.Instance{sheet(matte(0.5), mgl32.Vec3{}, 14)}}
	for i := range 12 {
		material := matte(between(0.2, 1))
		material.Roughness, material.Metallic, material.AlphaMode = between(0.3, 1), float32(i%2), scenes.AlphaMode(i%3)
		material.BaseColor[3] = 0.6
		scene.Instances = append(scene.Instances, place([]*scenes.Mesh{shapes.Sphere(16), shapes.Box()}[i/6], material, somewhere(), between(0.5, 2)))
	}
	for i := range count {
		light := pointLight(somewhere(), 0, 0)
		if i%2 == 1 {
			light = spotLight(somewhere(), mgl32.Vec3{between(-1, 1), between(-1, 0.2), between(-1, 1)}, 0, between(5, 90))
		}
		light.Color = mgl32.Vec3{between(0, 1), between(0, 1), between(0, 1)}
		light.Intensity, light.Range = scale*scale*150/float32(count+50), scale*between(0.5, 4)
		scene.Lights = append(scene.Lights, light)
	}
	scene.Transform(mgl32.Scale3D(scale, scale, scale))
	return scene
}

func clutterCamera(scale float32) scenes.Camera {
	return facingOrigin(mgl32.Vec3{1, 3, 6}.Mul(scale))
}

func TestModesGiveTheSameBytesForAnySceneAndCamera(t *testing.T) {
	for seed := range uint64(24) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 2))
			camera := facingOrigin(mgl32.Vec3{12*random.Float32() - 6, 0.1 + 6*random.Float32(), 12*random.Float32() - 6})
			camera.YFov, camera.OrthoHeight = 0.1+2.7*random.Float32(), []float32{0, 0, 0, 9}[seed%4]
			config := plainConfig()
			config.Shading = []Shading{ComputeShading, DeferredShading, ForwardShading}[seed%3]
			config.TileCapacity, config.Samples = 1+random.IntN(100), 1+random.IntN(2)
			drawInEveryMode(t, clutter(seed, random.IntN(300), 1), config, camera.View(1+random.IntN(100), 1+random.IntN(70)))
		})
	}
}

func TestOddPictureSizesHaveNoShiftedTiles(t *testing.T) {
	var lights []scenes.Light
	for i := range 60 {
		lights = append(lights, pointLight(mgl32.Vec3{float32(i-30) / 2, 0.3, float32(i%3) / 4}, 0.3, 0.7))
	}
	for _, size := range []image.Point{{333, 217}, {1, 1}, {4097, 3}, {2, 70}} {
		camera := facingOrigin(mgl32.Vec3{0, 9, 2})
		camera.YFov = min(1, 2*float32(size.Y)/float32(size.X))
		view := camera.View(size.X, size.Y)
		expectFloor(t, drawInEveryMode(t, floorScene(lights...), plainConfig(), view), view, lights)
	}
}

func TestTheFarPlaneOfAnOrthographicCameraChangesNothing(t *testing.T) {
	var first *image.NRGBA
	for _, far := range []float32{10, 100, 1000} {
		camera := clutterCamera(0.5)
		camera.OrthoHeight, camera.Far = 5, far
		picture := drawInEveryMode(t, clutter(1, 200, 0.5), plainConfig(), camera.View(120, 80))
		if first == nil {
			first = picture
		}
		expectSameBytes(t, fmt.Sprint("far at ", far), picture, first)
	}
}

func TestScaleChangesNothing(t *testing.T) {
	config := plainConfig()
	config.Shadows = true
	want := drawInEveryMode(t, clutter(2, 200, 1), config, clutterCamera(1).View(120, 80))
	for _, scale := range []float32{0.01, 100} {
		got := drawInEveryMode(t, clutter(2, 200, scale), config, clutterCamera(scale).View(120, 80))
		if psnr := testkit.PSNR(got, want); psnr < 55 {
			t.Errorf("at %g× the picture is %.1f dB from that at 1×", scale, psnr)
		}
	}
}

func TestShadingPathsAgree(t *testing.T) {
	r, view, config := upload(t, clutter(3, 300, 1)), clutterCamera(1).View(160, 100), DefaultConfig()
	want := draw(t, r, config, view)
	for _, config.Shading = range []Shading{ForwardShading, DeferredShading} {
		if psnr := testkit.PSNR(draw(t, r, config, view), want); psnr < 45 {
			t.Errorf("shading %d is %.1f dB from compute", config.Shading, psnr)
		}
	}
}

// The lists have no pool that could run out. What can be shrunk is a tile's list and a pass's share of the lights.
func TestATenthOfTheRoomGivesTheSameBytes(t *testing.T) {
	scene, view := clutter(4, 1300, 1), clutterCamera(1).View(80, 50)
	for _, shading := range []Shading{DeferredShading, ComputeShading} {
		config := plainConfig()
		config.Shading = shading
		want := draw(t, upload(t, scene), config, view)
		config.TileCapacity, config.batchSize = lighting.DefaultTileCapacity/10, 128
		expectSameBytes(t, "small batches", drawInEveryMode(t, scene, config, view), want)
	}
}

func TestAPassThatCannotBatchIsRightOrRefused(t *testing.T) {
	config, view := plainConfig(), plan(0.5, 3)
	config.Shading = ForwardShading
	for _, count := range []int{58000, 70000} {
		r := upload(t, floorScene(slices.Repeat([]scenes.Light{pointLight(up, 4/float32(count), 0)}, count)...))
		canvas, err := r.NewCanvas(config, 3, 3)
		if device.LoopLimit > 0 && count > device.LoopLimit {
			if err == nil || !strings.Contains(err.Error(), "70000") {
				t.Errorf("got %v, want a refusal that names the count", err)
			}
			continue
		}
		expectLinear(t, gputest.Must(gputest.Must(canvas, err).Render(view)), 1, 1, grey(4*matteUnderOneCandela))
		canvas.Close()
	}
}

func TestAHundredThousandLightsAllMove(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	lights := make([]scenes.Light, 100000)
	for i := range lights {
		lights[i] = pointLight(mgl32.Vec3{100*random.Float32() - 50, 0.3, 100*random.Float32() - 50}, 0.03, 0.8)
		lights[i].Orbit = scenes.Orbit{U: mgl32.Vec3{3 * random.Float32(), 0, 0}, V: mgl32.Vec3{0, 0, 3}, Rate: 1 + random.Float32()}
	}
	r, view := upload(t, floorScene(lights...)), plan(3, 24)
	canvas := gputest.Must(r.NewCanvas(plainConfig(), view.Width, view.Height))
	defer canvas.Close()
	for _, seconds := range []float64{0, 0.7, 2} {
		r.SetTime(seconds)
		var near []scenes.Light
		for _, light := range lights {
			sin, cos := math.Sincos(float64(light.Orbit.Rate) * seconds)
			if light.Position = light.Position.Add(mgl32.Vec3{light.Orbit.U[0] * float32(cos-1), 0, 3 * float32(sin)}); light.Position.Len() < 4 {
				near = append(near, light)
			}
		}
		expectFloor(t, gputest.Must(canvas.Render(view)), view, near)
	}
}

func TestGlossyAndMetalSurfacesMatchTheReference(t *testing.T) {
	lights, view := []scenes.Light{pointLight(mgl32.Vec3{0.5, 1.5, -2}, 2, 0)}, facingOrigin(mgl32.Vec3{0, 2, 3}).View(64, 48)
	for _, finish := range [][2]float32{{0, 0.2}, {1, 0.4}, {0.6, 0.6}} {
		scene := floorScene(lights...)
		material := scene.Instances[0].Material
		material.BaseColor, material.Metallic, material.Roughness = mgl32.Vec4{1, 0.6, 0.2, 1}, finish[0], finish[1]
		picture := draw(t, upload(t, scene), plainConfig(), view)
		for i := range view.Width * view.Height {
			point, _ := floorPoint(view, i%view.Width, i/view.Width)
			point.BaseColor, point.Metallic, point.Roughness = widen(material.BaseColor.Vec3()), float64(finish[0]), float64(finish[1])
			expectLinear(t, picture, i%view.Width, i/view.Width, lighting.Reference(point, lights))
		}
	}
}

// A software driver takes another way through the compute shader, so this sends it the way of a GPU.
func TestTheWalkOfAGPUGivesTheSameBytes(t *testing.T) {
	scene, view := clutter(8, 300, 1), clutterCamera(1).View(80, 50)
	want := draw(t, upload(t, scene), plainConfig(), view)
	defer func(kind gpu.Kind) { device.Kind = kind }(device.Kind)
	device.Kind = gpu.Discrete
	expectSameBytes(t, "shared memory", drawInEveryMode(t, scene, plainConfig(), view), want)
}

func TestLightsWithSubgroupsOfFour(t *testing.T) {
	gputest.RerunWithSubgroupsOfFour(t, "TestTheWalkOfAGPU", "TestBrightnessFollows", "TestOddPictureSizes", "TestAnOpacityAboveOne")
}

func TestAnInfiniteIntensityStaysWithinItsRange(t *testing.T) {
	light := pointLight(mgl32.Vec3{0, 0.5, 0}, math.MaxFloat32, 1)
	light.Color = mgl32.Vec3{9, 9, 9}
	picture := drawInEveryMode(t, floorScene(light), plainConfig(), plan(4, 16))
	expectLinear(t, picture, 8, 8, grey(1))
	expectLinear(t, picture, 12, 8, grey(0))
}
