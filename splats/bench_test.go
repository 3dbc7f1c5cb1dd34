package splats

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/framegraph"
	"driftview/internal/gpu/gputest"
	"driftview/internal/testkit"
	"driftview/scenes"
)

// workload is copies of a capture on a grid, each with its own storage.
type workload struct {
	name, capture, cameras string
	columns, rows          int
	spacing                float32
	// targets holds the milliseconds to beat on an H100, at 1080p and at 4K.
	targets [2]float64
	// shuffled takes away the spatial order of the capture's file.
	shuffled bool
	// hugeEvery, unless zero, makes one splat in so many a faint cloud the size of a copy.
	hugeEvery int
	// eye, unless zero, is where all cameras stand.
	eye mgl32.Vec3
}

const (
	playbot = "data/splats/playbot/0_0/meta.json"
	skull   = "data/splats/skull/skull.sog"
)

var workloads = []workload{
	{name: "playbot", capture: playbot, cameras: "playbot", columns: 1, rows: 1, targets: [2]float64{0.165, 0.27}},
	{name: "skull", capture: skull, cameras: "skull", columns: 1, rows: 1, targets: [2]float64{0.13, 0.24}},
	{name: "playbot-12", capture: playbot, cameras: "playbot-12", columns: 4, rows: 3, spacing: 2, targets: [2]float64{0.74, 0.94}},
	{name: "skull-64", capture: skull, cameras: "skull-64", columns: 8, rows: 8, spacing: 1.5, targets: [2]float64{0.92, 1.39}},
	{name: "shuffled", capture: skull, cameras: "skull-64", columns: 8, rows: 8, spacing: 1.5, shuffled: true},
	{name: "inside", capture: skull, cameras: "skull-64", columns: 8, rows: 8, spacing: 1.5, eye: mgl32.Vec3{0.3, -0.6, 0.2}},
	{name: "some-huge", capture: playbot, cameras: "playbot-12", columns: 4, rows: 3, spacing: 2, hugeEvery: 60_000},
	{name: "playbot-100", capture: playbot, cameras: "playbot-12", columns: 10, rows: 10, spacing: 2},
}

func (w workload) objects(b *testing.B) []scenes.SplatObject {
	capture := load(b, w.capture).Splats[0].Cloud
	original := make([]scenes.Splat, capture.Count)
	capture.Read(0, original)
	grid := object(capture.SHDegree)
	grid.Cloud.Count = len(original) * w.columns * w.rows
	grid.Cloud.Read = func(first int, chunk []scenes.Splat) {
		for i := range chunk {
			index, splat := first+i, &chunk[i]
			if w.shuffled {
				const prime = 2654435761
				index = index * prime % grid.Cloud.Count
			}
			*splat = original[index%len(original)]
			copyIndex := index / len(original)
			splat.Position[0] += (float32(copyIndex%w.columns) - float32(w.columns-1)/2) * w.spacing
			splat.Position[2] += (float32(copyIndex/w.columns) - float32(w.rows-1)/2) * w.spacing
			if w.hugeEvery > 0 && index%w.hugeEvery == 0 {
				splat.Scale, splat.Opacity = mgl32.Vec3{1, 1, 1}, 0.02
			}
		}
	}
	return []scenes.SplatObject{grid}
}

// cell is a workload at one size.
type cell struct {
	objects []scenes.SplatObject
	set     *Set
	views   []scenes.View
	target  float64
}

func eachCell(b *testing.B, run func(b *testing.B, c cell)) {
	device := gputest.Open(b)
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			scope := device.NewScope()
			b.Cleanup(scope.Release)
			objects := w.objects(b)
			set := gputest.Must(Upload(scope, objects))
			for i, size := range []string{"1080p", "4K"} {
				views := loadViews(b, w.cameras, i+1)
				for i := range views {
					views[i].Position = cmp.Or(w.eye, views[i].Position)
				}
				b.Run(size, func(b *testing.B) { run(b, cell{objects, set, views, w.targets[i]}) })
			}
		})
	}
}

// timeViews gives each span's mean over the views of its median over the frames.
func timeViews(p *painter, views []scenes.View, timing framegraph.Timing, frames int) map[string]float64 {
	means := map[string]float64{}
	for _, view := range views {
		for range frames / 4 {
			p.run(view, timing)
		}
		samples := map[string][]float64{}
		for frame := range frames {
			p.run(view, timing)
			for _, span := range gputest.Must(p.frame.Spans()) {
				if span.Stage != "splats" {
					continue
				}
				if samples[span.Pass] == nil {
					samples[span.Pass] = make([]float64, frames)
				}
				samples[span.Pass][frame] += span.Milliseconds
			}
		}
		for name, times := range samples {
			slices.Sort(times)
			means[name] += times[frames/2] / float64(len(views))
		}
	}
	return means
}

func benchmarkRaster(b *testing.B, raster Raster, frames int) {
	eachCell(b, func(b *testing.B, c cell) {
		p := newPainter(b, c.set, configOf(raster))
		for b.Loop() {
			b.ReportMetric(timeViews(p, c.views, framegraph.ByStage, frames)[""], "GPU-ms")
			for pass, time := range timeViews(p, c.views, framegraph.ByPass, (frames+3)/4) {
				b.ReportMetric(1000*time, strings.ReplaceAll(pass, " ", "-")+"-µs")
			}
		}
		if raster == Tiles && c.target > 0 {
			b.ReportMetric(c.target, "GPU-ms-target")
		}
	})
}

func BenchmarkTiles(b *testing.B) { benchmarkRaster(b, Tiles, 20) }

func BenchmarkQuads(b *testing.B) { benchmarkRaster(b, Quads, 1) }

// BenchmarkAccuracy reports the worst view's PSNR against the reference, on black.
func BenchmarkAccuracy(b *testing.B) {
	eachCell(b, func(b *testing.B, c cell) {
		p, worst := newPainter(b, c.set, tilesConfig), math.Inf(1)
		for b.Loop() {
			for _, view := range c.views {
				want := over(Reference(c.objects, view, scenes.MaxSHDegree), view.Width, 0)
				worst = min(worst, testkit.PSNR(over(p.draw(view), view.Width, 0), want))
			}
		}
		b.ReportMetric(worst, "least-dB")
	})
}

func BenchmarkUpload(b *testing.B) {
	scope, objects := gputest.NewScope(b), []scenes.SplatObject{object(scenes.MaxSHDegree, scatter(1, 1<<20, 0.01)...)}
	for b.Loop() {
		gputest.Must(Upload(scope, objects))
		scope.Release()
	}
	b.ReportMetric(float64(b.N*objects[0].Cloud.Count)/1e6/b.Elapsed().Seconds(), "Msplats/s")
}
