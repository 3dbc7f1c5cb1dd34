package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"driftview/internal/picturediff"
)

// judge draws the conclusions from the entries' frames and pictures.
func (c *contest) judge() {
	for i, e := range c.entries {
		e.summarize()
		e.ratio = e.series(totalTime).over(c.entries[0].series(totalTime))
		e.checkPicture(c.entries[:i+1])
	}
	c.Fastest, c.Verdict = verdict(c.entries)
}

func (e *entry) summarize() {
	for _, q := range quantities {
		s := e.series(q)
		*q.in(&e.times), *q.in(&e.Spread) = s.median(), s.spread()
	}
	e.Passes, e.Spread.Passes = map[string]float64{}, map[string]float64{}
	for name := range e.PassFrames[0].Passes {
		s := seriesOf(e.PassFrames, func(t *times) float64 { return t.Passes[name] })
		e.Passes[name], e.Spread.Passes[name] = s.median(), s.spread()
	}
}

// checkPicture holds the picture against the first that it must equal, or else
// against the baseline's. The candidates run from the baseline to the entry itself.
func (e *entry) checkPicture(candidates []*entry) {
	reference := candidates[slices.IndexFunc(candidates, func(other *entry) bool { return e.variant.looksLike(other.variant) })]
	e.PromisedEqual = reference != e && !slices.Contains(listViews, e.options.Config.Show)
	if reference == e {
		reference = candidates[0]
	}
	if e.Reference = reference.Name; e.picture.Rect.Size() != reference.picture.Rect.Size() {
		return
	}
	difference := picturediff.Between(e.picture, reference.picture)
	if e.Differing = &difference.Pixels; !math.IsInf(difference.PSNR, 1) {
		e.PSNR = &difference.PSNR
	}
}

func (e *entry) samePicture() bool { return e.Differing != nil && *e.Differing == 0 }

func (e *entry) breaksPromise() bool { return e.PromisedEqual && !e.samePicture() }

func (r *result) brokenPromise() error {
	if i := slices.IndexFunc(r.Entries, (*entry).breaksPromise); i >= 0 {
		e := r.Entries[i]
		return fmt.Errorf("with %s, the pictures of %s and %s differ, though they are promised equal", counted(e.Lights, "light"), e.Name, e.Reference)
	}
	return nil
}

// rank names the entries that none beats beyond the noise, the best first, and says how the others lose.
func rank(entries []*entry, q quantity) (fastest, slower []string) {
	baseline := entries[0].series(q)
	ranked := slices.SortedStableFunc(slices.Values(entries), func(a, b *entry) int {
		return cmp.Compare(a.series(q).over(baseline).Ratio, b.series(q).over(baseline).Ratio)
	})
	for place, e := range ranked {
		over := func(other *entry) ratio { return e.series(q).over(other.series(q)) }
		better := slices.IndexFunc(ranked[:place], func(other *entry) bool { return over(other).slower() })
		if better < 0 {
			fastest = append(fastest, e.Name)
			continue
		}
		loss := fmt.Sprintf("%s takes %.2f× as long", e.Name, over(ranked[better]).Ratio)
		if better > 0 {
			loss += " as " + ranked[better].Name
		}
		slower = append(slower, loss)
	}
	return fastest, slower
}

func verdict(entries []*entry) (fastest []string, text string) {
	fastest, slower := rank(entries, totalTime)
	switch {
	case len(entries) == 1:
		return fastest, "There is only one variant."
	case entries[0].Interval == nil:
		return fastest, "No winner: one run cannot tell a difference from noise."
	case len(slower) == 0:
		text = fmt.Sprintf("No winner: %s are within noise.", listed(fastest))
	case len(fastest) == 1:
		text = fmt.Sprintf("%s is fastest: %s.", fastest[0], listed(slower))
	default:
		text = fmt.Sprintf("%s are fastest, within noise of each other: %s.", listed(fastest), listed(slower))
	}
	if onGPU, _ := rank(entries, gpuTime); len(onGPU) == 1 && !slices.Contains(fastest, onGPU[0]) {
		text += fmt.Sprintf(" %s takes the least GPU time, but loses more on the CPU.", onGPU[0])
	}
	return fastest, text
}

// pictureVerdict sums up the pictures in a sentence.
func (c *contest) pictureVerdict() string {
	var broken []string
	for _, e := range c.entries {
		if e.breaksPromise() {
			broken = append(broken, e.Name)
		}
	}
	switch {
	case broken != nil:
		return fmt.Sprintf("FAILED: the picture must not change, and does with %s.", listed(broken))
	case slices.ContainsFunc(c.entries, func(e *entry) bool { return !e.samePicture() }):
		return "The pictures differ, as these settings allow."
	case len(c.entries) > 1:
		return "The pictures are the same bytes."
	}
	return ""
}

func listed(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
