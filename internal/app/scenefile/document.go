package scenefile

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// document is a scene file's text and the first faults found in it.
type document struct {
	path              string
	text              []byte
	fault, unknownKey error
	budget            *Budget
	// lineEnds is made when a line is first asked for.
	lineEnds []int
}

func (d *document) lineAt(offset int) int {
	if d.lineEnds == nil {
		end := 0
		for line := range bytes.Lines(d.text) {
			if end += len(line); line[len(line)-1] == '\n' {
				d.lineEnds = append(d.lineEnds, end-1)
			}
		}
	}
	before, _ := slices.BinarySearch(d.lineEnds, offset)
	return 1 + before
}

// node is a TOML value and its place. However they were spelt, tables have kind
// Table and arrays have kind Array.
type node struct {
	doc      *document
	parent   *node
	kind     unstable.Kind
	depth    int
	offset   int
	name     string // the key within a table
	text     string // a scalar's content
	children []*node
}

// parse returns the root table.
func (d *document) parse() (*node, error) {
	if err := d.checkText(); err != nil {
		return nil, err
	}
	root := d.buildTree()
	if d.fault != nil {
		return nil, d.fault
	}
	// The parser gives positions, but only the decoder enforces all of TOML's rules.
	if err := toml.Unmarshal(d.text, new(map[string]any)); err != nil {
		return nil, d.explain(err)
	}
	return root, nil
}

// buildTree takes any text, but its result means something only for valid TOML. It stops at a fault.
func (d *document) buildTree() *node {
	root := &node{doc: d, kind: unstable.Table}
	current := root
	var parser unstable.Parser
	for parser.Reset(d.text); d.fault == nil && parser.NextExpression(); {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.KeyValue:
			current.descend(expression).fill(expression.Value())
		case unstable.Table:
			current = root.descend(expression)
		case unstable.ArrayTable:
			array := root.descend(expression)
			array.kind = unstable.Array
			current = array.add("", expression.Child().Raw)
		}
	}
	return root
}

// descend follows the dotted key of an expression, making tables on the way.
func (n *node) descend(expression *unstable.Node) *node {
	for parts := expression.Key(); n.doc.fault == nil && parts.Next(); {
		if n.kind == unstable.Array && len(n.children) > 0 {
			n = n.children[len(n.children)-1]
		}
		name := string(parts.Node().Data)
		if child := n.child(name); child != nil {
			n = child
		} else {
			n = n.add(name, parts.Node().Raw)
		}
	}
	return n
}

func (n *node) child(name string) *node {
	if i := slices.IndexFunc(n.children, func(child *node) bool { return child.name == name }); i >= 0 {
		return n.children[i]
	}
	return nil
}

// add appends an empty table. The parser gives an array no position, so one
// within another takes its parent's.
func (n *node) add(name string, at unstable.Range) *node {
	child := &node{doc: n.doc, parent: n, kind: unstable.Table, depth: n.depth + 1, offset: max(int(at.Offset), n.offset), name: name}
	n.children = append(n.children, child)
	most := maxKeys
	if n.depth == 1 && n.name == "material" {
		most = maxMaterials
	}
	if child.depth > maxDepth {
		child.failf("%w", errTooDeep)
	} else if n.kind == unstable.Table && len(n.children) > most {
		child.failf("this table may have at most %d keys", most)
	}
	return child
}

func (n *node) fill(value *unstable.Node) {
	if value.Kind != unstable.InlineTable {
		n.kind, n.text = value.Kind, string(value.Data)
	}
	for children := value.Children(); n.doc.fault == nil && children.Next(); {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			n.fillInline(child)
		} else {
			n.add("", child.Raw).fill(child)
		}
	}
}

// fillInline catches a repeated key of an inline table, which the decoder would
// blame on the first line of the outermost value.
func (n *node) fillInline(pair *unstable.Node) {
	entry := n.descend(pair)
	if at := int(pair.Raw.Offset); entry.offset < at || entry.parent.kind != unstable.Table {
		entry.offset = at
		entry.failf("the key is already defined")
	}
	entry.fill(pair.Value())
}

// key is the full dotted key. The items of an array share the array's.
func (n *node) key() string {
	switch {
	case n.parent == nil:
		return ""
	case n.parent.kind == unstable.Array:
		return n.parent.key()
	}
	return joinKey(n.parent.key(), spellKey(n.name))
}

func joinKey(table, key string) string {
	if table == "" || key == "" {
		return table + key
	}
	return table + "." + key
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

func spellKey(name string) string {
	if bareKey.MatchString(name) {
		return name
	}
	return strconv.Quote(name)
}

func (n *node) where() string { return fmt.Sprintf("%s:%d", n.doc.path, n.doc.lineAt(n.offset)) }

func (n *node) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %.200s: %w", n.where(), n.key(), fmt.Errorf(format, args...))
}

// failf records a fault, unless there is one that this may only follow from.
func (n *node) failf(format string, args ...any) {
	if n.doc.fault == nil {
		n.doc.fault = n.errorf(format, args...)
	}
}
