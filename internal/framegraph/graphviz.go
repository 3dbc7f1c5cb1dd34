package framegraph

import (
	"fmt"
	"slices"
	"strings"
)

// Graphviz draws the plan in the DOT language. Passes are boxes, dashed if they
// were dropped; resources are ellipses, bold if they are imported.
func (plan *Plan) Graphviz() string {
	var dot strings.Builder
	dot.WriteString("digraph frame {\n  node [fontname=\"sans-serif\"];\n")

	mentioned := make([]bool, len(plan.graph.resources))
	for i, p := range plan.graph.passes {
		style := "dashed"
		if slices.ContainsFunc(plan.steps, func(s step) bool { return s.pass == p }) {
			style = "filled"
		}
		fmt.Fprintf(&dot, "  pass%d [label=%q, shape=box, style=%s];\n", i, p.name, style)
		for _, u := range p.uses {
			mentioned[u.id] = true
			if u.access.Writes() {
				fmt.Fprintf(&dot, "  pass%d -> resource%d;\n", i, u.id)
			} else {
				fmt.Fprintf(&dot, "  resource%d -> pass%d;\n", u.id, i)
			}
		}
	}
	for id, r := range plan.graph.resources {
		style := "solid"
		if r.imported {
			style = "bold"
		}
		if mentioned[id] {
			fmt.Fprintf(&dot, "  resource%d [label=%q, style=%s];\n", id, r.name, style)
		}
	}
	dot.WriteString("}\n")
	return dot.String()
}
