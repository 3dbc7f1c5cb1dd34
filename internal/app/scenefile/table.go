package scenefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/pelletier/go-toml/v2/unstable"
)

// table hands out a TOML table's values and remembers which keys were asked for.
// Whoever reads one asks for every key that it may have, even after a fault.
type table struct {
	node  *node
	known []string
}

func (n *node) table() *table {
	if n.kind != unstable.Table {
		n.want(fmt.Sprintf("a table, written [%s]", n.key()))
		return n.doc.emptyTable()
	}
	return &table{node: n, known: make([]string, 0, 24)}
}

func (d *document) emptyTable() *table { return &table{node: &node{doc: d}} }

// readTable reads all of a table.
func readTable[T any](n *node, read func(*table) T) T {
	t := n.table()
	defer t.rejectUnknownKeys()
	return read(t)
}

// readEach reads an array of tables.
func readEach[T any](parent *table, key string, read func(*table) T) []T {
	array := parent.get(key)
	if array == nil {
		return nil
	}
	if array.kind != unstable.Array {
		array.want(fmt.Sprintf("a list of tables, each written [[%s]]", key))
		return nil
	}
	results := make([]T, len(array.children))
	for i, item := range array.children {
		if item.kind != unstable.Table {
			item.want("a table")
		}
		results[i] = readTable(item, read)
	}
	return results
}

// get returns nil for a key that is absent.
func (t *table) get(key string) *node {
	if !slices.Contains(t.known, key) {
		t.known = append(t.known, key)
	}
	return t.node.child(key)
}

func (t *table) has(key string) bool { return t.get(key) != nil }

// failf records a fault on the key's line, or on the table's if the key is absent.
func (t *table) failf(key, format string, args ...any) {
	at := t.get(key)
	if at == nil {
		at = &node{doc: t.node.doc, parent: t.node, offset: t.node.offset, name: key}
	}
	at.failf(format, args...)
}

func (t *table) require(key, example string) {
	if !t.has(key) {
		t.failf(key, "missing; add a line such as %s = %s", key, example)
	}
}

// forbid refuses keys that would have no effect.
func (t *table) forbid(reason string, keys ...string) {
	for _, key := range keys {
		if t.has(key) {
			t.failf(key, "%s", reason)
		}
	}
}

func (t *table) rejectUnknownKeys() {
	for _, child := range t.node.children {
		if child.doc.unknownKey == nil && !slices.Contains(t.known, child.name) {
			child.doc.unknownKey = child.errorf("unknown key; %s", suggest(child.name, t.known))
		}
	}
}

func (t *table) number(key string, fallback float32, within interval) float32 {
	if n := t.get(key); n != nil {
		return n.number(within)
	}
	return fallback
}

func (t *table) vector(key string) mgl32.Vec3 {
	if n := t.get(key); n != nil {
		return n.triple("[x, y, z]", anyNumber)
	}
	return mgl32.Vec3{}
}

func (t *table) text(key string) string {
	n := t.get(key)
	if n == nil {
		return ""
	}
	if n.kind != unstable.String {
		n.want("text in quotes")
	}
	return n.text
}

func (t *table) flag(key string) bool {
	n := t.get(key)
	if n != nil && n.kind != unstable.Bool {
		n.want("true or false")
	}
	return n != nil && n.text == "true"
}

// choice reads a key that is required and is one of the names.
func (t *table) choice(key string, names ...string) string {
	name := t.text(key)
	switch {
	case !t.has(key):
		t.failf(key, "missing; choose from %s", strings.Join(names, ", "))
	case !slices.Contains(names, name):
		t.failf(key, "unknown %s %.80q; %s", key, name, suggest(name, names))
	}
	return name
}
