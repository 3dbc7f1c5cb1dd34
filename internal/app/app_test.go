package app

import (
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/scenes"
)

func TestTheDefaultCameraFramesAnySubjectFromAnySide(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.Float32Range(0.05, 1)
		scale := rapid.SampledFrom([]float32{1e-4, 1, 1e5}).Draw(t, "scale")
		subject := scenes.Bounds{Max: mgl32.Vec3{side.Draw(t, "x"), side.Draw(t, "y"), side.Draw(t, "z")}.Mul(scale)}
		o := DefaultOptions()
		o.Camera.AzimuthAngle, o.Camera.ElevationAngle = rapid.Float32Range(-180, 180).Draw(t, "azimuth"), rapid.Float32Range(-90, 90).Draw(t, "elevation")
		if err := o.Set("resolution", rapid.SampledFrom([]string{"1280x720", "300,900"}).Draw(t, "size")); err != nil {
			t.Fatal(err)
		}
		shots, err := planShots(&o, nil, mgl32.Ident4(), subject)
		if err != nil {
			t.Fatal(err)
		}
		view, fullest := shots[0].View, float32(0)
		for _, corner := range subject.Corners() {
			x, y, z := view.Project(corner)
			if fullest = max(fullest, mgl32.Abs(x/view.Cx-1), mgl32.Abs(y/view.Cy-1)); z <= 0 {
				t.Fatalf("corner %v is behind the camera", corner)
			}
		}
		if mgl32.Abs(fullest-framingMargin) > 0.01 {
			t.Fatalf("the subject fills %g of the picture", fullest)
		}
	})
}

func TestAzimuthGoesRightAndElevationUp(t *testing.T) {
	o := CameraOptions{AzimuthAngle: 90, ElevationAngle: 30, Position: Optional[mgl32.Vec3]{mgl32.Vec3{0, 0, 2}, true}}
	camera, _, err := o.adjust(nil, mgl32.Ident4(), scenes.Around(mgl32.Vec3{}, 1), 1)
	if want := (mgl32.Vec3{float32(math.Sqrt(3)), 1, 0}); err != nil || camera.Position.Sub(want).Len() > 1e-5 || camera.Forward.Add(want.Mul(0.5)).Len() > 1e-5 {
		t.Errorf("got %+v (%v), want a camera at %v", camera, err, want)
	}
}

func TestFramingIgnoresFloaters(t *testing.T) {
	points := []mgl32.Vec3{{1000, 0, 0}, {0, -500, 0}}
	for i := range 1000 {
		points = append(points, mgl32.Vec3{float32(i % 10), float32(i / 10 % 10), float32(i / 100)})
	}
	if got := bulkOf(points); got != (scenes.Bounds{Max: mgl32.Vec3{9, 9, 9}}) {
		t.Errorf("got %v", got)
	}
}

// coverage is the share of the picture's rays that pass through the light's sphere.
func coverage(view scenes.View, light scenes.Light) float32 {
	const steps = 24
	hits := 0
	for i := range steps * steps {
		x, y := (float32(i%steps)+0.5)/steps*float32(view.Width), (float32(i/steps)+0.5)/steps*float32(view.Height)
		ray, toLight := view.Unproject(x, y, 1).Sub(view.Position).Normalize(), light.Position.Sub(view.Position)
		if toLight.Sub(ray.Mul(max(toLight.Dot(ray), 0))).Len() < light.Range {
			hits++
		}
	}
	return float32(hits) / (steps * steps)
}

func TestLayoutsCoverWhatTheyPromise(t *testing.T) {
	room := scenes.Bounds{Min: mgl32.Vec3{-10, 0, -20}, Max: mgl32.Vec3{10, 8, 20}}
	for _, eye := range []mgl32.Vec3{{0, 2, 5}, {0, 30, 60}} {
		view := scenes.Camera{Position: eye, YFov: 1}.Aimed(eye.Mul(-1), worldUp).View(1920, 1080)
		for _, light := range scatterLights(500, Localized, 1, room, LightFrameOf(view)) {
			if share := coverage(view, light); share > 1.0/7 || room.Include(light.Position) != room {
				t.Fatalf("a localized light at %v covers %g of the picture", light.Position, share)
			}
		}
		for _, light := range scatterLights(100, Dense, 1, room, LightFrameOf(view)) {
			if share := coverage(view, light); share < 1 {
				t.Fatalf("a dense light covers %g of the picture", share)
			}
		}
	}
}

func TestAFailedWriteLeavesTheOldFileAndNoOther(t *testing.T) {
	folder := t.TempDir()
	path, link := filepath.Join(folder, "out.png"), filepath.Join(folder, "link.png")
	if err := errors.Join(os.WriteFile(path, []byte("old"), 0o600), os.Symlink(path, link)); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		failure error
		want    string
	}{{errors.New("disk full"), "old"}, {nil, "new"}} {
		err := WriteFile(link, func(w io.Writer) error {
			_, _ = io.WriteString(w, "new")
			return step.failure
		})
		got, _ := os.ReadFile(path)
		if entries, _ := os.ReadDir(folder); !errors.Is(err, step.failure) || string(got) != step.want || len(entries) != 2 {
			t.Errorf("got %q and %d files (%v), want %q", got, len(entries), err, step.want)
		}
	}
}

func TestATurntableKeepsItsDistanceAndComesFullCircle(t *testing.T) {
	o := DefaultOptions()
	o.Camera.Orbit = 4
	shots, err := planShots(&o, nil, mgl32.Ident4(), scenes.Bounds{Min: mgl32.Vec3{-4, -1, -1}, Max: mgl32.Vec3{4, 1, 1}})
	if err != nil || len(shots) != 4 {
		t.Fatalf("got %d shots (%v)", len(shots), err)
	}
	distance := shots[0].View.Position.Z()
	for i, direction := range []mgl32.Vec3{{0, 0, 1}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}} {
		if got := shots[i].View.Position; got.Sub(direction.Mul(distance)).Len() > 1e-3 || shots[i].Index != i {
			t.Errorf("shot %d is at %v, want %v", shots[i].Index, got, direction.Mul(distance))
		}
	}
}

func TestAPathPassesThroughEveryCameraWithoutJumps(t *testing.T) {
	var keys []scenes.Camera
	for i := range 7 {
		sin, cos := math.Sincos(float64(i))
		position := mgl32.Vec3{float32(sin), 0.3, float32(cos)}
		keys = append(keys, scenes.Camera{Position: position}.Aimed(position.Mul(-1), worldUp))
	}
	path := smoothPath(keys, 61)
	apart := func(a, b scenes.Camera) float32 {
		return max(a.Position.Sub(b.Position).Len(), a.Forward.Sub(b.Forward).Len(), a.Up.Sub(b.Up).Len())
	}
	for frame, camera := range path {
		if frame%10 == 0 && apart(camera, keys[frame/10]) > 1e-4 || frame > 0 && apart(camera, path[frame-1]) > 0.13 {
			t.Errorf("frame %d is %+v", frame, camera)
		}
	}
}

func TestSettingsReadBackAsTheyAreWritten(t *testing.T) {
	want := DefaultOptions()
	for key, value := range map[string]string{
		"resolution": "3,4", "viewport": "1,2,3,4", "exposure": "0.1", "background": "#0a0B0c", "no_background": "true", "show": "depth",
		"camera_index": "none", "camera_position": "1e-7,0.3,-12345.678", "shadows": "off", "up": "-z", "crop": "1,2,3,-1,-2,-3",
		"light_frame": "1,2,3,0,0,1,0.25", "set_lights": "3.weight=0.5;0.color=1,0,0", "animation_time": "0.1", "env": "a b.hdr",
		"splat_blend": "Max", "splat_opacity": "0.3", "splat_absorption": "0", "relight": "true", "captured_light": "0.1", "splat_sort": "off",
		"line_width": "1e-9", "point_size": "2", "scalar": "Heat", "scalar_range": "1700000000.25,-1", "colormap": "Ember",
	} {
		if err := want.Set(key, value); err != nil {
			t.Fatal(key, err)
		}
	}
	got := DefaultOptions()
	for _, setting := range want.Differences(got) {
		if err := got.Set(setting.Flag, setting.Value); err != nil {
			t.Fatal(setting, err)
		}
	}
	if got != want {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestLightEdits(t *testing.T) {
	lights := []scenes.Light{{Intensity: 1}, {Intensity: 2}}
	edits := LightEdits("").With(1, "intensity", []float32{5}).With(0, "weight", []float32{0.25}).With(1, "intensity", []float32{7})
	if err := edits.apply(lights); err != nil || lights[0].Fade != 0.75 || lights[1].Intensity != 7 || edits.Below(1) != "0.weight=0.25" {
		t.Errorf("%q gives %+v (%v)", edits, lights, err)
	}
	for _, bad := range []LightEdits{"2.range=1", "x.range=1", "0.size=1", "0.color=1,2", "0.weight=2"} {
		if bad.apply(lights) == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}
