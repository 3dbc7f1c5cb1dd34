package scenefile

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"driftview/scenes"
	"driftview/scenes/shapes"
)

const header = "version = 1\n"

// openSample serves a Z-up asset whose light and camera are 1 m above its origin.
func openSample(path string, _ scenes.DataStyle) (*scenes.Scene, error) {
	if strings.Contains(path, "absent") {
		return nil, fmt.Errorf("%s: %w", path, os.ErrNotExist)
	}
	above := mgl32.Vec3{0, 0, 1}
	return &scenes.Scene{
		Instances: []scenes.Instance{{Name: path, Mesh: shapes.Box(), Transform: mgl32.Ident4()}},
		Lights:    []scenes.Light{{Position: above, Direction: above}},
		Cameras:   []scenes.Camera{{Name: "asset", Position: above, Forward: mgl32.Vec3{0, 1, 0}, Up: above}},
		Up:        above,
	}, nil
}

func write(t rapid.TB, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// load reads text as gallery.toml in the working directory.
func load(t rapid.TB, text string) (*File, error) {
	t.Helper()
	return Load(write(t, "gallery.toml", text), scenes.DataStyle{}, openSample)
}

func mustLoad(t rapid.TB, text string) *File {
	t.Helper()
	file, err := load(t, text)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func requireNear(t rapid.TB, what string, got, want mgl32.Vec3) {
	t.Helper()
	if !(got.Sub(want).Len() <= 1e-4*max(1, want.Len())) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

// manual returns the reference page and its complete example.
func manual(t testing.TB) (page, example string) {
	t.Helper()
	data, err := os.ReadFile("../../../docs/scene-file.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ = strings.Cut(string(data), "```toml\n")
	example, _, _ = strings.Cut(example, "```")
	return string(data), example
}

func TestTheManualsExample(t *testing.T) {
	page, example := manual(t)
	t.Chdir(t.TempDir())
	file := mustLoad(t, example)
	scene := file.Scene
	if len(scene.Instances) != 5 || len(scene.Lights) != 4 || len(scene.Cameras) != 4 || len(file.Settings) != 5 {
		t.Fatalf("loaded %+v with %v", scene, file.Settings)
	}
	if scene.Instances[1].Material != scene.Instances[2].Material {
		t.Error("a named material is not shared")
	}
	requireNear(t, "plinth's foot", scene.Instances[2].Bounds().Min, mgl32.Vec3{-0.4, 0, -0.4})
	requireNear(t, "key's aim", scene.Lights[0].Direction, mgl32.Vec3{-2, -2.2, -2}.Normalize())
	requireNear(t, "plan's top", scene.Cameras[1].Up, mgl32.Vec3{0, 0, -1})
	if scene.Cameras[0].Name != "entrance" || scene.Cameras[1].OrthoHeight != 7 || scene.Cameras[2].Name != "asset" {
		t.Errorf("cameras %+v", scene.Cameras)
	}
	for good, bad := range map[string]string{
		"intensity = 900": "intesity = 900", "roughness = 0.9": "roughness = 90", "version = 1": "version = 2",
	} {
		if _, err := load(t, strings.Replace(example, good, bad, 1)); err == nil || !strings.Contains(page, err.Error()) {
			t.Errorf("the page does not show %v", err)
		}
	}
}

func TestSavedFormsReadTheSame(t *testing.T) {
	_, example := manual(t)
	t.Chdir(t.TempDir())
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(example)
	if err != nil {
		t.Fatal(err)
	}
	want := mustLoad(t, example)
	for name, text := range map[string]string{
		"BOM and CRLF":      "\uFEFF" + strings.ReplaceAll(example, "\n", "\r\n"),
		"UTF-16":            utf16,
		"backslash":         strings.Replace(example, `"models/statue.glb"`, `'.\models\statue.glb'`, 1),
		"doubled backslash": strings.Replace(example, `models/`, `models\\`, 1),
		"other numbers":     strings.NewReplacer("= 900", "= 9_00.0", "= 40", "= 0x28", "= 4\n", "= +4e0\n").Replace(example),
	} {
		if !Sniff([]byte(text)) || !reflect.DeepEqual(mustLoad(t, text), want) {
			t.Errorf("%s reads differently", name)
		}
	}
}

func TestTransformsScaleThenTurnAboutXYZThenMove(t *testing.T) {
	t.Chdir(t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		angles := rapid.SliceOfN(rapid.Float32Range(-360, 360), 3, 3).Draw(t, "angles")
		file := mustLoad(t, header+fmt.Sprintf(
			`shape = [{type = "box", position = [5, 6, 7], rotation = [%g, %g, %g], scale = [-1, 2, 3], size = 2}]`,
			angles[0], angles[1], angles[2]))
		want := mgl32.Vec3{-2, 4, 6}
		for i, axis := range []mgl32.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} {
			want = mgl32.QuatRotate(mgl32.DegToRad(angles[i]), axis).Rotate(want)
		}
		got := mgl32.TransformCoordinate(mgl32.Vec3{1, 1, 1}, file.Scene.Instances[0].Transform)
		requireNear(t, "point", got, want.Add(mgl32.Vec3{5, 6, 7}))
	})
}

func TestShapesFillTheirSize(t *testing.T) {
	t.Chdir(t.TempDir())
	for keys, want := range map[string]mgl32.Vec3{
		`type = "plane", size = [2, 3]`:       {2, 0, 3},
		`type = "plane", size = 2`:            {2, 0, 2},
		`type = "box"`:                        {1, 1, 1},
		`type = "sphere", size = 3`:           {3, 3, 3},
		`type = "cylinder", size = [1, 2, 3]`: {1, 2, 3},
		`type = "cone", segments = 4`:         {1, 1, 1},
		`type = "torus", size = 2`:            {2, 0.5, 2},
		`type = "torus", size = [2, 0.1, 3]`:  {2, 0.1, 3},
		`type = "torus", size = [1, 5, 1]`:    {1, 5, 1},
	} {
		pair := mustLoad(t, header+fmt.Sprintf("shape = [{%s}, {%[1]s}]", keys)).Scene.Instances
		requireNear(t, keys, pair[0].Bounds().Size(), want)
		if pair[0].Mesh != pair[1].Mesh {
			t.Errorf("%s: equal shapes do not share a mesh", keys)
		}
	}
}

func TestMaterials(t *testing.T) {
	t.Chdir(t.TempDir())
	instances := mustLoad(t, header+`
[[shape]]
type = "box"
[[shape]]
type = "box"
[shape.material]
color = "#FF800a"
opacity = 0.25
metallic = 1
roughness = 0
transmission = 0.5
thickness = 2
emissive = [2, 1, 0]
emissive_intensity = 10
double_sided = true
unlit = true
`).Scene.Instances
	want := scenes.NewMaterial()
	want.BaseColor, want.Metallic, want.Roughness = mgl32.Vec4{0.8, 0.8, 0.8, 1}, 0, 0.5
	if got := instances[0].Material; *got != *want {
		t.Errorf("default is %+v", got)
	}
	got := instances[1].Material
	requireNear(t, "colour", got.BaseColor.Vec3(), mgl32.Vec3{1, 0.21586, 0.003035})
	want.BaseColor, want.AlphaMode = got.BaseColor.Vec3().Vec4(0.25), scenes.AlphaBlend
	want.Metallic, want.Roughness, want.Emissive = 1, 0, mgl32.Vec3{20, 10, 0}
	want.DoubleSided, want.Unlit, want.Transmission.Factor, want.Volume.Thickness = true, true, 0.5, 2
	if *got != *want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestLightsAndCameras(t *testing.T) {
	t.Chdir(t.TempDir())
	scene := mustLoad(t, header+`
light = [
  {type = "point", name = "bulb", position = [1, 2, 3], color = [1, 0.5, 0], intensity = 80, range = 4},
  {type = "spot", position = [0, 2, 0], cone_angle = 180, inner_cone_angle = 60},
  {type = "spot", position = [0, 2, 0], direction = [0, 0, 8]},
  {type = "directional", position = [0, 0, 0], target = [4, 0, 0], intensity = 1e5},
]
camera = [{position = [0, 0, 4]}, {position = [0, 0, 0], direction = "x", up = "z", view_angle = 90, near = 1, far = 9}]
`).Scene
	x, y, z, white := mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 1, 0}, mgl32.Vec3{0, 0, 1}, mgl32.Vec3{1, 1, 1}
	if want := []scenes.Light{
		{Name: "bulb", Position: mgl32.Vec3{1, 2, 3}, Direction: y.Mul(-1), Color: mgl32.Vec3{1, 0.5, 0}, Intensity: 80, Range: 4},
		{Kind: scenes.SpotLight, Position: y.Mul(2), Direction: y.Mul(-1), Color: white, Intensity: 1, InnerCone: math.Pi / 6, OuterCone: math.Pi / 2},
		{Kind: scenes.SpotLight, Position: y.Mul(2), Direction: z, Color: white, Intensity: 1, OuterCone: math.Pi / 4},
		{Kind: scenes.DirectionalLight, Direction: x, Color: white, Intensity: 1e5},
	}; !slices.Equal(scene.Lights, want) {
		t.Errorf("got  %+v\nwant %+v", scene.Lights, want)
	}
	if want := []scenes.Camera{
		{Position: z.Mul(4), Forward: z.Mul(-1), Up: y, YFov: math.Pi / 6},
		{Forward: x, Up: z, YFov: math.Pi / 2, Near: 1, Far: 9},
	}; !slices.Equal(scene.Cameras, want) {
		t.Errorf("got  %+v\nwant %+v", scene.Cameras, want)
	}
}

func TestAssetsAreOpenedOnceTogetherAndPlacedApart(t *testing.T) {
	folder := t.TempDir()
	path := write(t, filepath.Join(folder, "scene.toml"), header+fmt.Sprintf(`asset = [
  {path = "a.glb", position = [5, 0, 0], scale = 2},
  {path = "sub/../a.glb", up = "+Y", name = "lying"},
  {path = %q, rotation = [0, 0, 90]},
  {path = "builtin:hall"},
]`, filepath.Join(folder, "a.glb")))
	var both sync.WaitGroup
	both.Add(2)
	file, err := Load(path, scenes.DataStyle{}, func(path string, style scenes.DataStyle) (*scenes.Scene, error) {
		both.Done() // panics on a third call
		both.Wait()
		return openSample(path, style)
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []mgl32.Vec3{{5, 2, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 1, 0}} {
		requireNear(t, "light", file.Scene.Lights[i].Position, want)
		requireNear(t, "mesh", mgl32.TransformCoordinate(mgl32.Vec3{0, 0, 1}, file.Scene.Instances[i].Transform), want)
	}
	placed := file.Scene.Instances
	if placed[0].Name != filepath.Join(folder, "a.glb") || placed[1].Name != "lying" || placed[3].Name != "builtin:hall" {
		t.Errorf("placed %+v", placed)
	}
	if placed[0].Mesh != placed[1].Mesh || placed[0].Mesh != placed[2].Mesh {
		t.Error("placements do not share their mesh")
	}
}

func TestSettingsAreSpeltAsFlags(t *testing.T) {
	folder := t.TempDir()
	sky := write(t, filepath.Join(folder, "sky.hdr"), "")
	path := write(t, filepath.Join(folder, "scene.toml"), header+`[renderer]
seed = 9_007_199_254_740_993
camera_position = [1.0, -2.5,
  1e3]
relight = false
background = "#102030"
[environment]
source = '.\sky.hdr'
intensity = 0.1
rotation = -90
`)
	file, err := Load(path, scenes.DataStyle{}, openSample)
	if err != nil {
		t.Fatal(err)
	}
	if want := []Setting{
		{"env", sky, path + ":9"},
		{"env_intensity", "0.1", path + ":10"},
		{"env_rotation", "-90", path + ":11"},
		{"seed", "9007199254740993", path + ":3"},
		{"camera_position", "1,-2.5,1000", path + ":4"},
		{"relight", "false", path + ":6"},
		{"background", "#102030", path + ":7"},
	}; !slices.Equal(file.Settings, want) {
		t.Errorf("got  %v\nwant %v", file.Settings, want)
	}
}

func TestParseAxis(t *testing.T) {
	for text, want := range map[string]mgl32.Vec3{
		"+Y": {0, 1, 0}, "-y": {0, -1, 0}, "z": {0, 0, 1}, "-X": {-1, 0, 0}, "": {}, "+-y": {}, "up": {},
	} {
		if got, err := ParseAxis(text); got != want || (err != nil) != (want == mgl32.Vec3{}) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestParseHexColor(t *testing.T) {
	if got, err := ParseHexColor("#0aFf80"); err != nil || got != [3]uint8{10, 255, 128} {
		t.Errorf("got %v, %v", got, err)
	}
	for _, text := range []string{"", "#", "#fff", "112233", "#11223344", "#11223g", "red"} {
		if _, err := ParseHexColor(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func TestSniff(t *testing.T) {
	noise := make([]byte, 1<<16)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for text, want := range map[string]bool{
		"# hall\n\nversion=2":                  true,
		"[[light]]\ntype = ":                   true,
		"vers_on = 1\n[material.oak]":          true,
		"[[Lights]]":                           true,
		"renderer.samples = 4":                 true,
		"":                                     false,
		"{\n\"asset\": {\n\"version\": \"2\"}": false,
		"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n": false,
		"version https://git-lfs":              false,
		"ply\nformat ascii 1.0\n":              false,
		"version = 1\n\x00\x01":                false,
		string(noise):                          false,
	} {
		if Sniff([]byte(text)) != want {
			t.Errorf("%.40q: want %v", text, want)
		}
	}
}

func BenchmarkLoad100000Lights(b *testing.B) {
	light := "[[light]]\ntype = \"point\"\nposition = [1.25, 2.5, -3.75]\ncolor = \"#FFE2BC\"\nintensity = 40\nrange = 5\n"
	path := write(b, filepath.Join(b.TempDir(), "scene.toml"), header+strings.Repeat(light, 100_000))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Load(path, scenes.DataStyle{}, openSample); err != nil {
			b.Fatal(err)
		}
	}
}
