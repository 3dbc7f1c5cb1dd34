package splats

import (
	"fmt"
	"image"
	"testing"

	"driftview/assets"
	"driftview/internal/gpu"
	"driftview/internal/gpu/gputest"
	"driftview/internal/testkit"
	"driftview/scenes"
)

func load(tb testing.TB, path string) *scenes.Scene {
	return gputest.Must(assets.Load(testkit.Data(tb, path)))
}

func loadViews(tb testing.TB, name string, scale int) (views []scenes.View) {
	for _, camera := range load(tb, "bench/cameras/"+name+".json").Cameras {
		views = append(views, camera.View(scale*camera.Intrinsics.Width, scale*camera.Intrinsics.Height))
	}
	return views
}

func TestCapturesLookAsInTheirTrainer(t *testing.T) {
	for _, capture := range []struct{ name, file, cameras string }{
		{"playbot-31k", "data/splats/playbot-31k/playbot-31k.ply", "playbot.small"},
		{"skull", "data/splats/skull/skull.sog", "skull.small"},
	} {
		t.Run(capture.name, func(t *testing.T) {
			objects, views := load(t, capture.file).Splats, loadViews(t, capture.cameras, 1)
			var wants []*image.NRGBA
			for i, view := range views {
				wants = append(wants, testkit.ReadPNG(t, testkit.Data(t, fmt.Sprintf("bench/reference/%s.view%d.png", capture.name, i))))
				testkit.ExpectPSNR(t, over(Reference(objects, view, scenes.MaxSHDegree), view.Width, 0), wants[i], 60)
			}
			eachRaster(t, func(t *testing.T, scope *gpu.Scope, config Config) {
				p := newPainter(t, gputest.Must(Upload(scope, objects)), config)
				for i, view := range views {
					testkit.ExpectPSNR(t, over(p.draw(view), view.Width, 0), wants[i], rasters[config.Raster].floor)
				}
			})
		})
	}
}
