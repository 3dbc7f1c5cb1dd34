package framegraph

import (
	"slices"
	"testing"

	"driftview/internal/gpu"
	"driftview/internal/gpu/gputest"
)

func TestFrameRunsAndIsTimed(t *testing.T) {
	scope := gputest.NewScope(t)
	output := gputest.Must(scope.NewBuffer("output", minSharedSize, gpu.OnHost))
	frame := gputest.Must(chain(minSharedSize, output).Build(scope))
	for timing, wantSpans := range map[Timing]int{Untimed: 0, ByStage: 2, ByPass: 4} {
		clear(output.Bytes())
		if err := scope.Device().Run(func(cmd *gpu.Commands) { frame.Record(cmd, timing) }); err != nil {
			t.Fatal(err)
		}
		if words := gpu.Cast[uint32](output.Bytes()); slices.Min(words) != 40 || slices.Max(words) != 40 {
			t.Errorf("5 doubled three times gives %d to %d", slices.Min(words), slices.Max(words))
		}
		spans := gputest.Must(frame.Spans())
		if len(spans) != wantSpans || wantSpans > 0 && (spans[wantSpans-1].Stage != "late" || spans[wantSpans-1].Milliseconds <= 0) {
			t.Errorf("timing %d gives %+v", timing, spans)
		}
	}
}

func TestUniformsAreReadAnewInEachFrame(t *testing.T) {
	scope := gputest.NewScope(t)
	output := gputest.Must(scope.NewBuffer("output", 16, gpu.OnHost))
	var values [4]uint32
	g := New()
	addScale(g, "triple", g.ImportBuffer("output", output), g.Uniforms("values", gpu.BytesOf(&values)), 3)
	frame := gputest.Must(g.Build(scope))
	for values[2] = range 3 {
		if err := scope.Device().Run(func(cmd *gpu.Commands) { frame.Record(cmd, Untimed) }); err != nil {
			t.Fatal(err)
		}
		if got := gpu.Cast[uint32](output.Bytes())[2]; got != 3*values[2] {
			t.Errorf("3 × %d gives %d", values[2], got)
		}
	}
}
