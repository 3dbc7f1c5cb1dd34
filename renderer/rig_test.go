package renderer

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"driftview/internal/gpu"
	"driftview/internal/gpu/gputest"
	"driftview/internal/testkit"
	"driftview/lighting"
	"driftview/scenes"
	"driftview/scenes/shapes"
)

// device is shared, so that the tests compile each pipeline once.
var device *gpu.Device

func TestMain(m *testing.M) {
	var err error
	status := 1
	if device, err = gpu.Open(gputest.Options()); err == nil {
		status, err = m.Run(), device.Close()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

var (
	white = mgl32.Vec3{1, 1, 1}
	up    = mgl32.Vec3{0, 1, 0}
	down  = mgl32.Vec3{0, -1, 0}
)

// plainConfig shows radiance as it is, at the pixel centres.
func plainConfig() RendererConfig {
	config := DefaultConfig()
	config.Samples, config.Shadows, config.ToneMap = 1, false, NoToneMap
	return config
}

func matte(grey float32) *scenes.Material {
	material := scenes.NewMaterial()
	material.BaseColor, material.Metallic = mgl32.Vec4{grey, grey, grey, 1}, 0
	return material
}

func unlit(color mgl32.Vec4) *scenes.Material {
	material := scenes.NewMaterial()
	material.BaseColor, material.Unlit = color, true
	return material
}

// sheet is a square that faces up.
func sheet(material *scenes.Material, center mgl32.Vec3, size float32) scenes.Instance {
	return place(shapes.Plane(), material, center, size)
}

func place(mesh *scenes.Mesh, material *scenes.Material, center mgl32.Vec3, size float32) scenes.Instance {
	return scenes.Instance{Mesh: mesh, Material: material, Transform: mgl32.Translate3D(center.Elem()).Mul4(mgl32.Scale3D(size, size, size))}
}

func pointLight(position mgl32.Vec3, candela, reach float32) scenes.Light {
	return scenes.Light{Position: position, Direction: down, Color: white, Intensity: candela, Range: reach}
}

func spotLight(position, direction mgl32.Vec3, candela, outerDegrees float32) scenes.Light {
	outer := mgl32.DegToRad(outerDegrees)
	return scenes.Light{
		Kind: scenes.SpotLight, Position: position, Direction: direction.Normalize(), Color: white, Intensity: candela,
		InnerCone: outer / 2, OuterCone: outer,
	}
}

// floorScene is a grey floor at y = 0.
func floorScene(lights ...scenes.Light) *scenes.Scene {
	return &scenes.Scene{Instances: []scenes.Instance{sheet(matte(0.5), mgl32.Vec3{}, 200)}, Lights: lights}
}

func facingOrigin(from mgl32.Vec3) scenes.Camera {
	return scenes.Camera{Position: from, YFov: 1}.Aimed(from.Mul(-1), up)
}

// plan looks straight down at a square of the floor, with +X to the right and +Z down the picture.
func plan(size float32, pixels int) scenes.View {
	return scenes.Camera{Position: mgl32.Vec3{0, 50, 0}, OrthoHeight: size}.Aimed(down, mgl32.Vec3{0, 0, -1}).View(pixels, pixels)
}

func upload(t testing.TB, scene *scenes.Scene) *Renderer {
	t.Helper()
	r := gputest.Must(New(device, scene))
	t.Cleanup(r.Close)
	return r
}

func draw(t testing.TB, r *Renderer, config RendererConfig, view scenes.View) *image.NRGBA {
	t.Helper()
	canvas, err := r.NewCanvas(config, view.Width, view.Height)
	if err != nil {
		t.Fatal(err)
	}
	defer canvas.Close()
	picture, err := canvas.Render(view)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

// drawInEveryMode returns the picture, after checking that each way of assigning lights gives its bytes.
func drawInEveryMode(t testing.TB, scene *scenes.Scene, config RendererConfig, view scenes.View) *image.NRGBA {
	t.Helper()
	r := upload(t, scene)
	config.LightingMode = lighting.Forward
	truth := draw(t, r, config, view)
	testkit.SaveOnFailure(t, "forward", truth)
	for _, way := range []lighting.Config{{Mode: lighting.Tiled}, {Mode: lighting.Clustered}, {Mode: lighting.Clustered, Binner: lighting.OnCPU}} {
		config.LightingMode, config.Binner = way.Mode, way.Binner
		expectSameBytes(t, fmt.Sprint(way.Mode, " on the ", way.Binner), draw(t, r, config, view), truth)
	}
	return truth
}

func expectSameBytes(t testing.TB, name string, got, want *image.NRGBA) {
	t.Helper()
	if !bytes.Equal(got.Pix, want.Pix) {
		t.Errorf("%s gives another picture: %.1f dB", name, testkit.PSNR(got, want))
		testkit.SaveOnFailure(t, name, got)
	}
}

func encode(linear float64) float64 {
	linear = mgl64.Clamp(linear, 0, 1)
	if linear <= 0.0031308 {
		return 255 * 12.92 * linear
	}
	return 255 * (1.055*math.Pow(linear, 1/2.4) - 0.055)
}

// expectLinear checks a pixel against a linear colour, to within one step and a half.
func expectLinear(t testing.TB, picture *image.NRGBA, x, y int, want mgl64.Vec3) {
	t.Helper()
	got := picture.Pix[picture.PixOffset(x, y):][:3]
	for channel := range 3 {
		if math.Abs(float64(got[channel])-encode(want[channel])) > 1.5 {
			t.Errorf("pixel (%d, %d) is %v, want %.1f %.1f %.1f", x, y, got, encode(want[0]), encode(want[1]), encode(want[2]))
			testkit.SaveOnFailure(t, "picture", picture)
			t.FailNow()
		}
	}
}

func grey(level float64) mgl64.Vec3 { return mgl64.Vec3{level, level, level} }

func widen(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// floorPoint is where a pixel's centre meets y = 0, if that is between the view's planes.
func floorPoint(view scenes.View, x, y int) (point lighting.Point, hit bool) {
	atOrigin := view
	atOrigin.Position = mgl32.Vec3{}
	start := widen(atOrigin.Unproject(float32(x)+0.5, float32(y)+0.5, 0))
	step := widen(atOrigin.Unproject(float32(x)+0.5, float32(y)+0.5, 1)).Sub(start)
	start = start.Add(widen(view.Position))
	z := -start.Y() / step.Y()
	point = lighting.Point{Position: start.Add(step.Mul(z)), Normal: widen(up), ToEye: step.Normalize().Mul(-1), BaseColor: grey(0.5), Roughness: 1}
	return point, z > float64(view.Near) && (view.Far == 0 || z < float64(view.Far))
}

// expectFloor checks each pixel of a floorScene against the CPU reference, and that some are lit.
func expectFloor(t testing.TB, picture *image.NRGBA, view scenes.View, lights []scenes.Light) {
	t.Helper()
	var brightest float64
	for y := range view.Height {
		for x := range view.Width {
			var want mgl64.Vec3
			if point, hit := floorPoint(view, x, y); hit {
				want = lighting.Reference(point, lights)
			}
			expectLinear(t, picture, x, y, want)
			brightest = max(brightest, want[0])
		}
	}
	if brightest < 0.02 {
		t.Errorf("the test shows nothing: its brightest pixel is %g", brightest)
	}
}
