package cameras

import (
	"bytes"
	"image"
	"image/png"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// transformsText has the camera of the INRIA sample, with its matrix scaled by two.
const transformsText = `{"w": 200, "h": 100, "fl_x": 80, "fl_y": 50, "frames": [
{"file_path": "a", "transform_matrix": [[0, 0, -2, 1], [2, 0, 0, 2], [0, -2, 0, 3], [0, 0, 0, 1]]}]}`

func decodeTransforms(t *testing.T, text string, files ...string) *scenes.Scene {
	t.Helper()
	scene, err := DecodeTransforms([]byte(text), filepath.Dir(writeFiles(t, append(files, "other", "")...)))
	if err != nil || !SniffTransforms([]byte(text)) {
		t.Fatalf("not read: %v", err)
	}
	return scene
}

func TestTransformsAgreeWithINRIA(t *testing.T) {
	perFrame := strings.NewReplacer(`"w": 200`, `"w": 9`, `"fl_x": 80,`, "", `"file_path"`, `"w": 200, "fl_x": 80, "file_path"`, ", [0, 0, 0, 1]", "")
	for _, text := range []string{transformsText, perFrame.Replace(transformsText)} {
		scene := decodeTransforms(t, text)
		if !reflect.DeepEqual(scene.Cameras, decode(t, sample).Cameras) || scene.Up != (mgl32.Vec3{0, 0, 1}) || len(scene.Warnings) > 0 {
			t.Errorf("got %+v", scene)
		}
	}
	if scene := decodeTransforms(t, strings.Replace(transformsText, "{", `{"k1": 0.1,`, 1)); len(scene.Warnings) != 1 {
		t.Errorf("distortion gives warnings %q", scene.Warnings)
	}
}

func TestBlenderTakesItsSizeFromThePicture(t *testing.T) {
	text := strings.Replace(transformsText, `"w": 200, "h": 100, "fl_x": 80, "fl_y": 50`, `"camera_angle_x": 1.5707963267948966`, 1)
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 40, 30))); err != nil {
		t.Fatal(err)
	}
	if got := *decodeTransforms(t, text, "a.png", picture.String()).Cameras[0].Intrinsics; got != (scenes.Intrinsics{Width: 40, Height: 30, Fx: 20, Fy: 20, Cx: 20, Cy: 15}) {
		t.Errorf("got %+v", got)
	}
	if scene := decodeTransforms(t, text); scene.Cameras[0].Intrinsics.Fx != 400 || len(scene.Warnings) != 1 {
		t.Errorf("without the picture: got %+v and warnings %q", scene.Cameras[0].Intrinsics, scene.Warnings)
	}
}

func TestDataparserTakesPosesToTheTrainingFrame(t *testing.T) {
	// The camera was at (1, −3, 2), looking along +X, before the applied turn.
	text := strings.Replace(transformsText, "{", `{"applied_transform": [[1,0,0,0], [0,0,1,0], [0,-1,0,0]],`, 1)
	camera := decodeTransforms(t, text, dataparserName, `{"transform": [[0,-1,0,1], [1,0,0,0], [0,0,1,0]], "scale": 0.5}`).Cameras[0]
	if camera.Position != (mgl32.Vec3{2, 0.5, 1}) || camera.Forward != (mgl32.Vec3{0, 1, 0}) {
		t.Errorf("got %+v", camera)
	}
}

func TestTransformsErrorsNameTheCause(t *testing.T) {
	for _, c := range [][3]string{
		{`"frames"`, `"views"`, "empty"},
		{`"fl_x": 80, "fl_y": 50,`, "", "frame 0: the focal lengths"},
		{"[2, 0, 0, 2]", "[2, 0, null, 2]", "rows of four numbers"},
		{"[2, 0, 0, 2]", "[-2, 0, 0, 2]", "mirrors"},
		{"[2, 0, 0, 2]", "[0, 0, 0, 2]", "not finite"},
		{"80", `"80"`, `line 1: property "fl_x"`},
	} {
		if _, err := DecodeTransforms([]byte(strings.Replace(transformsText, c[0], c[1], 1)), t.TempDir()); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got error %v, want %q", err, c[2])
		}
	}
	_, err := DecodeTransforms([]byte(transformsText), filepath.Dir(writeFiles(t, dataparserName, "{}")))
	if err == nil || !strings.Contains(err.Error(), dataparserName+`: "transform"`) {
		t.Errorf("got error %v", err)
	}
}
