package framegraph

import "driftview/internal/gpu"

// barrier is one memory barrier over all resources, and the layout changes that go with it.
type barrier struct {
	before, after gpu.Access
	transitions   []transition
}

type transition struct {
	slot          int
	from, to      gpu.Layout
	before, after gpu.Access
}

// history is what has happened to a slot so far in the frame.
type history struct {
	layout gpu.Layout
	// changed is the last access to write the slot or to wait for its layout.
	changed gpu.Access
	// visibleTo holds the accesses that a barrier has ordered after that change.
	visibleTo gpu.Access
	// readers holds the reads since that change.
	readers gpu.Access
}

// deriveBarriers relies on a frame starting with a barrier against everything before it.
func (plan *Plan) deriveBarriers() {
	histories := make([]history, len(plan.slots))
	for slot, r := range plan.slots {
		if r.isImage && r.imported {
			histories[slot].layout = gpu.Sampled
		}
	}
	for i := range plan.steps {
		s := &plan.steps[i]
		for _, u := range s.uses {
			slot := plan.slotOf[u.id]
			s.barrier.require(slot, histories[slot], u)
		}
		for slot := range histories {
			if h := &histories[slot]; h.changed&^s.barrier.before == 0 {
				h.visibleTo |= s.barrier.after
			}
		}
		for _, u := range s.uses {
			histories[plan.slotOf[u.id]].note(u)
		}
	}
	for slot, r := range plan.slots {
		if r.isImage && r.imported && histories[slot].layout != gpu.Sampled {
			plan.closing.require(slot, histories[slot], use{access: gpu.AnyAccess, layout: gpu.Sampled})
		}
	}
}

// require widens the barrier so that u may follow what has happened.
func (b *barrier) require(slot int, h history, u use) {
	before := h.changed
	if u.access.Writes() && h.readers != 0 || u.layout != h.layout {
		before |= h.readers
	} else if u.access&^h.visibleTo == 0 {
		return
	}
	switch {
	case u.layout != h.layout:
		if before == 0 {
			before = gpu.AnyAccess // to chain with the frame's first barrier
		}
		b.transitions = append(b.transitions, transition{slot, h.layout, u.layout, before, u.access})
	case before != 0:
		b.before, b.after = b.before|before, b.after|u.access
	}
}

func (h *history) note(u use) {
	switch {
	case u.access.Writes():
		*h = history{layout: u.layout, changed: u.access}
	case u.layout != h.layout:
		*h = history{layout: u.layout, changed: u.access, visibleTo: u.access, readers: u.access}
	default:
		h.readers |= u.access
	}
}
