package renderer

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/gpu/gputest"
	"driftview/scenes"
)

// BenchmarkCPUOfAMovingView is the CPU time to prepare and record a frame with the
// default settings, shadows included. The target is 0.5 ms.
func BenchmarkCPUOfAMovingView(b *testing.B) {
	cloud := &scenes.SplatCloud{Count: 6_000_000, Read: func(first int, chunk []scenes.Splat) {
		for i := range chunk {
			n := first + i
			position := mgl32.Vec3{float32(n % 200), float32(n / 200 % 150), float32(n / 30000)}.Mul(0.01)
			chunk[i] = scenes.Splat{Position: position, Scale: white.Mul(0.005), Rotation: mgl32.QuatIdent(), Opacity: 0.5}
		}
	}}
	for name, scene := range map[string]*scenes.Scene{
		"4096 lights":      clutter(1, 4096, 1),
		"6 million splats": {Splats: []scenes.SplatObject{{Cloud: cloud, Transform: mgl32.Ident4()}}},
	} {
		b.Run(name, func(b *testing.B) {
			r := gputest.Must(New(gputest.Open(b), scene))
			defer r.Close()
			canvas := gputest.Must(r.NewCanvas(DefaultConfig(), 320, 180))
			defer canvas.Close()
			camera, total := clutterCamera(1), time.Duration(0)
			for b.Loop() {
				camera = camera.Orbited(mgl32.Vec3{}, up, 0.5, 0)
				view := camera.View(320, 180)
				total += gputest.Must(canvas.DrawStep(Step{View: view, Whole: view})).CPU
			}
			b.ReportMetric(total.Seconds()*1000/float64(b.N), "cpu-ms")
		})
	}
}
