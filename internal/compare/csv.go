package compare

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
)

// asText keeps a spreadsheet from taking the text for a formula.
func asText(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}

// writeCSV writes a row for each timed frame. Every row stands by itself, so that files can be joined.
func (r *result) writeCSV(out io.Writer) error {
	var passes []string
	for _, c := range r.Contests {
		passes = append(passes, c.passes...)
	}
	slices.Sort(passes)
	passes = slices.Compact(passes)

	header := []string{"variant", "mode", "mode_in_use", "added_lights", "lights", "width", "height", "samples", "run", "frame", "place", "timing"}
	for _, q := range quantities {
		header = append(header, q.key)
	}
	for _, name := range passes {
		header = append(header, "pass "+name)
	}
	rows := [][]string{append(header, "inputs", "device", "driver", "binary_sha256", "shaders_sha256")}
	origin := []string{asText(strings.Join(r.Inputs, " ")), asText(r.Device), asText(r.Driver), r.BinaryHash, r.ShaderHash}
	for _, e := range r.Entries {
		for _, f := range slices.Concat(e.Frames, e.PassFrames) {
			rows = append(rows, append(e.csvRow(f, passes), origin...))
		}
	}
	return csv.NewWriter(out).WriteAll(rows)
}

func (e *entry) csvRow(f frame, passes []string) []string {
	milliseconds := func(time float64) string { return strconv.FormatFloat(time, 'f', 6, 64) }
	row := []string{asText(e.Name), e.Mode, e.ModeInUse}
	for _, count := range []int{e.AddedLights, e.Lights, e.Width, e.Height, e.Samples, f.Run, f.Number, f.Place} {
		row = append(row, strconv.Itoa(count))
	}
	timing := "stage"
	if f.Passes != nil {
		timing = "pass"
	}
	row = append(row, timing)
	for _, q := range quantities {
		row = append(row, milliseconds(*q.in(&f.times)))
	}
	for _, name := range passes {
		text := ""
		if time, ran := f.Passes[name]; ran {
			text = milliseconds(time)
		}
		row = append(row, text)
	}
	return row
}
