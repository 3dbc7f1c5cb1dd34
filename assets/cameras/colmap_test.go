package cameras

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/testkit"
	"driftview/scenes"
)

// Image "a b.jpg" has the pose and lens of the INRIA sample.
const (
	lensesText = "# cameras\n9 SIMPLE_RADIAL 64 48 50 32 24 0.1\n7 PINHOLE 200 100 80 50 100 50\n"
	shotsText  = "# Number of images: 3\n1 1 0 0 0 0 0 0 9 z.jpg\n\n2 0.5 -0.5 -0.5 -0.5 -2 -3 -1 7 a b.jpg\n1.5 2.5 -1\n3 2 0 0 0 0 0 0 9 0012\n\n"
)

func pack(values ...any) string {
	var data []byte
	for _, value := range values {
		data, _ = binary.Append(data, binary.LittleEndian, value)
	}
	return string(data)
}

var (
	lensesBinary = pack(int64(2), []int32{9, 2}, []int64{64, 48}, []float64{50, 32, 24, 0.1}, []int32{7, 1}, []int64{200, 100}, []float64{80, 50, 100, 50})
	shotsBinary  = pack(int64(3), int32(1), [7]float64{1}, int32(9), []byte("z.jpg\x00"), int64(0),
		int32(2), []float64{0.5, -0.5, -0.5, -0.5, -2, -3, -1}, int32(7), []byte("a b.jpg\x00"), int64(1), [3]float64{},
		int32(3), [7]float64{2}, int32(9), []byte("0012\x00"), int64(0))
)

// writeFiles takes names and contents in turn, and returns the first file's path.
func writeFiles(t testing.TB, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, files[0])
}

func loadCOLMAP(t *testing.T, path string) *scenes.Scene {
	t.Helper()
	scene, err := LoadCOLMAP(path)
	if err != nil || !IsCOLMAP(path) {
		t.Fatalf("%s is not read: %v", path, err)
	}
	return scene
}

func TestCOLMAPInEverySpelling(t *testing.T) {
	want := decode(t, strings.Replace(sample, `"a"`, `"a b.jpg"`, 1)).Cameras[0]
	for name, files := range map[string][]string{
		"text":            {"images.txt", shotsText, "cameras.txt", lensesText},
		"binary":          {"cameras.bin", lensesBinary, "images.bin", shotsBinary, "cameras.txt", "stale"},
		"by empty points": {"points3D.txt", "", "images.txt", shotsText, "cameras.txt", lensesText},
		"no blank lines":  {"images.txt", strings.ReplaceAll(shotsText, "\n\n", "\n"), "cameras.txt", lensesText},
		"CR":              {"images.txt", strings.ReplaceAll(shotsText, "\n", "\r"), "cameras.txt", strings.ReplaceAll(lensesText, "\n", "\r")},
		"Windows":         {"IMAGES.TXT", "\uFEFF" + strings.ReplaceAll(shotsText, "\n", "\r\n"), "Cameras.txt", lensesText},
	} {
		scene := loadCOLMAP(t, writeFiles(t, files...))
		if c := scene.Cameras; len(c) != 3 || c[0].Name != "0012" || c[0].Intrinsics.Fy != 50 || !reflect.DeepEqual(c[1], want) || c[2].Name != "z.jpg" {
			t.Errorf("%s: got %+v", name, c)
		}
		if len(scene.Warnings) != 1 || !strings.Contains(scene.Warnings[0], "distortion") {
			t.Errorf("%s: got warnings %q", name, scene.Warnings)
		}
	}
}

func TestCOLMAPThatLacksImagesSaysSo(t *testing.T) {
	for warning, path := range map[string]string{
		"no poses":                        writeFiles(t, "cameras.bin", lensesBinary),
		"1 images, but its header says 3": writeFiles(t, "cameras.txt", lensesText, "images.txt", shotsText[:46]),
	} {
		if scene := loadCOLMAP(t, path); len(scene.Cameras) == 0 || !strings.Contains(scene.Warnings[0], warning) {
			t.Errorf("got %+v, want %q", scene, warning)
		}
	}
}

func TestCOLMAPErrorsNameTheCause(t *testing.T) {
	for _, c := range [][3]string{
		{"7 PINHOLE", "7 HOLE", `line 3: camera model "HOLE"`},
		{" 0.1", "", "4 parameters, not 3"},
		{"0.1", "0,1", `"0,1" is not a number`},
		{"200 100 80", "200 100 nan", "focal lengths"},
		{"7 PINHOLE", "9 PINHOLE", "listed twice"},
		{"7 a b", "8 a b", `"a b.jpg" uses camera 8`},
		{" z.jpg", "", "images.txt: line 2: an image is"},
		{"1 1 0", "1 0 0", "not finite"},
	} {
		path := writeFiles(t, "cameras.txt", strings.Replace(lensesText, c[0], c[1], 1), "images.txt", strings.Replace(shotsText, c[0], c[1], 1))
		if _, err := LoadCOLMAP(path); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got error %v, want %q", err, c[2])
		}
	}
}

func TestEveryBinaryTruncationIsAnError(t *testing.T) {
	for data, read := range map[string]func(*model, []byte) error{lensesBinary: (*model).readBinaryLenses, shotsBinary: (*model).readBinaryShots} {
		for size := range len(data) {
			if read(&model{lenses: map[uint32]lens{}}, []byte(data[:size])) == nil {
				t.Fatalf("no error for %d of %d bytes", size, len(data))
			}
		}
	}
}

// The model records where each of its points was seen, which its cameras must reproduce.
func TestRealModelReprojectsItsPoints(t *testing.T) {
	dir := testkit.Data(t, "data/cameras/colmap-maupertuis")
	lines := func(name string) (kept []string) {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			if line[0] != '#' {
				kept = append(kept, line)
			}
		}
		return kept
	}
	points := map[int]mgl32.Vec3{}
	for _, line := range lines("points3D.txt") {
		var id int
		var p mgl32.Vec3
		if _, err := fmt.Sscan(line, &id, &p[0], &p[1], &p[2]); err != nil {
			t.Fatal(err)
		}
		points[id] = p
	}
	camera := loadCOLMAP(t, filepath.Join(dir, "images.txt")).Cameras[3] // the first in the file
	view, observations := camera.View(camera.Intrinsics.Width, camera.Intrinsics.Height), strings.NewReader(lines("images.txt")[1])
	var x, y, total, count float32
	for id := 0; ; {
		if _, err := fmt.Fscan(observations, &x, &y, &id); err != nil {
			break
		}
		if point, ok := points[id]; ok {
			p := view.ToCamera(point)
			total, count = total+mgl32.Vec2{view.Fx*p[0]/p[2] + view.Cx - x, view.Fy*p[1]/p[2] + view.Cy - y}.Len(), count+1
		}
	}
	if count < 100 || total/count > 1 {
		t.Errorf("%v points are off by %v pixels on average", count, total/count)
	}
}
