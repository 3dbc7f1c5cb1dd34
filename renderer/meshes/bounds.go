package meshes

import (
	"math"

	"driftview/scenes"
)

// Bounds encloses every instance.
func (s *Set) Bounds() scenes.Bounds { return s.bounds }

// Receivers encloses all but the backdrops.
func (s *Set) Receivers() scenes.Bounds { return s.receivers }

// Casters is Receivers without the ground, which has nothing below it to shade
// and is often far larger than all that stands on it. It may be empty.
func (s *Set) Casters() scenes.Bounds { return s.casters }

func (s *Set) measure() {
	for _, runs := range s.layers {
		for i := range runs {
			runs[i].measure()
		}
	}
	instances := s.instances
	s.bounds, s.receivers, s.casters = scenes.EmptyBounds(), scenes.EmptyBounds(), scenes.EmptyBounds()
	lowestTop := float32(math.Inf(1))
	for i := range instances {
		if in := &instances[i]; !in.backdrop {
			s.receivers, lowestTop = s.receivers.Union(in.bounds), min(lowestTop, in.bounds.Max.Y())
		}
	}
	for i := range instances {
		in := &instances[i]
		if s.bounds = s.bounds.Union(in.bounds); !in.backdrop && (!in.isSlab() || in.bounds.Max.Y() > lowestTop) {
			s.casters = s.casters.Union(in.bounds)
		}
	}
}

// isSlab tells a level sheet or thin box, which cannot shade itself.
func (in *instance) isSlab() bool {
	const boxIndices = 36
	size := in.bounds.Size()
	width := min(size.X(), size.Z())
	return size.Y() <= 1e-6*width || len(in.Mesh.Indices) == boxIndices && size.Y() < 0.05*width
}
