package compare

import (
	"bytes"
	"encoding/csv"
	"image"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"driftview/internal/app"
	"driftview/internal/framegraph"
	"driftview/renderer"
)

// made is a variant's invented measurements: GPU milliseconds by run, and the red of one pixel in four.
type made struct {
	gpu []float64
	cpu time.Duration
	red uint8
}

var steady = []float64{1, 1, 1}

func judged(t *testing.T, job Job, measurements ...made) *result {
	t.Helper()
	variants, err := withFlags(job).plan()
	if err != nil {
		t.Fatal(err)
	}
	c := newContest(variants, app.DefaultOptions(), 1)
	for i, m := range measurements {
		e := c.entries[i]
		for run, milliseconds := range m.gpu {
			took := &renderer.Times{CPU: m.cpu, GPU: []framegraph.Span{{Stage: renderer.StageShading, Pass: "lit", Milliseconds: milliseconds}}}
			c.record(e, frame{Run: run}, took, framegraph.ByStage)
			c.record(e, frame{Run: run}, took, framegraph.ByPass)
		}
		e.picture = image.NewNRGBA(image.Rectangle{Max: e.options.Resolution.Or(image.Pt(2, 2))})
		e.picture.Pix[0] = m.red
	}
	c.judge()
	r := &result{Runs: len(measurements[0].gpu)}
	r.add(c)
	return r
}

func TestVerdicts(t *testing.T) {
	twice, erratic := made{gpu: []float64{2, 2, 2}}, made{gpu: []float64{0.4, 0.9, 3}}
	for want, measurements := range map[string][]made{
		"tiled is fastest: forward takes 2.00× as long and clustered takes 2.00× as long.":                   {twice, {gpu: steady}, twice},
		"tiled and clustered are fastest, within noise of each other: forward takes 2.00× as long.":          {twice, {gpu: steady}, {gpu: steady}},
		"clustered and tiled are fastest, within noise of each other: forward takes 2.00× as long as tiled.": {twice, {gpu: steady}, erratic},
		"No winner: clustered, forward and tiled are within noise.":                                          {{gpu: steady}, {gpu: steady}, erratic},
		"No winner: one run cannot tell a difference from noise.":                                            {{gpu: []float64{1}}, {gpu: []float64{5}}, {gpu: []float64{9}}},
	} {
		if got := judged(t, Job{}, measurements...).Contests[0].Verdict; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestCPUTimeCounts(t *testing.T) {
	r := judged(t, Job{Vary: []string{"binner=gpu,cpu"}}, made{gpu: []float64{2, 2, 2}}, made{gpu: steady, cpu: 5 * time.Millisecond})
	want := "binner=gpu is fastest: binner=cpu takes 3.00× as long. binner=cpu takes the least GPU time, but loses more on the CPU."
	if got := r.Contests[0].Verdict; got != want {
		t.Error(got)
	}
}

func TestPromises(t *testing.T) {
	for name, c := range map[string]struct {
		vary   []string
		reds   []uint8
		broken bool
	}{
		"equal":                   {[]string{"lighting_mode=forward,tiled"}, []uint8{9, 9}, false},
		"mode":                    {[]string{"lighting_mode=forward,tiled"}, []uint8{9, 10}, true},
		"capacity":                {[]string{"tile_capacity=1,2"}, []uint8{9, 10}, true},
		"the same setting twice":  {[]string{"samples=2,2"}, []uint8{9, 10}, true},
		"no promise":              {[]string{"shading=forward,compute"}, []uint8{9, 10}, false},
		"another size":            {[]string{"resolution=2x2,3x1"}, []uint8{9, 9}, false},
		"equal within each group": {[]string{"samples=1,2", "binner=gpu,cpu"}, []uint8{9, 9, 5, 5}, false},
		"a later group differs":   {[]string{"samples=1,2", "binner=gpu,cpu"}, []uint8{9, 9, 5, 9}, true},
		"a view of the lists":     {[]string{"show=picture,lights", "lighting_mode=forward,tiled"}, []uint8{9, 9, 5, 6}, false},
	} {
		var measurements []made
		for _, red := range c.reds {
			measurements = append(measurements, made{gpu: steady, red: red})
		}
		r := judged(t, Job{Vary: c.vary}, measurements...)
		var text strings.Builder
		if err := r.writeText(&text); err != nil || (r.brokenPromise() != nil) != c.broken || strings.Contains(text.String(), "FAILED") != c.broken {
			t.Errorf("%s: got %v and %v:\n%s", name, err, r.brokenPromise(), &text)
		}
	}
}

func TestPSNROfAPictureThatMayDiffer(t *testing.T) {
	e := judged(t, Job{Vary: []string{"shadows=on,off"}}, made{gpu: steady}, made{gpu: steady, red: 255}).Entries[1]
	if *e.Differing != 1 || !near(*e.PSNR, 10*math.Log10(12)) {
		t.Errorf("%d pixels differ, at %v dB", *e.Differing, *e.PSNR)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const markup = `</script><b>"x`
	r := judged(t, Job{Vary: []string{"env=a," + markup}}, made{gpu: steady}, made{gpu: steady})
	r.Inputs = []string{"=1+1", markup}
	var page, sheet bytes.Buffer
	if err := r.writeReport(&page); err != nil || strings.Contains(page.String(), `<b>"x`) || strings.Contains(page.String(), "ZgotmplZ") {
		t.Errorf("error %v, page:\n%s", err, &page)
	}
	if count := strings.Count(page.String(), "base64,"); count != 1 {
		t.Errorf("one picture is on the page %d times", count)
	}
	if err := r.writeCSV(&sheet); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(&sheet).ReadAll()
	if err != nil || len(rows) != 1+2*3*2 || rows[1][slices.Index(rows[0], "inputs")] != "'=1+1 "+markup {
		t.Errorf("error %v, rows %q", err, rows)
	}
}

func TestTimeAxisEnclosesTheTimes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		times := rapid.SliceOfN(rapid.Float64Range(1e-4, 1e6), 1, 4).Draw(t, "times")
		ticks, place := timeAxis(times)
		if len(ticks) > 13 || ticks[0].At != 100 || ticks[len(ticks)-1].At != 0 {
			t.Fatalf("ticks %v", ticks)
		}
		for _, time := range times {
			if at := place(time); at < 0 || at > 100 {
				t.Fatalf("%v lies at %v%%", time, at)
			}
		}
	})
}
