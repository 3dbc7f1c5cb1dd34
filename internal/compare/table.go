package compare

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"driftview/lighting"
)

// table is a contest in words, for the terminal and the page alike. It has a column for each variant.
type table struct {
	Title, Method, Verdict, Pictures string
	Broken                           bool
	Columns                          []string
	Sections                         []section
}

type section struct {
	Title string
	Rows  []row
}

type row struct {
	Label string
	// Depth is how far it is indented below the time that it is a part of.
	Depth int
	Cells []cell
}

// cell is a figure, and a remark such as its spread. The zero cell does not apply.
type cell struct{ Value, Remark string }

func (r *result) table(c *contest) table {
	t := table{
		Title: c.title(), Method: r.method(c), Verdict: c.Verdict, Pictures: c.pictureVerdict(),
		Broken: slices.ContainsFunc(c.entries, (*entry).breaksPromise),
	}
	for _, e := range c.entries {
		name := e.Name
		if e.Mode != e.ModeInUse && e.Settings[modeKey] != "" {
			name += " → " + e.ModeInUse
		}
		t.Columns = append(t.Columns, name)
	}
	for _, s := range []section{
		{"Milliseconds a frame", c.timeRows()}, {"Passes, timed apart", c.passRows()}, {"Light lists", c.listRows()}, {"Picture", c.pictureRows()},
	} {
		if s.Rows = slices.DeleteFunc(s.Rows, row.empty); len(s.Rows) > 0 {
			t.Sections = append(t.Sections, s)
		}
	}
	return t
}

func (r row) empty() bool {
	return !slices.ContainsFunc(r.Cells, func(c cell) bool { return c != cell{} })
}

// shared is what all entries say, or else what each does.
func (c *contest) shared(say func(*entry) string) string {
	var answers []string
	for _, e := range c.entries {
		if !slices.Contains(answers, say(e)) {
			answers = append(answers, say(e))
		}
	}
	return strings.Join(answers, " or ")
}

func (c *contest) title() string {
	return c.shared(func(e *entry) string { return counted(e.Lights, "light") })
}

func (r *result) method(c *contest) string {
	text := fmt.Sprintf("%s, %s; median ± spread of %s of %s",
		c.shared(func(e *entry) string { return fmt.Sprintf("%d×%d", e.Width, e.Height) }),
		c.shared(func(e *entry) string { return counted(e.Samples, "sample") }), counted(r.Runs, "run"), counted(c.Frames, "frame"))
	if c.Shortened {
		text += fmt.Sprintf(" (not %d, as they are slow: see --frames)", DefaultFrames)
	}
	if r.Validated {
		text += "; slowed by validation"
	}
	return text
}

func (c *contest) row(label string, depth int, fill func(*entry) cell) row {
	r := row{Label: label, Depth: depth}
	for _, e := range c.entries {
		r.Cells = append(r.Cells, fill(e))
	}
	return r
}

// timeCell gives four figures, down to a microsecond.
func timeCell(median, spread float64) cell {
	if median == 0 && spread == 0 {
		return cell{}
	}
	decimals := int(min(max(3-math.Floor(math.Log10(median)), 0), 3))
	return cell{fmt.Sprintf("%.*f", decimals, median), fmt.Sprintf("± %.*f", decimals, spread)}
}

func (c *contest) timeRows() []row {
	timeRow := func(q quantity, depth int) row {
		return c.row(q.label, depth, func(e *entry) cell { return timeCell(*q.in(&e.times), *q.in(&e.Spread)) })
	}
	rows := []row{timeRow(totalTime, 0), timeRow(cpuTime, 1), timeRow(gpuTime, 1)}
	for _, q := range stageTimes {
		rows = append(rows, timeRow(q, 2))
	}
	return append(rows, c.row("ratio of totals", 0, func(e *entry) cell {
		value := fmt.Sprintf("%.2f×", e.Ratio)
		switch {
		case e == c.entries[0]:
			return cell{value, "baseline"}
		case e.Interval == nil:
			return cell{value, "one run"}
		case e.WithinNoise:
			return cell{value, "within noise"}
		}
		return cell{value, fmt.Sprintf("%.2f to %.2f", e.Interval[0], e.Interval[1])}
	}))
}

func (c *contest) passRows() (rows []row) {
	for _, name := range c.passes {
		rows = append(rows, c.row(name, 0, func(e *entry) cell { return timeCell(e.Passes[name], e.Spread.Passes[name]) }))
	}
	return rows
}

func (c *contest) listRows() []row {
	listRow := func(label string, fill func(*entry) cell) row {
		return c.row(label, 0, func(e *entry) cell {
			if e.Lists == 0 || e.Lights == 0 {
				return cell{}
			}
			return fill(e)
		})
	}
	share := func(count int, e *entry) cell { return cell{fmt.Sprint(count), fmt.Sprint("of ", e.Lists)} }
	return []row{
		listRow("occupied lists", func(e *entry) cell { return share(e.Occupied, e) }),
		listRow("lights in each", func(e *entry) cell {
			return cell{fmt.Sprintf("%.1f", float64(e.Entries)/float64(max(e.Occupied, 1))), fmt.Sprint("up to ", e.Longest)}
		}),
		listRow("overflowed tiles", func(e *entry) cell {
			if e.ModeInUse != lighting.Tiled.String() {
				return cell{}
			}
			return share(e.Overflowed, e)
		}),
		listRow("memory", func(e *entry) cell { return cell{fmt.Sprint((e.Bytes + 1023) / 1024), "KiB"} }),
	}
}

func (c *contest) pictureRows() []row {
	return []row{
		c.row("differing pixels", 0, func(e *entry) cell {
			switch {
			case e == c.entries[0]:
				return cell{}
			case e.Differing == nil:
				return cell{"n/a", "another size"}
			}
			return cell{fmt.Sprint(*e.Differing), "from " + e.Reference}
		}),
		c.row("PSNR", 0, func(e *entry) cell {
			if e.PSNR == nil {
				return cell{}
			}
			return cell{fmt.Sprintf("%.1f", *e.PSNR), "dB"}
		}),
	}
}

func (r *result) writeText(out io.Writer) error {
	var aligned strings.Builder
	text := tabwriter.NewWriter(&aligned, 0, 0, 3, ' ', 0)
	fmt.Fprintf(text, "%s (%s)\n", r.Device, r.Driver)
	for _, c := range r.Contests {
		t := r.table(c)
		fmt.Fprintf(text, "\n%s, %s\n\n\t%s\n", t.Title, t.Method, strings.Join(t.Columns, "\t"))
		for _, s := range t.Sections {
			fmt.Fprintln(text, s.Title+strings.Repeat("\t", len(t.Columns)))
			for _, row := range s.Rows {
				fmt.Fprint(text, strings.Repeat("  ", row.Depth+1), row.Label)
				for _, cell := range row.Cells {
					fmt.Fprint(text, "\t", cmp.Or(strings.TrimSpace(cell.Value+" "+cell.Remark), "-"))
				}
				fmt.Fprintln(text)
			}
		}
		fmt.Fprintf(text, "\n%s\n", strings.TrimSpace(t.Verdict+"\n"+t.Pictures))
	}
	_ = text.Flush() // a Builder takes everything
	var trimmed bytes.Buffer
	for line := range strings.Lines(aligned.String()) {
		fmt.Fprintln(&trimmed, strings.TrimRight(line, " \n"))
	}
	_, err := trimmed.WriteTo(out)
	return err
}
