package compare

import (
	"bytes"
	"encoding/json"
	"image"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftview/internal/app"
)

func TestOnTheDevice(t *testing.T) {
	folder := t.TempDir()
	scene := filepath.Join(folder, "floor.toml")
	if err := os.WriteFile(scene, []byte("version = 1\n[[shape]]\ntype = \"plane\"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	job := withFlags(Job{
		Modes: []string{"forward", "tiled"}, Vary: []string{"tonemap=neutral,aces"}, Lights: []int{1, 5}, Frames: 2, Runs: 2,
		JSON: true, CSV: filepath.Join(folder, "frames.csv"), Report: filepath.Join(folder, "report.html"),
	})
	job.Inputs, job.Notes = []string{scene}, &app.Notes{Out: io.Discard}
	o := &job.Options
	o.Device, o.Validate, o.Resolution = os.Getenv("DRIFTVIEW_TEST_DEVICE"), true, app.Optional[image.Point]{Value: image.Pt(32, 16), Given: true}
	o.LightLayout, o.Config.TileCapacity, o.Config.Samples, o.Config.Shadows = app.Dense, 4, 1, false
	var out bytes.Buffer
	if err := job.Run(&out); err != nil {
		t.Fatal(err)
	}

	var got struct {
		Device string
		Modes  []map[string]any
	}
	if err := json.Unmarshal(out.Bytes(), &got); err != nil || got.Device == "" || len(got.Modes) != 8 {
		t.Fatalf("error %v in %s", err, &out)
	}
	for i, m := range got.Modes {
		lights, tiled, aces := job.Lights[i/4], i%2 == 1, i/2%2 == 1
		overflowed := 0.0
		if tiled && lights > 4 {
			overflowed = 2 // every dense light is in both tiles
		}
		for key, want := range map[string]any{
			"mode": job.Modes[i%2], "lights": float64(lights), "longest_list": float64(lights), "overflowed_tiles": overflowed,
			"promised_equal": tiled, "exposure": got.Modes[0]["exposure"],
		} {
			if m[key] != want {
				t.Errorf("entry %d: %s is %v, want %v", i, key, m[key], want)
			}
		}
		if differs := aces && !tiled; (m["differing_pixels"].(float64) > 0) != differs || (m["psnr_db"] != nil) != differs {
			t.Errorf("entry %d: %v pixels differ, at %v dB", i, m["differing_pixels"], m["psnr_db"])
		}
		if frame := m["frame_ms"].(float64); frame <= 0 || frame < max(m["shading_ms"].(float64), m["light_assign_ms"].(float64)) || len(m["frames"].([]any)) != 4 {
			t.Errorf("entry %d: a frame of %v ms from %v", i, frame, m["frames"])
		}
	}
	for path, want := range map[string]struct {
		text  string
		count int
	}{job.CSV: {",stage,", 8 * 4}, job.Report: {`<figure><img src="data:image/png;base64,`, 8}} {
		if content, err := os.ReadFile(path); strings.Count(string(content), want.text) != want.count {
			t.Errorf("%s does not hold %q %d times (%v)", path, want.text, want.count, err)
		}
	}
}
