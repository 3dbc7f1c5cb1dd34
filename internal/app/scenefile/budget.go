package scenefile

import (
	"bytes"
	"fmt"
	"sync"
)

// Limits on the text. The time to check a table grows with the square of its keys.
const (
	maxDepth     = 16
	maxKeys      = 256
	maxMaterials = 4096
	// maxDots is far beyond any key, number or sentence.
	maxDots = 10000
)

var errTooDeep = fmt.Errorf("tables and lists are nested more than %d deep", maxDepth)

// A resource is something that a few lines of text can ask for any amount of.
type resource int

const (
	fileCount resource = iota
	textBytes
	commaCount
	lightCount
	objectCount
	facetCount
	resourceCount
)

var resources = [resourceCount]struct {
	noun string
	// own is the limit for an input, and included for all the scene files within inputs together.
	own, included int
}{
	fileCount:   {"scene files", 1, 4096},
	textBytes:   {"bytes of text", 16 << 20, 4 << 20},
	commaCount:  {"commas between values", 1 << 21, 1 << 19},
	lightCount:  {"lights", maxLights, 1 << 19},
	objectCount: {"objects and cameras", 1 << 22, 1 << 19},
	facetCount:  {"facets in distinct shapes", 1 << 23, 1 << 20},
}

// A Budget counts what scene files make, before the memory is taken. Files within files
// share one, since they could otherwise multiply without end. The zero value is ready for them.
type Budget struct {
	isOwn bool
	mutex sync.Mutex
	spent [resourceCount]int
}

func (b *Budget) spend(kind resource, amount int) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	limit, scope := resources[kind].included, "all scene files within others"
	if b.isOwn {
		limit, scope = resources[kind].own, "a scene"
	}
	if total := b.spent[kind] + amount; total > limit {
		return fmt.Errorf("this makes %d %s; the limit for %s is %d", total, resources[kind].noun, scope, limit)
	}
	b.spent[kind] += amount
	return nil
}

// spend blames n if the budget does not have the amount.
func (n *node) spend(kind resource, amount int) error {
	if err := n.doc.budget.spend(kind, amount); err != nil {
		return n.errorf("%w", err)
	}
	return nil
}

// checkText refuses what would take the TOML parser, which holds all of a statement
// before it gives any, a hundred times its size in memory.
func (d *document) checkText() error {
	if err := d.budget.spend(commaCount, bytes.Count(d.text, []byte{','})); err != nil {
		return fmt.Errorf("%s: %w", d.path, err)
	}
	dots := 0
	for offset, c := range d.text {
		switch c {
		case ',', '\n':
			dots = 0
		case '.':
			dots++
		}
		if dots > maxDots {
			return fmt.Errorf("%s:%d: syntax: %w", d.path, d.lineAt(offset), errTooDeep)
		}
	}
	return nil
}
