package assets_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets"
	"driftview/internal/testkit"
	"driftview/scenes"
)

const (
	modelText   = `{"asset":{"version":"2.0"},"extensionsUsed":["EXT_new"],"nodes":[{"camera":0}],"cameras":[{"type":"perspective","perspective":{"yfov":1}}]}`
	pictureText = "#?RADIANCE\n\n-Y 1 +X 1\n\x80\x40\x20\x81"
	camerasText = `[{"width":4,"height":3,"fx":2,"fy":2,"position":[1,2,3],"rotation":[[1,0,0],[0,1,0],[0,0,1]]}]`
)

// splatText is a binary PLY of one splat at x = 1.
func splatText() string {
	text := "ply\nformat binary_little_endian 1.0\nelement vertex 1\n"
	for name := range strings.FieldsSeq("x rot_0 y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_1 rot_2 rot_3") {
		text += "property float " + name + "\n"
	}
	return text + "end_header\n" + strings.Repeat("\x00\x00\x80\x3f", 2) + strings.Repeat("\x00", 12*4)
}

func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, name, content string) *scenes.Scene {
	t.Helper()
	scene, err := assets.Load(write(t, name, content))
	if err != nil {
		t.Fatal(err)
	}
	return scene
}

func TestKindComesFromContent(t *testing.T) {
	if scene := load(t, "a.ply", modelText); len(scene.Cameras) != 1 || scene.Cameras[0].YFov != 1 {
		t.Errorf("glTF gave %+v", scene)
	}
	if scene := load(t, "a.GLB", pictureText); scene.Environment.Radiance[0] != (mgl32.Vec3{1, 0.5, 0.25}) {
		t.Errorf("HDR gave %+v", scene.Environment)
	}
	if scene := load(t, "cameras.txt", camerasText); len(scene.Cameras) != 1 || scene.Cameras[0].Position != (mgl32.Vec3{1, 2, 3}) {
		t.Errorf("cameras.json gave %+v", scene)
	}
}

func TestJSONFormatsAreToldApart(t *testing.T) {
	if scene := load(t, "a", strings.Replace(modelText, `"camera":0`, `"camera":0,"name":"means"`, 1)); len(scene.Cameras) != 1 {
		t.Errorf("glTF gave %+v", scene)
	}
	if _, err := assets.Load(write(t, "a", `{"version":3,"asset":{},"means":{}}`)); err == nil || !strings.Contains(err.Error(), "SOG version 3") {
		t.Errorf("meta.json gave the error %v", err)
	}
}

func TestSplatsCanBeReadAfterLoadReturns(t *testing.T) {
	scene := load(t, "a.hdr", splatText())
	runtime.GC()
	if got := scene.Splats[0].SamplePositions(1); !slices.Equal(got, []mgl32.Vec3{{1, 0, 0}}) {
		t.Errorf("positions = %v", got)
	}
}

func TestWarningsNameTheFile(t *testing.T) {
	if got := load(t, "fox.gltf", modelText).Warnings; !slices.Equal(got, []string{`fox.gltf: unsupported extensions are ignored: "EXT_new"`}) {
		t.Errorf("warnings = %q", got)
	}
}

func TestOtherContentIsUnknown(t *testing.T) {
	for _, content := range []string{"version = 1\n", "[renderer]\nsamples = 4\n", "[[assets]]\n", "# scene\n", `{"frames":[]}`, "\x89PNG"} {
		_, err := assets.Load(write(t, "a.gltf", content))
		if !errors.Is(err, assets.ErrUnknownFormat) || !strings.Contains(err.Error(), "glTF 2.0, PLY") {
			t.Errorf("%q: error = %v", content, err)
		}
	}
}

func TestErrorsArePathThenCause(t *testing.T) {
	dir := t.TempDir()
	absent, pipe := filepath.Join(dir, "absent"), filepath.Join(dir, "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	for path, cause := range map[string]string{
		absent:                        "no such file or directory",
		pipe:                          "is a device, pipe or socket, not a regular file",
		write(t, "a", ""):             "the file is empty",
		write(t, "a", modelText[:60]): "malformed or truncated JSON at line 1: unexpected end of JSON input",
	} {
		if _, err := assets.Load(path); err == nil || err.Error() != path+": "+cause {
			t.Errorf("error = %v, want %s", err, cause)
		}
	}
	if _, err := assets.Load(absent); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v does not wrap fs.ErrNotExist", err)
	}
}

func TestEverySampleModelLoads(t *testing.T) {
	triangles := map[string]int{
		"Sponza/glTF/Sponza.gltf":                           262267,
		"SimpleInstancing/glTF-Binary/SimpleInstancing.glb": 5 * 5 * 5 * 12,
		"MeshPrimitiveModes/glTF/MeshPrimitiveModes.gltf":   6 + 4 + 6,
		"MultipleScenes/glTF/MultipleScenes.gltf":           2,
	}
	root := testkit.Data(t, "data/gltf")
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if !strings.HasPrefix(filepath.Ext(name), ".gl") {
			return err
		}
		t.Run(name, func(t *testing.T) {
			scene, err := assets.Load(filepath.Join(root, name))
			if err != nil {
				t.Fatal(err)
			}
			if want, known := triangles[name]; scene.TriangleCount() == 0 || known && scene.TriangleCount() != want {
				t.Errorf("%d triangles", scene.TriangleCount())
			}
		})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, name := range []string{
		"data/gltf/Sponza/glTF/Sponza.gltf",
		"data/gltf/Sponza/Sponza-draco-webp.glb",
		"data/gltf/DamagedHelmet/glTF-Binary/DamagedHelmet.glb",
		"bench/lights/sponza-4096.gltf",
		"data/env/studio_small_05_1k.hdr",
	} {
		b.Run(filepath.Base(name), func(b *testing.B) {
			path := testkit.Data(b, name)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := assets.Load(path); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
