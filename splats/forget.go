package splats

// Forget undoes those of [Set.Grow]'s choices that round a picture differently: the
// other rasteriser, and larger bins, whose lists are cut into batches elsewhere. It
// reports whether there were any, in which case the caller builds the graph anew.
func (s *Set) Forget() bool {
	t := &s.tiles
	if !s.quads.overdrawn && !t.tooLong && t.coarsening == 0 && t.capacity <= t.budget {
		return false
	}
	s.quads.overdrawn, t.tooLong, t.coarsening, t.capacity = false, false, 0, min(t.capacity, t.budget)
	return true
}
