package splats_test

import (
	"fmt"
	"image"
	"path"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets"
	"driftview/internal/testkit"
	"driftview/scenes"
	"driftview/splats"
)

func load(t *testing.T, name string) *scenes.Scene {
	t.Helper()
	scene, err := assets.Load(testkit.Data(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return scene
}

func onBlack(objects []scenes.SplatObject, view scenes.View) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, view.Width, view.Height))
	for i, pixel := range splats.Reference(objects, view, scenes.MaxSHDegree) {
		for channel, value := range pixel.Vec3().Vec4(1) {
			picture.Pix[4*i+channel] = byte(mgl32.Clamp(value, 0, 1)*255 + 0.5)
		}
	}
	return picture
}

// Each encoding is drawn on the CPU, and compared with the trainer's own pictures.
// The cameras are in the PLY's frame, and must fit every encoding as they are.
func TestEveryEncodingReachesItsFloor(t *testing.T) {
	for _, capture := range []struct {
		name, cameras string
		floors        map[string]float64
	}{
		{"skull", "skull", map[string]float64{
			"sog": 50, "compressed.ply": 50, "v2.spz": 42, "v3.spz": 42, "v4.spz": 42, "level1.ksplat": 28, "level2.ksplat": 28, "splat": 22}},
		{"playbot-31k", "playbot", map[string]float64{"ply": 50, "glb": 50, "level0.ksplat": 39, "sh1.ply": 33, "sh0.ply": 27}},
	} {
		cameras := load(t, "bench/cameras/"+capture.cameras+".small.json")
		for encoding, floor := range capture.floors {
			t.Run(capture.name+"."+encoding, func(t *testing.T) {
				t.Parallel()
				scene := load(t, path.Join("data/splats", capture.name, capture.name+"."+encoding))
				if scene.Up != cameras.Up {
					t.Errorf("up is %v, want %v", scene.Up, cameras.Up)
				}
				for i, camera := range cameras.Cameras {
					got := onBlack(scene.Splats, camera.View(camera.Intrinsics.Width, camera.Intrinsics.Height))
					psnr := testkit.PSNR(got, testkit.ReadPNG(t, testkit.Data(t, fmt.Sprintf("bench/reference/%s.view%d.png", capture.name, i))))
					t.Logf("view %d: %.1f dB", i, psnr)
					if psnr < floor {
						t.Errorf("view %d is below the floor of %v dB", i, floor)
						testkit.SaveOnFailure(t, fmt.Sprint(i), got)
					}
				}
			})
		}
	}
}
