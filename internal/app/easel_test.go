package app

import (
	"image"
	"io"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/gpu"
	"driftview/internal/gpu/gputest"
	"driftview/internal/picturediff"
	"driftview/scenes"
)

func easelFor(t *testing.T, device *gpu.Device, scene *scenes.Scene, size image.Point, settings map[string]string) *Easel {
	t.Helper()
	options := DefaultOptions()
	options.Resolution, options.Config.Samples = Optional[image.Point]{size, true}, 1
	for key, value := range settings {
		if err := options.Set(key, value); err != nil {
			t.Fatal(err)
		}
	}
	session := Session{Inputs: &Inputs{Scene: scene, FromFile: mgl32.Ident4()}, Device: device, Notes: &Notes{Out: io.Discard}}
	stage := gputest.Must(session.Stage(options))
	t.Cleanup(stage.Close)
	easel := stage.NewEasel(stage.Config)
	t.Cleanup(easel.Close)
	return easel
}

// The first camera stands before a pile of splats so deep that quads give way to tiles, which round differently.
func TestAPictureDoesNotDependOnThoseBeforeIt(t *testing.T) {
	scene := &scenes.Scene{}
	withSplats(scene)
	pile := make([]scenes.Splat, 6000)
	for i := range pile {
		pile[i] = scenes.Splat{Position: mgl32.Vec3{0, 100 + float32(i)/1e4, 0}, Scale: mgl32.Vec3{9, 9, 9}, Rotation: mgl32.QuatIdent(), Opacity: 0.9}
	}
	scene.Splats = append(scene.Splats, scenes.SplatObject{Cloud: scenes.CloudOf(pile, 0), Transform: mgl32.Ident4()})
	lens := yard().Cameras[0]
	scene.Cameras = []scenes.Camera{scenes.Camera{Position: mgl32.Vec3{0, 100, 9}, YFov: 1}.Aimed(mgl32.Vec3{0, 0, -1}, worldUp), lens}

	easel := easelFor(t, gputest.Open(t), scene, image.Pt(256, 256), map[string]string{"camera_index": "all", "splat_raster": "quads"})
	shots := easel.stage.Shots
	alone := gputest.Must(easel.Paint(shots[1]))
	gputest.Must(easel.Paint(shots[0]))
	if differing := picturediff.Between(gputest.Must(easel.Paint(shots[1])), alone).Pixels; differing > 0 {
		t.Errorf("%d pixels differ after the other picture", differing)
	}
}
