package obj_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/assets/obj"
	"driftview/scenes"
)

const triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

// decode reads a model, beside files given as names and contents in turn.
func decode(t *testing.T, model string, files ...string) *scenes.Scene {
	t.Helper()
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(file[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	scene, err := obj.Decode([]byte(model), dir)
	if err != nil || !obj.Sniff([]byte(model)) {
		t.Fatalf("not read: %v", err)
	}
	return scene
}

func pixelPNG(pixel ...byte) string {
	var out bytes.Buffer
	if err := png.Encode(&out, &image.NRGBA{Pix: pixel, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}); err != nil {
		panic(err)
	}
	return out.String()
}

func TestEverySpellingReadsTheSame(t *testing.T) {
	const lists, face = triangle + "vt 0.25 0.25\nvn 0 0 2\n", "f 1/1/1 2/1/1 3/1/1\n"
	want := decode(t, lists+face)
	if mesh := want.Instances[0].Mesh; mesh.UVs[0][2] != (mgl32.Vec2{0.25, 0.75}) || mesh.Normals[2] != (mgl32.Vec3{0, 0, 1}) || mesh.Colors != nil {
		t.Errorf("mesh = %+v", mesh)
	}
	for name, file := range map[string]string{
		"BOM, tabs and CRLF": "\uFEFF" + strings.NewReplacer("\n", " \r\n", " ", "\t ").Replace(lists+face),
		"negative indices":   lists + "f -3/-1/-1 -2/-1/-1 -1/-1/-1\nv 5 5 5",
		"faces first":        face + lists,
		"comments":           "# from C:\\models\\\n" + strings.ReplaceAll(lists+face, "\n", " # a b c\n"),
		"continued lines":    lists + "f 1/1/1\\\r\n2/1/1 \\\n 3/1/1",
		"weights":            strings.Replace(lists, "v 1 0 0", "v +1. 0e0 .0 1", 1) + face,
	} {
		if got := decode(t, file); !reflect.DeepEqual(got, want) {
			t.Errorf("%s reads differently", name)
		}
	}
}

// squares is a row of unit squares, whose indices count back from each face.
func squares(count int) string {
	var text strings.Builder
	text.WriteString("o row\nusemtl paint\ns 1\nv 0 0 0\nv 0 1 0\n")
	for x := 1; x <= count; x++ {
		fmt.Fprintf(&text, "v %d.000000 0.000000 0.000000\nv %[1]d.000000 1.000000 0.000000\nf -4 -2 \\\n-1 -3\n", x)
	}
	return text.String()
}

func area(mesh *scenes.Mesh) (signed, unsigned float32) {
	for c := range slices.Chunk(mesh.Indices, 3) {
		z := mesh.Positions[c[1]].Sub(mesh.Positions[c[0]]).Cross(mesh.Positions[c[2]].Sub(mesh.Positions[c[0]])).Z() / 2
		signed, unsigned = signed+z, unsigned+mgl32.Abs(z)
	}
	return signed, unsigned
}

func TestStateAndIndicesCarryAcrossALargeFile(t *testing.T) {
	const count = 20_000
	got := decode(t, squares(count)).Instances
	if signed, _ := area(got[0].Mesh); len(got) != 1 || got[0].Name != "row" || signed != count || len(got[0].Mesh.Normals) != 2*count+2 {
		t.Errorf("%d instances, the first with an area of %g and %d normals", len(got), signed, len(got[0].Mesh.Normals))
	}
	if _, err := obj.Decode([]byte(squares(count)+"v x"), ""); err == nil || !strings.HasPrefix(err.Error(), fmt.Sprint("line ", 4*count+6)) {
		t.Errorf("error = %v", err)
	}
}

func TestConcaveFace(t *testing.T) {
	mesh := decode(t, "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6").Instances[0].Mesh
	if signed, unsigned := area(mesh); signed != 3 || unsigned != 3 {
		t.Errorf("the triangles of an L of three squares cover %g, and %g without their signs", signed, unsigned)
	}
}

func TestSmoothingGroups(t *testing.T) {
	for groups, want := range map[[2]string]mgl32.Vec3{{"1", "1"}: mgl32.Vec3{1, 0, 1}.Normalize(), {"1", "2"}: {0, 0, 1}} {
		scene := decode(t, fmt.Sprintf(triangle+"v 0 0 1\ns %s\nf 1 2 3\ns %s\ng other\nf 1 3 4\ns off\nf 1 4 2", groups[0], groups[1]))
		if got := scene.Instances[0].Mesh.Normals[0]; got.Sub(want).Len() > 1e-6 || scene.Instances[2].Mesh.Normals != nil {
			t.Errorf("groups %v: normal = %v, want %v", groups, got, want)
		}
	}
}

func TestColorsLinesAndPoints(t *testing.T) {
	for _, color := range []string{"1 0.5 0", "255 127.5 0"} {
		got := decode(t, "v 0 0 0 "+color+"\nv 1 1 1").Instances[0]
		if c := got.Mesh.Colors; got.Mesh.Topology != scenes.Points || c[0].Sub(mgl32.Vec4{1, 0.214, 0, 1}).Len() > 1e-3 || c[1] != got.Material.BaseColor {
			t.Errorf("mesh = %+v", got.Mesh)
		}
	}
	if got := decode(t, triangle+"l 1 2 3").Instances[0]; !slices.Equal(got.Mesh.Indices, []uint32{0, 1, 1, 2}) || !got.Material.Unlit {
		t.Errorf("mesh = %+v", got.Mesh)
	}
}

func material(t *testing.T, statements string, files ...string) (*scenes.Material, []string) {
	t.Helper()
	scene := decode(t, "mtllib my lib.mtl\n"+triangle+"usemtl old oak\nf 1 2 3", append(files, "My Lib.MTL", "newmtl old oak\r\n"+statements)...)
	return scene.Instances[0].Material, scene.Warnings
}

func TestFactors(t *testing.T) {
	m, _ := material(t, "Kd 1 0.5 0\nKs 0.5\nNs 250\nTr 0.25\nKe 2")
	if m.BaseColor != (mgl32.Vec4{1, 0.5, 0, 0.75}) || m.AlphaMode != scenes.AlphaBlend || m.Roughness != 0.5 || m.Metallic != 0 || m.Emissive[2] != 2 {
		t.Errorf("Phong material = %+v", m)
	}
	m, _ = material(t, "Ks 1\nNs 250\nTr 1\nd 1\nPr 0.1\nPm 0.2\nPs 0.3\nPc 0.4\nPcr 0.5")
	if got := [...]float32{m.Roughness, m.Metallic, m.Sheen.Color[0], m.Clearcoat.Factor, m.Clearcoat.Roughness, m.BaseColor[3]}; got != [...]float32{0.1, 0.2, 0.3, 0.4, 0.5, 1} {
		t.Errorf("PBR material = %+v", m)
	}
}

func TestMaps(t *testing.T) {
	m, warnings := material(t, `Kd 0 0 0
		map_Kd -s 2 4 -o 0.5 0.25 0 -clamp on C:\Users\me\maps\Old Oak.png
		map_d .\maps\a.png
		map_Pr maps/a.png
		map_Pm "b.png"
		map_Bump -bm 0.5 normals.png`,
		"maps/old oak.PNG", pixelPNG(1, 2, 3, 255), "maps/a.png", pixelPNG(100, 100, 100, 255), "b.png", pixelPNG(7, 7, 7, 255), "normals.png", pixelPNG(128, 128, 255, 255))
	if warnings != nil {
		t.Fatalf("warnings = %q", warnings)
	}
	color := m.BaseColorTexture
	if !bytes.Equal(color.Image.Pix, []byte{1, 2, 3, 100}) || m.BaseColor != (mgl32.Vec4{1, 1, 1, 1}) || m.AlphaMode != scenes.AlphaBlend ||
		!bytes.Equal(m.MetallicRoughnessTexture.Image.Pix[1:3], []byte{100, 7}) || m.NormalScale != 0.5 || color.Sampler.WrapU != scenes.WrapClamp {
		t.Errorf("material = %+v", m)
	}
	// The file's (1, 0) goes to (2.5, 0.25), and V is flipped on both sides.
	if got := color.Transform.Mul3x1(mgl32.Vec3{1, 1, 1}); got != (mgl32.Vec3{2.5, 0.75, 1}) {
		t.Errorf("the corner reads %v", got)
	}
}

func TestWhatIsMissingIsAWarning(t *testing.T) {
	for statement, want := range map[string]string{"map_Kd absent.png": "no such file", "map_Kd a.tga": "not a PNG", "bump grey.png": "heights"} {
		if _, warnings := material(t, statement, "a.tga", "tga", "grey.png", pixelPNG(9, 9, 9, 255)); len(warnings) != 1 || !strings.Contains(warnings[0], want) {
			t.Errorf("%s: warnings = %q", statement, warnings)
		}
	}
	if scene := decode(t, "mtllib absent.mtl\n"+triangle+"usemtl a\nf 1 2 3"); len(scene.Warnings) != 1 || scene.TriangleCount() != 1 {
		t.Errorf("warnings = %q", scene.Warnings)
	}
}

func TestBrokenFiles(t *testing.T) {
	for line, want := range map[string]string{
		"f 1 2 4":                    `vertex "4" does not exist (the file has 3)`,
		"f 0 1 2":                    `vertex "0" does not exist`,
		"f -4 1 2":                   `vertex "-4" does not exist`,
		"f 1 2 99999999999999999999": "is not a corner",
		"f 1/2 2/1 3/1\nvt 0 0":      `texture coordinate "2" does not exist`,
		"v 1 2":                      "it has 2 of 3 numbers",
		"v 1 nan 2":                  "not finite",
		"v 1,5 2 3":                  `"1,5" is not a number`,
	} {
		if _, err := obj.Decode([]byte(triangle+line), ""); err == nil || !strings.HasPrefix(err.Error(), "line 4: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want %s", line, err, want)
		}
	}
}

func TestAnyWordsGiveAnErrorOrADrawableScene(t *testing.T) {
	words := strings.Split("\nv ,\nvt ,\nvn ,\nf ,\nl ,\np ,\ns 1,\ng ,1 ,2 ,-1 ,1 2 3 ,1/1 ,2//1 ,/,\\\n,#", ",")
	rapid.Check(t, func(t *rapid.T) {
		scene, err := obj.Decode([]byte(triangle+strings.Join(rapid.SliceOf(rapid.SampledFrom(words)).Draw(t, "words"), "")), "")
		if err != nil {
			return
		}
		for _, instance := range scene.Instances {
			if mesh := instance.Mesh; len(mesh.Indices)%mesh.Topology.Corners() != 0 || int(slices.Max(mesh.Indices)) >= len(mesh.Positions) {
				t.Fatalf("mesh = %+v", mesh)
			}
		}
	})
}

func BenchmarkMillionTriangles(b *testing.B) {
	file := []byte(strings.ReplaceAll(squares(500_000), "\\\n", ""))
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		if _, err := obj.Decode(file, ""); err != nil {
			b.Fatal(err)
		}
	}
}

func TestDecimalCommasInAMaterialAreReported(t *testing.T) {
	scene := decode(t, "mtllib a.mtl\nusemtl m\n"+triangle+"f 1 2 3\n", "a.mtl", "newmtl m\nKd 0,5 0,25 1\n")
	if len(scene.Warnings) != 1 || !strings.Contains(scene.Warnings[0], "decimal point") {
		t.Errorf("warnings = %q", scene.Warnings)
	}
}
