package framegraph

import (
	"fmt"
	"slices"

	"driftview/internal/gpu"
)

// Plan is a compiled graph.
type Plan struct {
	graph *Graph
	steps []step
	// slots holds what is really allocated or imported.
	slots []resource
	// slotOf gives each resource's slot, or -1 if no pass that runs uses it.
	slotOf []int
	// closing returns imported images to the layout in which they came.
	closing barrier
}

// step is a pass that runs, and the barrier before it.
type step struct {
	*pass
	barrier barrier
}

// Compile checks the graph and plans its frame.
func (g *Graph) Compile() (*Plan, error) {
	if g.err != nil {
		return nil, g.err
	}
	plan := &Plan{graph: g}
	plan.keepNeededPasses()
	plan.prependUniforms()
	if err := plan.checkReads(); err != nil {
		return nil, err
	}
	plan.assignSlots()
	plan.deriveBarriers()
	return plan, nil
}

// keepNeededPasses walks back from the writes to imported resources. A write may
// be partial, so it never makes an earlier write unneeded.
func (plan *Plan) keepNeededPasses() {
	g := plan.graph
	needed := make([]bool, len(g.resources))
	for _, p := range slices.Backward(g.passes) {
		if !slices.ContainsFunc(p.uses, func(u use) bool {
			return u.access.Writes() && (needed[u.id] || g.resources[u.id].imported)
		}) {
			continue
		}
		for _, u := range p.uses {
			needed[u.id] = true
		}
		plan.steps = append(plan.steps, step{pass: p})
	}
	slices.Reverse(plan.steps)
}

// prependUniforms uploads all uniforms in one first pass, so that one barrier serves them all.
func (plan *Plan) prependUniforms() {
	blocks := slices.DeleteFunc(slices.Clone(plan.graph.uniforms), func(block uniformBlock) bool {
		first, _ := plan.lifetime(block.buffer.id)
		return first < 0
	})
	if len(blocks) == 0 {
		return
	}
	upload := &pass{name: "uniforms", record: func(r Recorder) {
		for _, block := range blocks {
			r.Update(r.Buffer(block.buffer), block.data)
		}
	}}
	for _, block := range blocks {
		upload.uses = append(upload.uses, use{id: block.buffer.id, access: gpu.CopyWrite})
	}
	plan.steps = slices.Insert(plan.steps, 0, step{pass: upload})
}

// lifetime gives the first and last steps that use a resource, or -1.
func (plan *Plan) lifetime(id int) (first, last int) {
	first, last = -1, -1
	for i, s := range plan.steps {
		if slices.ContainsFunc(s.uses, func(u use) bool { return u.id == id }) {
			if last = i; first < 0 {
				first = i
			}
		}
	}
	return first, last
}

func (plan *Plan) checkReads() error {
	written := make([]bool, len(plan.graph.resources))
	for _, s := range plan.steps {
		for _, u := range s.uses {
			r := plan.graph.resources[u.id]
			written[u.id] = written[u.id] || r.imported || u.access.Writes()
			if !written[u.id] {
				return fmt.Errorf("pass %q reads %q before any pass writes it", s.name, r.name)
			}
		}
	}
	return nil
}

// assignSlots gives a transient resource the slot of a like one that is dead by then.
func (plan *Plan) assignSlots() {
	plan.slotOf = slices.Repeat([]int{-1}, len(plan.graph.resources))
	var busyUntil []int
	for at, s := range plan.steps {
		for _, u := range s.uses {
			if plan.slotOf[u.id] < 0 {
				r := plan.graph.resources[u.id]
				slot := 0
				for slot < len(plan.slots) && (busyUntil[slot] >= at || !canShare(plan.slots[slot], r)) {
					slot++
				}
				if slot == len(plan.slots) {
					plan.slots, busyUntil = append(plan.slots, r), append(busyUntil, 0)
				}
				plan.slots[slot].size = max(plan.slots[slot].size, r.size)
				plan.slotOf[u.id] = slot
				_, busyUntil[slot] = plan.lifetime(u.id)
			}
			desc := &plan.slots[plan.slotOf[u.id]].desc
			desc.Uses = desc.Uses.With(u.layout)
		}
	}
}

// minSharedSize keeps small buffers apart: sharing saves nothing and can add a barrier.
const minSharedSize = 1 << 20

func canShare(slot, r resource) bool {
	switch {
	case slot.imported || r.imported || slot.isImage != r.isImage:
		return false
	case r.isImage:
		slot.desc.Uses = r.desc.Uses
		return slot.desc == r.desc
	default:
		return min(slot.size, r.size) >= minSharedSize
	}
}
