// Package compare times several ways of drawing one view, and checks their pictures.
//
// A variant is one value of each varied setting. For each light count:
//
//  1. A run puts the scene on the device afresh, once for each variant, so that
//     none profits from shadow maps or uploads that another has paid for.
//  2. After a warm-up the variants take turns in mirrored order, ABC CBA, all at
//     the same moment of the animation. Drift then falls on all alike.
//  3. A time is the median of the runs' medians. Variants are ranked by CPU and
//     GPU time together, frame against frame, and the scatter between runs tells
//     whether a difference is noise.
//  4. The last run ends with a picture of each variant.
package compare

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"driftview/internal/app"
)

// DefaultRuns is the fewest of which a median can overrule one odd run.
const DefaultRuns = 3

// Job is `driftview compare`.
type Job struct {
	app.Request
	// Modes is the lighting modes. Without it and Vary, all three are compared.
	Modes []string
	// Vary holds settings and their values, each as KEY=A,B.
	Vary []string
	// Lights is the counts of added lights to sweep.
	Lights []int
	// Frames is how many a run times, or 0 for as many as fit into a few seconds.
	Frames int
	Runs   int

	JSON bool
	// CSV and Report name files to write, unless they are empty.
	CSV, Report string
}

// Run compares the variants and writes the results. After that, it fails if
// pictures differ that are promised equal.
func (j Job) Run(out io.Writer) error {
	variants, err := j.plan()
	if err != nil {
		return err
	}
	if err := j.checkOutputs(variants); err != nil {
		return err
	}
	result, err := j.measure(variants)
	if err != nil {
		return err
	}
	return errors.Join(j.write(out, result), result.brokenPromise())
}

func (j Job) checkOutputs(variants []variant) error {
	if j.JSON && j.CSV == app.StandardOutput {
		return app.Usagef("--json and --csv - cannot both have the standard output: give --csv a file")
	}
	if j.Report == app.StandardOutput {
		return app.Usagef("--report takes the name of a file")
	}
	if j.CSV != "" && filepath.Clean(j.CSV) == filepath.Clean(j.Report) {
		return app.Usagef("%s: --csv and --report need a file each", j.CSV)
	}
	inputs := slices.Clone(j.Inputs)
	for _, v := range variants {
		options := v.applyTo(j.Options)
		inputs = append(inputs, options.Environment, options.Camera.File)
	}
	if err := checkOutput(j.CSV, inputs, ".csv"); err != nil {
		return err
	}
	return checkOutput(j.Report, inputs, ".html", ".htm")
}

// checkOutput minds the suffix, so that a forgotten name does not overwrite the model that follows the flag.
func checkOutput(path string, inputs []string, suffixes ...string) error {
	if path == "" || path == app.StandardOutput {
		return nil
	}
	if suffix := strings.ToLower(filepath.Ext(path)); suffix != "" && !slices.Contains(suffixes, suffix) {
		return app.Usagef("%s: the name of this output should end in %s", path, suffixes[0])
	}
	return app.CheckOutput(path, inputs)
}

// write goes on after a failure, since the measurements took long.
func (j Job) write(out io.Writer, r *result) error {
	var failures []error
	switch {
	case j.JSON:
		failures = append(failures, app.PrintJSON(out, r))
	case j.CSV == app.StandardOutput:
		failures = append(failures, r.writeCSV(out))
	default:
		failures = append(failures, r.writeText(out))
	}
	if j.CSV != "" && j.CSV != app.StandardOutput {
		failures = append(failures, app.WriteFile(j.CSV, r.writeCSV))
	}
	if j.Report != "" {
		failures = append(failures, app.WriteFile(j.Report, r.writeReport))
	}
	return errors.Join(failures...)
}

// counted is a number with its noun.
func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
