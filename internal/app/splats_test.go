package app

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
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
