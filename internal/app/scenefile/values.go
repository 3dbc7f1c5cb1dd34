package scenefile

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Magnitudes stay between these, so that their squares fit a float32.
const (
	tiny = 1e-12
	huge = 1e12
)

// reach bounds products of such numbers, for the same reason.
const reach = 1e18

var errOutOfReach = fmt.Errorf("once scaled, it reaches beyond the limit of %g", reach)

func isOutOfReach(values []float32) bool {
	return slices.ContainsFunc(values, func(value float32) bool { return !(mgl32.Abs(value) <= reach) })
}

// interval is the numbers that a key may have, and their description.
type interval struct {
	least, most float64
	words       string
}

var (
	anyNumber   = interval{-huge, huge, "a number"}
	positive    = interval{tiny, huge, "a number above 0"}
	notNegative = interval{0, huge, "a number that is 0 or more"}
	fraction    = interval{0, 1, "a number from 0 to 1"}
)

// want records that n is not what its key takes.
func (n *node) want(expected string) {
	found := n.text
	switch n.kind {
	case unstable.String:
		found = fmt.Sprintf("%.80q", n.text)
	case unstable.Array:
		found = fmt.Sprintf("a list of %d", len(n.children))
	case unstable.Table:
		found = "a table"
	}
	n.failf("expected %s, found %.400s", expected, found)
}

func (n *node) isNumber() bool { return n.kind == unstable.Integer || n.kind == unstable.Float }

// float is NaN for whatever is not a finite number.
func (n *node) float() float64 {
	switch n.kind {
	case unstable.Integer:
		return float64(n.integer())
	case unstable.Float:
		if value, err := strconv.ParseFloat(n.text, 64); err == nil && !math.IsInf(value, 0) {
			return value
		}
	}
	return math.NaN()
}

func (n *node) integer() int64 {
	value, _ := strconv.ParseInt(n.text, 0, 64) // every valid TOML integer is one of Go's
	return value
}

func (n *node) number(within interval) float32 {
	switch value := n.float(); {
	case math.Abs(value) > huge:
		n.failf("%.80s is too large; the limit is %g", n.text, huge)
	case value >= within.least && value <= within.most:
		return float32(value)
	default:
		n.want(within.words)
	}
	return 1
}

func (n *node) whole(within interval) int {
	value := n.number(within)
	if n.float() != math.Trunc(n.float()) {
		n.want(within.words)
	}
	return int(value)
}

func (n *node) isList(length int) bool { return n.kind == unstable.Array && len(n.children) == length }

// triple reads three numbers. The form says what the key takes, for the error.
func (n *node) triple(form string, within interval) mgl32.Vec3 {
	if !n.isList(3) {
		n.want(form)
		return mgl32.Vec3{1, 1, 1}
	}
	return mgl32.Vec3{n.children[0].number(within), n.children[1].number(within), n.children[2].number(within)}
}

// factors reads three numbers, or one that stands for all three.
func (n *node) factors(within interval) mgl32.Vec3 {
	if n.isNumber() {
		factor := n.number(within)
		return mgl32.Vec3{factor, factor, factor}
	}
	return n.triple("a number or [x, y, z]", within)
}

// path reads a file name, which is relative to the scene file's folder.
func (t *table) path(key string) string {
	path := t.text(key)
	switch {
	case path == "":
		t.failf(key, "the path is empty")
	case strings.ContainsFunc(path, unicode.IsControl):
		t.failf(key, "a backslash in double quotes starts an escape; %s", backslashHint)
	}
	path = filepath.Clean(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(t.node.doc.path), path)
}
