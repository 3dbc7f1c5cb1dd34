package app

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
	"driftview/scenes/colormap"
)

const twoPoints = "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\nproperty float heat\nend_header\n0 0 0 10\n1 0 0 30\n"

// inFolderWith moves the test into a new folder that holds the files.
func inFolderWith(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func requestFor(inputs ...string) *Request {
	return &Request{Inputs: inputs, Options: DefaultOptions(), Given: func(string) bool { return false }, Notes: &Notes{Out: io.Discard}}
}

func TestCopiesOfAFileShareOneCloudAndKeepTheirOwnStyle(t *testing.T) {
	inFolderWith(t, map[string]string{
		"a.ply":      twoPoints,
		"inner.toml": "version = 1\n[[asset]]\npath = 'a.ply'\nsplat_blend = 'opaque'\nrelight = false\n",
		"outer.toml": "version = 1\n[[asset]]\npath = 'inner.toml'\nsplat_blend = 'max'\nsplat_opacity = 0.25\n[renderer]\nrelight = true\ncaptured_light = 0.5\n",
	})
	absolute, _ := filepath.Abs("a.ply")
	request := requestFor("a.ply", absolute, "outer.toml")
	inputs, err := request.Load()
	if err != nil {
		t.Fatal(err)
	}
	objects, common := inputs.Scene.Splats, scenes.SplatStyle{Opacity: 1, Absorption: 1, Relight: true, CapturedLight: 0.5}
	for i, want := range []scenes.SplatStyle{common, common, {Blend: scenes.BlendOpaque, Opacity: 0.25, Absorption: 1, CapturedLight: 0.5}} {
		if got := objects[i].Style(request.Options.Config.SplatStyle); got != want {
			t.Errorf("object %d has the style %+v, want %+v", i, got, want)
		}
		if objects[i].Cloud != objects[0].Cloud || objects[i].Transform != mgl32.Scale3D(1, -1, -1) {
			t.Errorf("object %d is %+v", i, objects[i])
		}
	}
}

func TestCroppedCopiesShareWhatTheyCan(t *testing.T) {
	cloud := scenes.CloudOf([]scenes.Splat{{Opacity: 1}, {Position: mgl32.Vec3{1, 0, 0}, Opacity: 1}}, 0)
	var objects []scenes.SplatObject
	for _, x := range []float32{1, 3, 20, 9.5, 9.5, -0.5} {
		objects = append(objects, scenes.SplatObject{Cloud: cloud, Transform: mgl32.Translate3D(x, 0, 0)})
	}
	kept := cropSplats(objects, scenes.Around(mgl32.Vec3{5, 0, 0}, 5), mgl32.Ident4())
	if len(kept) != 5 || kept[0].Cloud != cloud || kept[1].Cloud != cloud || kept[2].Cloud != kept[3].Cloud {
		t.Fatalf("got %+v", kept)
	}
	for i, want := range map[int]float32{2: 9.5, 4: 0.5} {
		if got := kept[i].SamplePositions(2); len(got) != 1 || got[0].X() != want {
			t.Errorf("object %d keeps %v, want x = %g", i, got, want)
		}
	}
}

func TestTheStudioLightsRelitSplatsOnly(t *testing.T) {
	scene := &scenes.Scene{Splats: []scenes.SplatObject{{}}}
	for style, want := range map[scenes.SplatStyle]bool{{}: false, {Relight: true}: true, {Relight: true, Blend: scenes.BlendMax}: false} {
		if got, err := chooseEnvironment(scene, style, "", false); err != nil || (got != nil) != want {
			t.Errorf("%+v: has an environment: %v (%v)", style, got != nil, err)
		}
	}
}

func splatsOf(object scenes.SplatObject) []scenes.Splat {
	splats := make([]scenes.Splat, object.Cloud.Count)
	object.Cloud.Read(0, splats)
	return splats
}

func TestSizesAreInTheScenesUnitsAndLeaveGaussiansShared(t *testing.T) {
	gaussian := "ply\nformat ascii 1.0\nelement vertex 1\n"
	for name := range strings.FieldsSeq("x y z red green blue opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3") {
		gaussian += "property float " + name + "\n"
	}
	inFolderWith(t, map[string]string{
		"a.ply": twoPoints, "b.obj": "v 0 0 0\nv 1 0 0\nl 1 2\n", "c.ply": gaussian + "end_header\n0 0 0 1 1 1 0 0 0 0 1 0 0 0\n",
		"scene.toml": `version = 1
			line = [{points = [[0, 0, 0], [1, 0, 0]], scale = 9}]
			asset = [{path = "a.ply", scale = 10}, {path = "a.ply", point_size = 3}, {path = "b.obj", scale = -0.1, splat_blend = "max"},
				{path = "c.ply"}, {path = "c.ply", scale = 2}]
			renderer = {point_size = 0.5, line_width = 0.2}`,
	})
	inputs, err := requestFor("scene.toml").Load()
	if err != nil {
		t.Fatal(err)
	}
	objects := inputs.Scene.Splats
	for i, want := range []float32{0.2, 0.5, 3, 0.2} {
		if got := objects[i].Bounds().Size().Y(); mgl32.Abs(got-want) > 1e-5 {
			t.Errorf("object %d is %g thick, want %g", i, got, want)
		}
	}
	if len(inputs.Scene.Instances) > 0 || *objects[3].Overrides.Blend != scenes.BlendMax || objects[4].Cloud != objects[5].Cloud {
		t.Errorf("got %+v", inputs.Scene)
	}
}

func TestCropEndsLinesAtTheBox(t *testing.T) {
	inFolderWith(t, map[string]string{"a.toml": "version = 1\n[[line]]\npoints = [[-9, -9, 0], [9, 9, 0], [9, -9, 0]]\nwidth = 0.02"})
	inputs, err := requestFor("a.toml").Load()
	if err != nil {
		t.Fatal(err)
	}
	scene := &scenes.Scene{Splats: cropSplats(inputs.Scene.Splats, scenes.Bounds{Min: mgl32.Vec3{-1.1, -5, -1}, Max: mgl32.Vec3{5, 2.2, 1}}, mgl32.Ident4())}
	if got := subjectBounds(scene); got.Min.Sub(mgl32.Vec3{-1.11, -1.11, -0.01}).Len()+got.Max.Sub(mgl32.Vec3{2.21, 2.21, 0.01}).Len() > 1e-4 {
		t.Errorf("the subject is %v", got)
	}
}

func TestAScalarColoursTheFilesThatHaveIt(t *testing.T) {
	inFolderWith(t, map[string]string{
		"a.ply": twoPoints, "b.ply": strings.ReplaceAll(twoPoints, "heat", "age"),
		"scene.toml": `version = 1
			asset = [{path = "a.ply"}, {path = "b.ply"}, {path = "a.ply", scalar = "none"}, {path = "b.ply", scalar = "age"}]
			renderer = {scalar = "heat", scalar_range = [20, -20], colormap = "gray"}`,
	})
	inputs, err := requestFor("scene.toml").Load()
	if err != nil {
		t.Fatal(err)
	}
	gray, plain := colormap.New("gray"), mgl32.Vec3{0.8, 0.8, 0.8}
	for i, want := range []mgl32.Vec3{gray.At(0.25), plain, plain, gray.At(0)} {
		if got := splatsOf(inputs.Scene.Splats[i])[0].Color(); got.Sub(want).Len() > 1e-5 {
			t.Errorf("asset %d has the colour %v, want %v", i, got, want)
		}
	}
	request := requestFor("a.ply", "b.ply")
	request.Options.Selection.Data.Scalar = "het"
	if _, err := request.Load(); err == nil || !strings.HasSuffix(err.Error(), "choose from x, y, z, heat, age") {
		t.Errorf("a wrong name gives %v", err)
	}
}
