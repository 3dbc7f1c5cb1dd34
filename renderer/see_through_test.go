package renderer

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"driftview/internal/gpu/gputest"
	"driftview/internal/testkit"
	"driftview/scenes"
	"driftview/scenes/shapes"
	"driftview/splats"
)

var red, green, blue = mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 1, 0}, mgl32.Vec3{0, 0, 1}

func veil(color mgl32.Vec4) *scenes.Material {
	material := unlit(color)
	material.AlphaMode, material.DoubleSided = scenes.AlphaBlend, true
	return material
}

// ramp is a square through (0, height, 0) that rises along X.
func ramp(material *scenes.Material, height, slope float32) scenes.Instance {
	transform := mgl32.Scale3D(20, 20, 20)
	transform[1], transform[13] = 20*slope, height
	return scenes.Instance{Mesh: shapes.Plane(), Material: material, Transform: transform}
}

func TestCrossingVeilsAreOrderedInEachPixel(t *testing.T) {
	view := plan(4, 16)
	rapid.Check(t, func(check *rapid.T) {
		type pane struct {
			height, slope float32
			color         mgl32.Vec4
		}
		var panes []pane
		scene := overFloor(0.2)
		// No two cross at a pixel's centre, whose X is an odd number of eighths.
		for _, n := range rapid.SliceOfNDistinct(rapid.IntRange(0, 59), 1, 40, rapid.ID).Draw(check, "panes") {
			p := pane{5 + float32(n)/16 + float32(n)/1024, float32(n%5-2) / 2, mgl32.Vec4{float32(n % 2), float32(n%3) / 2, float32(n%7) / 6, 0.05 + float32(n%4)/5}}
			panes, scene.Instances = append(panes, p), append(scene.Instances, ramp(veil(p.color), p.height, p.slope))
		}
		r := gputest.Must(New(device, scene))
		defer r.Close()
		picture := draw(t, r, plainConfig(), view)
		for x := range view.Width {
			at, want := view.Unproject(float32(x)+0.5, 0, 1).X(), grey(0.2)
			slices.SortFunc(panes, func(a, b pane) int { return cmp.Compare(a.height+a.slope*at, b.height+b.slope*at) })
			for _, p := range panes {
				want = want.Mul(float64(1 - p.color[3])).Add(widen(p.color.Vec3().Mul(p.color[3])))
			}
			expectLinear(t, picture, x, 5, want)
		}
	})
}

func TestVeilsInOnePlaneIgnoreTheOrderOfDrawing(t *testing.T) {
	scene := &scenes.Scene{Instances: []scenes.Instance{ramp(veil(red.Vec4(0.5)), 1, 0), ramp(veil(blue.Vec4(0.5)), 1, 0)}}
	want := draw(t, upload(t, scene), plainConfig(), plan(4, 4))
	slices.Reverse(scene.Instances)
	expectSameBytes(t, "the other order", draw(t, upload(t, scene), plainConfig(), plan(4, 4)), want)
}

func TestNoVeilIsDroppedForLackOfRoom(t *testing.T) {
	// The strip holds no sample of the first step, so the room runs out in the middle of a picture.
	scene, config, view := overFloor(0.2), plainConfig(), plan(4, 1)
	config.Samples = 4
	last := samplePattern(4)[3]
	for i := range 300 {
		scene.Instances = append(scene.Instances, sheet(veil(red.Vec4(0.01)), mgl32.Vec3{4 * last[0], 1 + float32(i)/16, 4 * last[1]}, 0.5))
	}
	const through = 0.04904 // 0.99³⁰⁰
	expectLinear(t, draw(t, upload(t, scene), config, view), 0, 0, grey(0.2*(3+through)/4).Add(mgl64.Vec3{(1 - through) / 4}))
}

func TestADeepPileOfVeilsIsSortedOrRefused(t *testing.T) {
	for _, count := range []int{2000, 3000, 6000} {
		// One mesh, since instances are drawn far to near. Its upper half is red, and its lower blue.
		var parts []shapes.Part
		for _, layer := range rand.New(rand.NewPCG(1, 2)).Perm(count) {
			parts = append(parts, shapes.Part{Mesh: shapes.Plane(), Transform: mgl32.Translate3D(0, (float32(layer)+0.5)/float32(count), 0)})
		}
		mesh, alpha := shapes.Merge(parts...), 2/float64(count)
		for _, position := range mesh.Positions {
			upper := float32(math.Round(float64(position.Y())))
			mesh.Colors = append(mesh.Colors, mgl32.Vec4{upper, 0, 1 - upper, 1})
		}
		scene := overFloor(0)
		scene.Instances = append(scene.Instances, place(mesh, veil(white.Vec4(float32(alpha))), up, 5))
		canvas := gputest.Must(upload(t, scene).NewCanvas(plainConfig(), 1, 1))
		picture, err := canvas.Render(plan(4, 1))
		if err == nil {
			through := math.Pow(1-alpha, float64(count/2))
			expectLinear(t, picture, 0, 0, mgl64.Vec3{1 - through, 0, through * (1 - through)})
		} else if !errors.Is(err, errTooManyVeils) || device.LoopLimit == 0 || count <= 2000 {
			t.Errorf("%d veils: %v", count, err)
		}
		canvas.Close()
	}
}

func TestASplatAVeilAndASplatBlendInThatOrder(t *testing.T) {
	// The veil passes above both splats on the right, and below both on the left.
	scene := overFloor(0, objectOf(film(6, 0.5, red), film(4, 0.99, blue)))
	scene.Instances = append(scene.Instances, ramp(veil(green.Vec4(0.5)), 5, 1))
	r := upload(t, scene)
	eachRaster(t, func(t *testing.T, config RendererConfig) {
		picture := draw(t, r, config, plan(4, 41))
		expectEncoded(t, picture, 2, 20, mgl64.Vec3{0.5, 0.003, 0.495})
		expectEncoded(t, picture, 20, 20, mgl64.Vec3{0.5, 0.25, 0.2475})
		expectEncoded(t, picture, 38, 20, mgl64.Vec3{0.25, 0.5, 0.2475})

		config.SplatStyle.Blend = scenes.BlendLuminous
		picture = draw(t, r, config, plan(4, 41))
		expectLinear(t, picture, 20, 20, mgl64.Vec3{0.5, 0.5, 0.495})
	})
}

func TestTheRasterisersAgreeOnCapturesAmongVeilsAndGlass(t *testing.T) {
	glass, faint := matte(0.8), float32(0.02)
	glass.Roughness, glass.Transmission.Factor = 0, 1
	// So many splats lie in one bin that a driver that limits loops blends it in batches.
	crowd, lit := objectOf(puffs(1, 5000)...), objectOf(puffs(2, 150)...)
	crowd.Overrides.Opacity, lit.Overrides.Relight = &faint, new(true)
	for name, objects := range map[string][]scenes.SplatObject{
		"captured": {objectOf(puffs(3, 300)...)}, "relit": {lit}, "partly relit, in batches": {crowd, lit},
	} {
		t.Run(name, func(t *testing.T) {
			scene := floorScene(pointLight(mgl32.Vec3{2, 3, 1}, 20, 0))
			scene.Splats = objects
			scene.Instances = append(scene.Instances, ramp(veil(green.Vec4(0.3)), 1, 0.6), ramp(veil(blue.Vec4(0.4)), 1, -0.6), ramp(glass, 0.4, 0))
			r, config, view := upload(t, scene), plainConfig(), facingOrigin(mgl32.Vec3{0.5, 4, 3}).View(31, 30)
			config.SplatRaster, config.SplatStyle.CapturedLight = splats.Quads, 0.25
			want := draw(t, r, config, view)
			config.SplatRaster = splats.Tiles
			testkit.ExpectPSNR(t, draw(t, r, config, view), want, 45)
		})
	}
}

func TestSplatsChangeNothingWhereTheyAreNot(t *testing.T) {
	scene := overFloor(0.3)
	scene.Instances = append(scene.Instances, ramp(veil(green.Vec4(0.5)), 5, 1), ramp(veil(red.Vec4(0.3)), 5, -1))
	want := draw(t, upload(t, scene), plainConfig(), plan(4, 20))
	scene.Splats = []scenes.SplatObject{objectOf(gaussian(mgl32.Vec3{9, 5, 0}, white.Mul(0.1), 1, white))}
	r := upload(t, scene)
	eachRaster(t, func(t *testing.T, config RendererConfig) {
		expectSameBytes(t, "a splat out of view", draw(t, r, config, plan(4, 20)), want)
	})
}

func TestGlassTintsTheSplatsAndVeilsBehindItAndNoOthers(t *testing.T) {
	glass := matte(1)
	glass.BaseColor, glass.Roughness = mgl32.Vec4{0.5, 0.25, 1, 1}, 0
	glass.Transmission.Factor, glass.IOR = 1, 1
	scene := overFloor(0, objectOf(film(6, 0.5, red), film(2, 0.99, white)))
	scene.Instances = append(scene.Instances, ramp(glass, 5, 0))
	r := upload(t, scene)
	scene.Splats, scene.Instances = nil, append(scene.Instances, ramp(veil(red.Vec4(0.5)), 6, 0), ramp(veil(white.Vec4(0.8)), 2, 0))
	expectLinear(t, draw(t, upload(t, scene), plainConfig(), plan(4, 5)), 2, 2, mgl64.Vec3{0.5 + 0.5*0.4, 0.5 * 0.2, 0.5 * 0.8})

	eachRaster(t, func(t *testing.T, config RendererConfig) {
		behind := func(tint float64) float64 { return 0.5 * encode(tint*decode(0.99)) / 255 }
		expectEncoded(t, draw(t, r, config, plan(4, 5)), 2, 2, mgl64.Vec3{0.5 + behind(0.5), behind(0.25), behind(1)})
	})
}

func TestBlendedGlassIsHalfThere(t *testing.T) {
	glass := matte(1)
	glass.BaseColor, glass.Roughness, glass.AlphaMode = mgl32.Vec4{0.5, 0.25, 1, 0.5}, 0, scenes.AlphaBlend
	glass.Transmission.Factor, glass.IOR = 1, 1
	scene := overFloor(0.8)
	scene.Instances = append(scene.Instances, ramp(glass, 5, 0), ramp(veil(red.Vec4(0.5)), 6, 0))
	expectLinear(t, draw(t, upload(t, scene), plainConfig(), plan(4, 5)), 2, 2, mgl64.Vec3{0.5 + 0.5*0.6, 0.5 * 0.5, 0.5 * 0.8})
}
