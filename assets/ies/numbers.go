package ies

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Magnitudes stay between these, so that their products fit a float32.
const (
	minCandela   = 1e-12
	maxMagnitude = 1e12
)

// endOfFile is Ctrl-Z, which DOS programs put after the text.
const endOfFile = "\x1a"

// numbers reads values that blanks or commas separate. It keeps the first error,
// and after one gives zeros and empty lists.
type numbers struct {
	text string
	at   int
	err  error
}

func isSeparator(r rune) bool { return r == ',' || isBlank(r) }

// word returns "" at the end.
func (n *numbers) word() string {
	rest := strings.TrimLeftFunc(n.text[n.at:], isSeparator)
	start := len(n.text) - len(rest)
	if rest == "" || strings.Contains(n.text[n.at:start], endOfFile) {
		return ""
	}
	if length := strings.IndexFunc(rest, isSeparator); length >= 0 {
		rest = rest[:length]
	}
	n.at = start + len(rest)
	return rest
}

func parseNumber(word string) (value float64, ok bool) {
	value, err := strconv.ParseFloat(word, 64)
	return value, err == nil && math.Abs(value) <= maxMagnitude
}

// failf blames the line of the last word.
func (n *numbers) failf(format string, args ...any) {
	if n.err == nil {
		read := n.text[:n.at]
		line := 1 + max(strings.Count(read, "\n"), strings.Count(read, "\r"))
		n.err = fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...))
	}
}

func (n *numbers) next(what string) float64 {
	if n.err != nil {
		return 0
	}
	word := n.word()
	value, ok := parseNumber(word)
	switch {
	case word == "":
		n.failf("expected %s, but the file ends", what)
	case !ok:
		n.failf("expected %s, found %.20q", what, word)
	default:
		return value
	}
	return 0
}

func (n *numbers) whole(what string, least, most int) int {
	value := n.next(what)
	if value != math.Trunc(value) || value < float64(least) || value > float64(most) {
		n.failf("%s is %g; expected a whole number from %d to %d", what, value, least, most)
		return least
	}
	return int(value)
}

// list grows as it reads, so a false count costs no memory.
func (n *numbers) list(what string, count int) (values []float64) {
	for len(values) < count {
		value := n.next(what)
		if n.err != nil {
			return nil
		}
		values = append(values, value)
	}
	return values
}

// surplus counts the numbers that remain before the end or any other text.
func (n *numbers) surplus() (count int) {
	for rest := *n; ; count++ {
		if _, ok := parseNumber(rest.word()); !ok {
			return count
		}
	}
}
