package renderer

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"driftview/internal/gpu/gputest"
	"driftview/internal/testkit"
	"driftview/lighting"
	"driftview/renderer/shadows"
	"driftview/scenes"
	"driftview/scenes/shapes"
)

func shadowConfig() RendererConfig {
	config := plainConfig()
	config.Shadows = true
	return config
}

// lampsAt is each kind of light and of shadow map, all shining from one place at the origin.
func lampsAt(position mgl32.Vec3) map[string]scenes.Light {
	candela := 4 * position.LenSqr()
	return map[string]scenes.Light{
		"point":       pointLight(position, candela, 0),
		"ranged":      pointLight(position, candela, 3*position.Len()),
		"narrow spot": spotLight(position, position.Mul(-1), candela, 55),
		"wide spot":   spotLight(position, position.Mul(-1), candela, 85),
		"sun":         {Kind: scenes.DirectionalLight, Direction: position.Normalize().Mul(-1), Color: white, Intensity: 4},
	}
}

// expectShadowOfSquare checks the floor under a level square at height 3, which
// the camera does not see. Only pixels near the shadow's edge may be in between.
func expectShadowOfSquare(t *testing.T, picture *image.NRGBA, view scenes.View, light scenes.Light, low, high mgl64.Vec2) {
	t.Helper()
	var dark, soft int
	for i := range view.Width * view.Height {
		x, y := i%view.Width, i/view.Width
		point, _ := floorPoint(view, x, y)
		toLight := widen(light.Position).Sub(point.Position)
		if light.Kind == scenes.DirectionalLight {
			toLight = widen(light.Direction).Mul(-1)
		}
		crossing := point.Position.Add(toLight.Mul(3 / toLight.Y()))
		outside := max(low[0]-crossing.X(), crossing.X()-high[0], low[1]-crossing.Z(), crossing.Z()-high[1])
		lit := lighting.Reference(point, []scenes.Light{light})
		switch level := float64(picture.NRGBAAt(x, y).R); {
		case outside > 0.04:
			expectLinear(t, picture, x, y, lit)
		case outside < -0.04:
			expectLinear(t, picture, x, y, grey(0))
			dark++
		case level > 10 && level < encode(lit[0])-10:
			soft++
		}
	}
	if dark < 100 || soft == 0 {
		t.Errorf("%d pixels are in shadow and %d in its filtered edge", dark, soft)
	}
}

func TestShadowsFallWhereGeometrySays(t *testing.T) {
	camera := facingOrigin(mgl32.Vec3{0.5, 2.5, 2})
	for name, light := range lampsAt(mgl32.Vec3{2, 6, -1}) {
		t.Run(name, func(t *testing.T) {
			scene, view := floorScene(light), camera.View(150, 100)
			scene.Instances = append(scene.Instances, sheet(matte(0.5), mgl32.Vec3{1, 3, -0.5}, 0.8))
			expectShadowOfSquare(t, drawInEveryMode(t, scene, shadowConfig(), view), view, light, mgl64.Vec2{0.6, -0.9}, mgl64.Vec2{1.4, -0.1})
		})
	}
}

func TestShadowsHonourAlphaMasks(t *testing.T) {
	halves := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	halves.SetNRGBA(1, 0, color.NRGBA{A: 255})
	cutout := matte(1)
	cutout.AlphaMode, cutout.BaseColorTexture = scenes.AlphaMask, scenes.NewTexture(halves)
	cutout.BaseColorTexture.Sampler = scenes.Sampler{NearestMagnify: true, NearestMinify: true, NoMipmaps: true, WrapU: scenes.WrapClamp}
	light, view := pointLight(mgl32.Vec3{0, 6, 0}, 100, 0), facingOrigin(mgl32.Vec3{0.5, 2.5, 2}).View(150, 100)
	scene := floorScene(light)
	scene.Instances = append(scene.Instances, sheet(cutout, mgl32.Vec3{0, 3, 0}, 1))
	expectShadowOfSquare(t, draw(t, upload(t, scene), shadowConfig(), view), view, light, mgl64.Vec2{0, -0.5}, mgl64.Vec2{0.5, 0.5})
}

func TestNoAcneOnAFloorOrABallAtAnyAngle(t *testing.T) {
	ball := &scenes.Scene{Instances: []scenes.Instance{place(shapes.Sphere(96), matte(0.5), mgl32.Vec3{}, 3)}}
	view := facingOrigin(mgl32.Vec3{0, 2, 3}).View(120, 90)
	for _, height := range []float32{6, 2, 0.5} {
		for name, light := range lampsAt(mgl32.Vec3{5, height, 2}) {
			for _, scene := range []*scenes.Scene{floorScene(), ball} {
				scene.Lights = []scenes.Light{light}
				r := upload(t, scene)
				got := draw(t, r, shadowConfig(), view)
				if psnr := testkit.PSNR(got, draw(t, r, plainConfig(), view)); psnr < 55 {
					t.Errorf("%s at height %g: a convex surface shadows itself: %.1f dB", name, height, psnr)
					testkit.SaveOnFailure(t, name, got)
				}
			}
		}
	}
}

func TestNoLightLeaksThroughAWall(t *testing.T) {
	wall := scenes.Instance{Mesh: shapes.Box(), Material: matte(0.5), Transform: mgl32.Scale3D(0.1, 12, 20)}
	view := facingOrigin(mgl32.Vec3{-2, 1.5, 0}).View(120, 90)
	for name, light := range lampsAt(mgl32.Vec3{2, 2, 0.5}) {
		scene := &scenes.Scene{Instances: []scenes.Instance{sheet(matte(0.5), mgl32.Vec3{}, 20), wall}, Lights: []scenes.Light{light}}
		t.Run(name, func(t *testing.T) {
			picture := draw(t, upload(t, scene), shadowConfig(), view)
			for i := range view.Width * view.Height {
				expectLinear(t, picture, i%view.Width, i/view.Width, grey(0))
			}
		})
	}
}

func TestALightShinesOutOfItsOwnBulb(t *testing.T) {
	bulb := matte(1)
	bulb.Emissive, bulb.DoubleSided = white, true
	light, view := pointLight(mgl32.Vec3{0, 6, 0}, 100, 0), facingOrigin(mgl32.Vec3{0, 2, 2}).View(40, 30)
	scene := floorScene(light)
	scene.Instances = append(scene.Instances, place(shapes.Sphere(16), bulb, light.Position, 0.3))
	expectFloor(t, draw(t, upload(t, scene), shadowConfig(), view), view, scene.Lights)
}

func facingDown(plane *scenes.Mesh) []uint32 {
	slices.Reverse(plane.Indices)
	return plane.Indices
}

// lampsOverLids is a grid of lights, each above a lid that hides the floor right below it.
func lampsOverLids(side int) *scenes.Scene {
	scene, lid, material := floorScene(), shapes.Plane(), matte(0.5)
	lid.Indices = facingDown(lid)
	for i := range side * side {
		center := mgl32.Vec3{float32(i%side) - float32(side-1)/2, 0.4, float32(i/side) - float32(side-1)/2}
		scene.Lights = append(scene.Lights, pointLight(center, 0.5+float32(i)/1000, 0.7))
		// The lid faces down, so a camera above sees through it.
		scene.Instances = append(scene.Instances, place(lid, material, center.Sub(mgl32.Vec3{0, 0.2, 0}), 0.2))
	}
	return scene
}

func TestSlotsGoToTheBrightestLightsAndTheRestAreCounted(t *testing.T) {
	const side = 17
	r, view := upload(t, lampsOverLids(side)), plan(side, 3*side)
	for _, slots := range []int{0, shadows.DefaultSlots, 256} {
		config := shadowConfig()
		config.ShadowSlots = slots
		canvas := gputest.Must(r.NewCanvas(config, view.Width, view.Height))
		picture := gputest.Must(canvas.Render(view))
		if without := canvas.LightsWithoutShadow(); without != side*side-slots {
			t.Errorf("with %d slots %d lights go without, want %d", slots, without, side*side-slots)
		}
		canvas.Close()
		for i := range side * side {
			if dark := picture.NRGBAAt(3*(i%side)+1, 3*(i/side)+1).R == 0; dark != (i >= side*side-slots) {
				t.Fatalf("with %d slots, light %d has a shadow: %v", slots, i, dark)
			}
		}
	}
}

func TestCachedShadowsEqualFreshOnes(t *testing.T) {
	scene := clutter(6, 40, 1)
	scene.Lights = append(scene.Lights, lampsAt(mgl32.Vec3{1, 3, 2})["sun"])
	scene.Lights[0].Orbit = scenes.Orbit{U: mgl32.Vec3{1, 0, 0}, V: mgl32.Vec3{0, 0, 1}, Rate: 1}
	config := shadowConfig()
	config.ShadowSlots = 6
	r := upload(t, scene)
	canvas := gputest.Must(r.NewCanvas(config, 80, 50))
	defer canvas.Close()
	for _, step := range []float64{0, 0, 1, 2, 2, 3, 0} {
		view := facingOrigin(mgl32.Vec3{float32(5 * math.Sin(step)), 3, float32(5 * math.Cos(step))}).View(80, 50)
		fresh := gputest.Must(New(device, scene))
		r.SetTime(step)
		fresh.SetTime(step)
		expectSameBytes(t, "the kept atlas", gputest.Must(canvas.Render(view)), draw(t, fresh, config, view))
		fresh.Close()
	}
}

func TestShadowsAreAsSharpOnAVastGroundUnderASkyDome(t *testing.T) {
	ortho := facingOrigin(mgl32.Vec3{0.5, 2.5, 2})
	ortho.OrthoHeight = 2.5
	dome := unlit(mgl32.Vec4{0, 0, 1, 1})
	dome.DoubleSided = true
	for name, light := range lampsAt(mgl32.Vec3{2, 6, -1}) {
		for _, camera := range []scenes.Camera{facingOrigin(mgl32.Vec3{0.5, 2.5, 2}), ortho} {
			t.Run(name, func(t *testing.T) {
				scene := sceneOf(sheet(matte(0.5), mgl32.Vec3{}, 4000), sheet(matte(0.5), mgl32.Vec3{1, 3, -0.5}, 0.8), place(shapes.Sphere(8), dome, mgl32.Vec3{}, 9000))
				scene.Instances[1].Mesh.Indices, scene.Lights = facingDown(scene.Instances[1].Mesh), []scenes.Light{light}
				view := camera.View(150, 100)
				expectShadowOfSquare(t, draw(t, upload(t, scene), shadowConfig(), view), view, light, mgl64.Vec2{0.6, -0.9}, mgl64.Vec2{1.4, -0.1})
			})
		}
	}
}

func TestALampJustBehindAWallStaysBehindIt(t *testing.T) {
	scene := sceneOf(sheet(matte(0.5), mgl32.Vec3{}, 4000), scenes.Instance{Mesh: shapes.Box(), Material: matte(0.5), Transform: mgl32.Scale3D(0.02, 12, 20)})
	scene.Lights = []scenes.Light{pointLight(mgl32.Vec3{0.06, 1, 0}, 50, 0)}
	picture := draw(t, upload(t, scene), shadowConfig(), facingOrigin(mgl32.Vec3{-2, 1.5, 0}).View(60, 45))
	for i := range 60 * 45 {
		expectLinear(t, picture, i%60, i/60, grey(0))
	}
}

func TestLightsThatShineOutOfViewTakeNoSlot(t *testing.T) {
	scene := lampsOverLids(1)
	for range 2 * shadows.DefaultSlots {
		scene.Lights = append(scene.Lights, spotLight(mgl32.Vec3{3, 1, 0}, mgl32.Vec3{1, 0, 0}, 1e6, 30))
	}
	canvas := gputest.Must(upload(t, scene).NewCanvas(shadowConfig(), 3, 3))
	defer canvas.Close()
	expectLinear(t, gputest.Must(canvas.Render(plan(1, 3))), 1, 1, grey(0))
	if without := canvas.LightsWithoutShadow(); without != 0 {
		t.Errorf("%d lights are said to go without", without)
	}
}

func TestABudgetSpreadsTheMapsOverFrames(t *testing.T) {
	scene, view := lampsOverLids(3), plan(3, 9)
	canvas := gputest.Must(upload(t, scene).NewCanvas(shadowConfig(), 9, 9))
	defer canvas.Close()
	for frame := 1; frame <= 5; frame++ {
		gputest.Must(canvas.DrawStep(Step{View: view, Whole: view, ShadowBudget: 2}))
		if canvas.Pending() != (frame < 5) {
			t.Fatalf("after frame %d of 9 lights at 2 a frame, pending is %v", frame, canvas.Pending())
		}
	}
	expectSameBytes(t, "the budget", gputest.Must(canvas.Render(view)), draw(t, upload(t, scene), shadowConfig(), view))
}
