package sample

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets"
	"driftview/assets/internal/splattest"
	"driftview/scenes"
)

// count fills a square, and more than one chunk or bucket.
const count = 324

func written(t *testing.T, k kind) (path string, data []byte) {
	t.Helper()
	path = filepath.Join(t.TempDir(), k.ending)
	if err := Write(path, count); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, data
}

func TestEveryKindReadsCleanlyAtItsSize(t *testing.T) {
	for _, k := range kinds {
		t.Run(k.ending, func(t *testing.T) {
			path, data := written(t, k)
			if _, again := written(t, k); !bytes.Equal(data, again) {
				t.Error("a second file differs")
			}
			scene, err := assets.Load(path)
			if k.ending == ".toml" { // scene files are read above this package, and the manual's examples draw this one
				if got := bytes.Count(data, []byte("[[light]]")); got != count {
					t.Errorf("%d lights", got)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			if len(scene.Warnings) > 0 && k.ending != "points.ply" { // which is said to be drawn as splats
				t.Errorf("warnings: %q", scene.Warnings)
			}
			if !holdsCount(scene, k.unit, data) {
				t.Errorf("it does not have %d %s", count, k.unit)
			}
			if k.unit == "splats" && k.ending != "points.ply" {
				got, want := splattest.Splats(scene), splattest.Cut(slices.Collect(capture(count)), scene.Splats[0].Cloud.SHDegree)
				// SOG's palette gives each splat another's bands, which are all within 0.1 of zero.
				within := splattest.Tolerance{Position: 0.002, Scale: 0.04, Rotation: 0.015, Opacity: 0.003, Color: 0.02, SH: 0.04}
				if k.ending == ".sog" {
					within.SH = 0.2
				}
				splattest.Expect(t, got, want, within)
			}
			for _, camera := range scene.Cameras {
				if camera.Position.Normalize().Add(camera.Forward).Len() > 1e-3 || camera.Position == (mgl32.Vec3{}) {
					t.Fatalf("%+v does not look at the origin", camera)
				}
			}
		})
	}
}

func holdsCount(scene *scenes.Scene, unit string, data []byte) bool {
	switch unit {
	case "texels":
		return scene.Instances[0].Material.BaseColorTexture.Image.Rect.Dx() == side(count)
	case "pixels":
		return len(scene.Environment.Radiance) == 26*13
	case "values":
		return len(scene.Lights) == 1 && bytes.Count(data, []byte("\n")) > count
	}
	return map[string]int{
		"triangles": scene.TriangleCount(), "splats": scene.SplatCount(), "cameras": len(scene.Cameras), "nodes": len(scene.Instances),
	}[unit] == count
}

func TestUnknownEnding(t *testing.T) {
	if err := Write(filepath.Join(t.TempDir(), "a.fbx"), 1); !errors.Is(err, ErrUnknownKind) {
		t.Errorf("got %v", err)
	}
}
