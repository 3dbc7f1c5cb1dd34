package cameras

import (
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/text/encoding/unicode"

	"driftview/internal/testkit"
	"driftview/scenes"
)

// sample looks along +X, with +Y to its right and +Z below.
const sample = `[
{"id": 0, "img_name": "a", "width": 200, "height": 100.0, "position": [1, 2, 3],
 "rotation": [[0, 0, 1], [1, 0, 0], [0, 1, 0]], "fx": 80, "fy": 50}]`

func decode(t *testing.T, text string) *scenes.Scene {
	t.Helper()
	scene, err := DecodeINRIA([]byte(text))
	if err != nil || !SniffINRIA([]byte(text)) {
		t.Fatalf("got error %v, sniffed %v", err, SniffINRIA([]byte(text)))
	}
	return scene
}

func TestAPointLandsOnItsPixel(t *testing.T) {
	for extra, want := range map[string]mgl32.Vec2{"": {140, 62.5}, `"cx": 0, "cy": 30,`: {40, 42.5}} {
		scene := decode(t, strings.Replace(sample, `"id": 0,`, extra, 1))
		camera := scene.Cameras[0]
		view := camera.View(200, 100)
		p := view.ToCamera(mgl32.Vec3{1 + 4, 2 + 2, 3 + 1})
		if got := (mgl32.Vec2{view.Fx*p[0]/p[2] + view.Cx, view.Fy*p[1]/p[2] + view.Cy}); got != want {
			t.Errorf("with %q: got pixel %v, want %v", extra, got, want)
		}
		if camera.Name != "a" || camera.YFov != math.Pi/2 || scene.Up != (mgl32.Vec3{0, -1, 0}) {
			t.Errorf("got camera %+v, up %v", camera, scene.Up)
		}
	}
}

func TestWindowsTextReadsTheSame(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{wide, "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n")} {
		if got := decode(t, text); !reflect.DeepEqual(got, decode(t, sample)) {
			t.Errorf("%.20q: got %+v", text, got)
		}
	}
}

func TestSniffLeavesOtherFiles(t *testing.T) {
	for _, text := range []string{"", "ply\n", `{"nodes": [{"rotation": [0, 0, 0, 1]}]}`, "[[lights]]\nrotation = 1\n"} {
		if SniffINRIA([]byte(text)) {
			t.Errorf("%q is taken for cameras", text)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for _, c := range [][3]string{
		{sample, "[]", "empty"},
		{"}]", "", "line 3: unexpected end"},
		{"80", `"80"`, `line 3: property "fx" cannot be this JSON string`},
		{`"fy": 50`, `"fz": 50`, `camera 0: the focal lengths`},
		{"200", "0", "width and height"},
		{"200", "1e30", "width and height"},
		{"[1, 2, 3]", "[1, 2]", `"position"`},
		{"[1, 2, 3]", "[1, null, 3]", `"position"`},
		{"[0, 1, 0]", "[0, 1]", "three rows"},
		{"[0, 1, 0]", "[0, -1, 0]", "mirrors"},
		{"[0, 1, 0]", "[0, 2, 0]", "scales"},
	} {
		_, err := DecodeINRIA([]byte(strings.Replace(sample, c[0], c[1], 1)))
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s for %s: got error %v, want %q", c[1], c[0], err, c[2])
		}
	}
}

func TestTrainersOwnFile(t *testing.T) {
	data, err := os.ReadFile(testkit.Data(t, "data/cameras/inria-plush/cameras.json"))
	if err != nil {
		t.Fatal(err)
	}
	cameras := decode(t, string(data)).Cameras
	if want := strings.Count(string(data), "img_name"); len(cameras) != want {
		t.Errorf("got %d cameras, want %d", len(cameras), want)
	}
	if got := cameras[0].Forward; got.Sub(mgl32.Vec3{0.18865, -0.11253, 0.97558}).Len() > 1e-4 {
		t.Errorf("the first camera looks along %v", got)
	}
}
