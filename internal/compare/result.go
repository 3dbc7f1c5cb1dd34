package compare

import (
	"crypto/sha256"
	"fmt"
	"image"
	"os"

	"driftview/internal/app"
	"driftview/lighting"
	"driftview/renderer"
	"driftview/spirv"
)

// result is all that a comparison found. It and its parts are the JSON output.
type result struct {
	Device     string   `json:"device"`
	Driver     string   `json:"driver"`
	BinaryHash string   `json:"binary_sha256"`
	ShaderHash string   `json:"shaders_sha256"`
	Inputs     []string `json:"inputs"`
	Validated  bool     `json:"validated"`
	Runs       int      `json:"runs"`
	// Contests has one for each light count, and Entries all their entries in order.
	Contests []*contest `json:"verdicts"`
	Entries  []*entry   `json:"modes"`
}

// contest is the variants at one light count. The first is the baseline.
type contest struct {
	AddedLights int `json:"added_lights"`
	Frames      int `json:"frames_per_run"`
	// Shortened says that Frames is below the default because they were slow.
	Shortened bool `json:"shortened"`
	// Fastest names the winner, and those within noise of it.
	Fastest []string `json:"fastest"`
	Verdict string   `json:"verdict"`

	entries []*entry
	passes  []string
}

// entry is one variant at one light count.
type entry struct {
	Name        string            `json:"variant"`
	Mode        string            `json:"mode"`
	ModeInUse   string            `json:"mode_in_use"`
	Settings    map[string]string `json:"settings"`
	AddedLights int               `json:"added_lights"`
	Lights      int               `json:"lights"`
	Width       int               `json:"width"`
	Height      int               `json:"height"`
	Samples     int               `json:"samples"`
	Exposure    float32           `json:"exposure"`

	times        // the medians
	Spread times `json:"spread"`
	ratio        // of the total, to the baseline's
	lighting.Occupancy

	// Reference names the variant whose picture this one's was held against.
	Reference     string `json:"picture_reference"`
	PromisedEqual bool   `json:"promised_equal"`
	// Differing is nil if the sizes differ, and PSNR also if the colours are equal.
	Differing *int     `json:"differing_pixels"`
	PSNR      *float64 `json:"psnr_db"`

	Frames     []frame `json:"frames"`
	PassFrames []frame `json:"pass_frames"`

	variant          variant
	options          app.Options
	picture, heatMap *image.NRGBA
}

// times is in milliseconds.
type times struct {
	// Total is the CPU's time and the GPU's, which follow one another.
	Total float64 `json:"total_ms"`
	app.FrameTimes
	Passes map[string]float64 `json:"passes,omitempty"`
}

// frame is one timed frame. Runs, frames and places within a round count from 0.
type frame struct {
	Run    int `json:"run"`
	Number int `json:"frame"`
	Place  int `json:"place"`
	times
}

// quantity is one of the times of a frame.
type quantity struct {
	key, label string
	in         func(*times) *float64
}

var (
	totalTime = quantity{"total_ms", "total", func(t *times) *float64 { return &t.Total }}
	cpuTime   = quantity{"cpu_ms", "CPU", func(t *times) *float64 { return &t.CPU }}
	gpuTime   = quantity{"frame_ms", "GPU", func(t *times) *float64 { return &t.Frame }}
	// stageTimes are parts of gpuTime.
	stageTimes = []quantity{
		{"light_assign_ms", renderer.StageLightAssign, func(t *times) *float64 { return &t.LightAssign }},
		{"shadow_ms", renderer.StageShadows, func(t *times) *float64 { return &t.Shadows }},
		{"geometry_ms", renderer.StageGeometry, func(t *times) *float64 { return &t.Geometry }},
		{"shading_ms", renderer.StageShading, func(t *times) *float64 { return &t.Shading }},
		{"splat_ms", renderer.StageSplats, func(t *times) *float64 { return &t.Splats }},
	}
	quantities = append([]quantity{totalTime, cpuTime, gpuTime}, stageTimes...)
)

// seriesOf sorts one value of each frame by run.
func seriesOf(frames []frame, value func(*times) float64) series {
	s := make(series, frames[len(frames)-1].Run+1)
	for i := range frames {
		s[frames[i].Run] = append(s[frames[i].Run], value(&frames[i].times))
	}
	return s
}

func (e *entry) series(q quantity) series {
	return seriesOf(e.Frames, func(t *times) float64 { return *q.in(t) })
}

func newResult(session *app.Session, runs int) (*result, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("hashing the program: %w", err)
	}
	return &result{
		Device: session.Device.Name, Driver: session.Device.Driver, Inputs: session.Names, Validated: session.Options.Validate, Runs: runs,
		BinaryHash: fmt.Sprintf("%x", sha256.Sum256(binary)), ShaderHash: spirv.Hash(),
	}, nil
}

func newContest(variants []variant, options app.Options, frames int) *contest {
	c := &contest{AddedLights: options.AddLights, Frames: frames}
	for _, v := range variants {
		e := &entry{Name: v.name, Settings: map[string]string{}, variant: v, options: v.applyTo(options)}
		e.Mode, e.AddedLights = e.options.Config.LightingMode.String(), e.options.AddLights
		for _, s := range v.settings {
			e.Settings[s.key] = s.value
		}
		c.entries = append(c.entries, e)
	}
	return c
}

func (r *result) add(c *contest) {
	r.Contests, r.Entries = append(r.Contests, c), append(r.Entries, c.entries...)
}
