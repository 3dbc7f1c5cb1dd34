package compare

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"driftview/internal/app"
)

// withFlags completes a job, as if the flags had been on the command line.
func withFlags(j Job, flags ...string) Job {
	j.Options, j.Given = app.DefaultOptions(), func(flag string) bool { return slices.Contains(flags, flag) }
	return j
}

func TestPlan(t *testing.T) {
	for want, job := range map[string]Job{
		"forward|tiled|clustered": {},
		"auto|tiled|tiled (2)":    {Modes: []string{"AUTO", " tiled", "tiled"}},
		"binner=gpu tiled|binner=gpu auto|binner=cpu tiled|binner=cpu auto": {Modes: []string{"tiled", "auto"}, Vary: []string{"binner=gpu,cpu"}},
		"camera_position=1,2,3|camera_position=-4,5,6":                      {Vary: []string{"camera-position=1,2,3; -4,5,6"}},
	} {
		variants, err := withFlags(job).plan()
		var names []string
		for _, v := range variants {
			names = append(names, v.name)
		}
		if got := strings.Join(names, "|"); got != want || err != nil {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}

func TestWrongUsageIsRefusedBeforeAnyWork(t *testing.T) {
	vary := func(texts ...string) Job { return Job{Vary: texts} }
	for want, job := range map[string]Job{
		"one of auto":          {Modes: []string{"fast"}},
		"whole number":         {Lights: []int{8, -1}},
		"both vary add_lights": {Lights: []int{8}, Vary: []string{"add_lights=1,2"}},
		"both vary binner":     vary("binner=gpu,cpu", "binner=cpu,gpu"),
		"two or more values":   vary("binner"),
		"unknown setting":      vary("colour=red,blue"),
		"a value is empty":     vary("env=studio,"),
		"semicolons":           vary("camera_position=1,2,3,4,5,6"),
		"one device":           vary("device=0,1"),
		"--seed fixes":         vary("seed=1,2"),
		"more than 12":         vary("samples=1,2,3,4", "tile_capacity=1,2,3,4"),
		"cannot both":          {JSON: true, CSV: "-"},
		"a file each":          {CSV: "out", Report: "./out"},
		"end in .html":         {Report: "model.glb"},
	} {
		err := withFlags(job, "seed").Run(io.Discard)
		if _, isUsage := errors.AsType[app.UsageError](err); !isUsage || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a usage error with %q", err, want)
		}
	}
}
