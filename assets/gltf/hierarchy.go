package gltf

import (
	"bytes"
	"fmt"
	"slices"

	"driftview/assets/internal/text"
)

const (
	maxNodes = 1 << 22
	maxDepth = 10_000
)

var errTooDeep = fmt.Errorf("nodes are nested more than %d deep", maxDepth)

// A hierarchy holds the nodes against their limits before the JSON is decoded,
// which would take a second for each million of them.
type hierarchy struct {
	// parents counts from 1, and has 0 for none.
	parents []int32
	checked bool // a file may repeat the key
}

func (h *hierarchy) preview(list text.List) error {
	switch {
	case list.Top != "Nodes":
	case list.Item >= maxNodes:
		return fmt.Errorf("the file has more than %d nodes", maxNodes)
	case list.Field == "Children":
		h.adopt(list.Item, list.Text[1:len(list.Text)-1])
	case list.Field == "Nodes" && list.Item >= maxDepth && !h.checked:
		h.checked = true
		return h.checkDepth()
	}
	return nil
}

func (h *hierarchy) adopt(parent int, children []byte) {
	for word := range bytes.SplitSeq(children, []byte(",")) {
		var child ref
		if child.UnmarshalJSON(bytes.TrimSpace(word)) != nil || !child.set || child.index >= maxNodes {
			return // decoding or the walk reports it
		}
		if lacking := max(int(child.index), parent) + 1 - len(h.parents); lacking > 0 {
			h.parents = append(h.parents, make([]int32, lacking)...)
		}
		h.parents[child.index] = int32(parent + 1)
	}
}

// checkDepth climbs from each node to one that it has seen. Cycles are left to the walk.
func (h *hierarchy) checkDepth() error {
	parents := h.parents
	depths := make([]int16, len(parents))
	var path []int32
	for node := range int32(len(parents)) {
		for path = path[:0]; node >= 0 && depths[node] == 0 && len(path) <= maxDepth; node = parents[node] - 1 {
			path, depths[node] = append(path, node), 1
		}
		var depth int16
		if node >= 0 {
			depth = depths[node]
		}
		for _, descendant := range slices.Backward(path) {
			if depth++; depth > maxDepth {
				return errTooDeep
			}
			depths[descendant] = depth
		}
	}
	return nil
}
