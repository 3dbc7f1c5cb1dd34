package app

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/schollz/progressbar/v3"

	"driftview/internal/framegraph"
	"driftview/renderer"
)

const (
	// WarmUpFrames are drawn and thrown away before any is timed.
	WarmUpFrames = 5
	// FrameSeconds is how far animation moves from one timed frame to the next.
	FrameSeconds = 1.0 / 60
)

// FrameTimes is what a frame took, in milliseconds. All but CPU are GPU timestamps.
type FrameTimes struct {
	Frame       float64 `json:"frame_ms"`
	CPU         float64 `json:"cpu_ms"`
	LightAssign float64 `json:"light_assign_ms"`
	Shadows     float64 `json:"shadow_ms"`
	Geometry    float64 `json:"geometry_ms"`
	Shading     float64 `json:"shading_ms"`
	Splats      float64 `json:"splat_ms"`
}

// Fields lists the times, in the order of the struct.
func (t *FrameTimes) Fields() []*float64 {
	return []*float64{&t.Frame, &t.CPU, &t.LightAssign, &t.Shadows, &t.Geometry, &t.Shading, &t.Splats}
}

// FrameTimesOf sums the spans of a frame by stage.
func FrameTimesOf(times *renderer.Times) FrameTimes {
	t := FrameTimes{CPU: times.CPU.Seconds() * 1000}
	stages := map[string]*float64{
		renderer.StageLightAssign: &t.LightAssign, renderer.StageShadows: &t.Shadows,
		renderer.StageGeometry: &t.Geometry, renderer.StageShading: &t.Shading, renderer.StageSplats: &t.Splats,
	}
	for _, span := range times.GPU {
		t.Frame += span.Milliseconds
		if stage := stages[span.Stage]; stage != nil {
			*stage += span.Milliseconds
		}
	}
	return t
}

// Median is the middle of the values, which must not be empty.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// BenchJob is `driftview bench`.
type BenchJob struct {
	Request
	Frames int
	JSON   bool
}

// benchResult holds, for each time, the mean over the views of each view's median.
type benchResult struct {
	Device       string `json:"device"`
	Driver       string `json:"driver"`
	Width        int    `json:"width"`
	Height       int    `json:"height"`
	Views        int    `json:"views"`
	Frames       int    `json:"frames"`
	Samples      int    `json:"samples"`
	LightingMode string `json:"lighting_mode"`
	FrameTimes
	GPUBytes int `json:"gpu_bytes"`
	// Passes come from frames of their own, since a timestamp after every pass slows a frame.
	Passes    map[string]float64 `json:"passes"`
	passOrder []string
}

// Run times the frames and prints the result.
func (j BenchJob) Run(out io.Writer) error {
	return j.withStage(func(session *Session, stage *Stage) error {
		result := benchResult{
			Device: session.Device.Name, Driver: session.Device.Driver, Views: len(stage.Shots), Frames: j.Frames,
			Width: stage.Shots[0].View.Width, Height: stage.Shots[0].View.Height, Passes: map[string]float64{},
		}
		easel := stage.NewEasel(stage.Config)
		defer easel.Close()
		progress := NewProgress(len(stage.Shots)*(WarmUpFrames+2*j.Frames), j.Notes.Out)
		for _, shot := range stage.Shots {
			if err := j.timeShot(&result, easel, shot, session.Options.Time, progress); err != nil {
				return err
			}
		}
		result.GPUBytes, result.LightingMode = session.Device.BytesInUse(), easel.canvas.LightingMode().String()
		result.Samples = easel.canvas.Samples()
		if j.JSON {
			return PrintJSON(out, result)
		}
		return result.print(out)
	})
}

func (j BenchJob) timeShot(result *benchResult, easel *Easel, shot Shot, seconds float64, progress *progressbar.ProgressBar) error {
	canvas, err := easel.Canvas(shot)
	if err != nil {
		return err
	}
	stages, passes := make([][]float64, len(result.Fields())), map[string][]float64{}
	for frame := -WarmUpFrames; frame < 2*j.Frames; frame++ {
		timing := framegraph.ByStage
		if frame >= j.Frames {
			timing = framegraph.ByPass
		}
		easel.stage.Renderer.SetTime(seconds + float64(frame)*FrameSeconds)
		times, err := canvas.Draw(shot.View, timing)
		_ = progress.Add(1) // a progress bar must not fail the job
		switch {
		case err != nil:
			return err
		case timing == framegraph.ByPass:
			result.addPasses(passes, times.GPU)
		case frame >= 0:
			frameTimes := FrameTimesOf(times)
			for i, field := range frameTimes.Fields() {
				stages[i] = append(stages[i], *field)
			}
		}
	}
	for i, field := range result.Fields() {
		*field += Median(stages[i]) / float64(result.Views)
	}
	for name, values := range passes {
		result.Passes[name] += Median(values) / float64(result.Views)
	}
	return nil
}

// addPasses appends one frame's time to each pass's series. Passes of one name count together.
func (r *benchResult) addPasses(series map[string][]float64, spans []framegraph.Span) {
	sums := map[string]float64{}
	for _, span := range spans {
		sums[span.Pass] += span.Milliseconds
		if !slices.Contains(r.passOrder, span.Pass) {
			r.passOrder = append(r.passOrder, span.Pass)
		}
	}
	for name, sum := range sums {
		series[name] = append(series[name], sum)
	}
}

func (r *benchResult) print(w io.Writer) error {
	out := bufio.NewWriter(w) // in one write, so that `head` cannot close the pipe half way
	fmt.Fprintf(out, "%s (%s), %d×%d, lighting mode %s, %d MiB\n", r.Device, r.Driver, r.Width, r.Height, r.LightingMode, r.GPUBytes>>20)
	fmt.Fprintf(out, "views: %d; frames a view: %d; samples a frame: %d\n\n", r.Views, r.Frames, r.Samples)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for i, name := range []string{"frame", "CPU", renderer.StageLightAssign, renderer.StageShadows, renderer.StageGeometry, renderer.StageShading, renderer.StageSplats} {
		if milliseconds := *r.Fields()[i]; milliseconds > 0 {
			fmt.Fprintf(table, "%s\t%9.3f ms\n", name, milliseconds)
		}
	}
	fmt.Fprintln(table, "\t")
	for _, name := range r.passOrder {
		fmt.Fprintf(table, "pass %s\t%9.3f ms\n", name, r.Passes[name])
	}
	return cmp.Or(table.Flush(), out.Flush())
}

// PrintJSON writes a result for programs to read.
func PrintJSON(out io.Writer, result any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}
