package meshes

// Moving reports whether time changes anything.
func (s *Set) Moving() bool { return s.animator != nil }

// Version changes whenever a mesh may have moved.
func (s *Set) Version() int { return s.version }

// Pose moves and deforms the meshes to a time. Vertices are skinned on the CPU,
// so that bounds are exact and every pass draws them as it draws rigid ones.
func (s *Set) Pose(seconds float64) error {
	if s.animator == nil {
		return nil
	}
	s.version++
	pose, g := s.animator.At(seconds), &s.geometry
	for _, shape := range pose.Meshes {
		g.setShape(g.meshes[shape.Source], shape.Posed)
	}
	flipped := false
	for _, moved := range pose.Instances {
		in := &s.instances[moved.Index]
		in.Transform = moved.Transform
		g.setTransform(in.index, in.Transform)
		if mirrored := isMirrored(in.Instance); mirrored != in.mirrored {
			in.mirrored, flipped = mirrored, true
		}
	}
	for i := range s.instances {
		switch in := &s.instances[i]; {
		case in.Mesh.Deformation != nil:
			in.bounds = g.boxes[in.mesh.firstChunk].Transformed(in.Transform)
		case in.Mount != nil:
			in.bounds = in.Bounds()
		}
	}
	if flipped {
		s.findRuns()
	}
	s.measure()

	for stream, data := range g.streamData() {
		if err := s.scope.Device().Write(g.vertices[stream], data); err != nil {
			return err
		}
	}
	if s.plan == nil || !flipped && len(pose.Meshes) == 0 {
		return nil
	}
	s.plan.list(s)
	return s.plan.upload(s.scope.Device())
}
