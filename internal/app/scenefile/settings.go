package scenefile

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Setting is the value that a scene file gives to a command-line flag.
type Setting struct {
	// Key is the flag's name with underscores, and Value is spelt as for the flag.
	Key, Value string
	// Where is "FILE:LINE".
	Where string
}

func readSettings(root *table) (settings []Setting) {
	if section := root.get("environment"); section != nil {
		settings = readTable(section, readEnvironment)
	}
	section := root.get("renderer")
	if section == nil {
		return settings
	}
	environment, renderer := settings, section.table()
	for _, entry := range renderer.node.children {
		if !bareKey.MatchString(entry.name) {
			entry.failf("a setting's key has only letters, digits and underscores")
		}
		if slices.ContainsFunc(environment, func(s Setting) bool { return s.Key == entry.name }) {
			entry.failf("[environment] already sets this")
		}
		value := entry.flagValue()
		if entry.name == "camera" || entry.name == "env" && IsEnvironmentFile(value) {
			value = renderer.path(entry.name)
		}
		settings = append(settings, Setting{entry.name, value, entry.where()})
	}
	return settings
}

// The environments that are not files.
const (
	Studio        = "studio"
	NoEnvironment = "none"
)

// IsEnvironmentFile tells a value of --env that is a path.
func IsEnvironmentFile(source string) bool {
	return source != "" && source != Studio && source != NoEnvironment
}

func readEnvironment(t *table) (settings []Setting) {
	if n := t.get("source"); n != nil {
		source := t.text("source")
		if source != Studio && source != NoEnvironment {
			source = t.path("source")
			if _, err := os.Stat(source); err != nil {
				n.failf(`expected "studio", "none" or a file: %w`, err)
			}
		}
		settings = append(settings, Setting{"env", source, n.where()})
	}
	for _, key := range [...]struct {
		name   string
		within interval
	}{{"intensity", notNegative}, {"rotation", anyNumber}} {
		if n := t.get(key.name); n != nil {
			n.number(key.within)
			settings = append(settings, Setting{"env_" + key.name, n.flagValue(), n.where()})
		}
	}
	return settings
}

// flagValue spells n as on the command line. A whole float has no point, and so
// suits a flag that counts.
func (n *node) flagValue() string {
	switch {
	case n.kind == unstable.String, n.kind == unstable.Bool:
		return n.text
	case n.kind == unstable.Integer:
		return strconv.FormatInt(n.integer(), 10)
	case !math.IsNaN(n.float()):
		return strconv.FormatFloat(n.float(), 'f', -1, 64)
	case n.kind == unstable.Array && n.parent.kind != unstable.Array:
		items := make([]string, len(n.children))
		for i, item := range n.children {
			items[i] = item.flagValue()
		}
		return strings.Join(items, ",")
	}
	n.want("text, a finite number, true, false or a list of those")
	return ""
}
