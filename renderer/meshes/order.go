package meshes

import "driftview/scenes"

const (
	// manyChanges is how often the mesh or the material may change along the scene's
	// instances before that order is worth giving up.
	manyChanges = 256
	// maxRun is short enough for a run's bounds to cull well.
	maxRun = 64
)

// inDrawingOrder keeps the scene's order, unless it changes mesh or material very
// often, and four times as often as it must. Like instances then join the first of their kind.
func inDrawingOrder(instances []scenes.Instance) []scenes.Instance {
	type kind struct {
		mesh     *scenes.Mesh
		material *scenes.Material
		mirrored bool
	}
	groupOf := map[kind]int{}
	var groups [][]int
	changes, last := 0, -1
	for i, instance := range instances {
		k := kind{instance.Mesh, instance.Material, isMirrored(instance)}
		group, known := groupOf[k]
		if !known {
			group, groupOf[k], groups = len(groups), len(groups), append(groups, nil)
		}
		if groups[group] = append(groups[group], i); group != last {
			changes, last = changes+1, group
		}
	}
	if changes <= max(manyChanges, 4*len(groups)) {
		return instances
	}
	ordered := make([]scenes.Instance, 0, len(instances))
	for _, group := range groups {
		for _, i := range group {
			ordered = append(ordered, instances[i])
		}
	}
	return ordered
}

// run is consecutive instances that differ only in their place.
type run struct {
	instances []instance
	bounds    scenes.Bounds
}

func (r *run) first() *instance { return &r.instances[0] }

func (r *run) measure() {
	r.bounds = scenes.EmptyBounds()
	for i := range r.instances {
		r.bounds = r.bounds.Union(r.instances[i].bounds)
	}
}

func (s *Set) findRuns() {
	for layer := range s.layers {
		s.layers[layer] = s.layers[layer][:0]
	}
	for rest := s.instances; len(rest) > 0; {
		first, count := &rest[0], 1
		for count < min(len(rest), maxRun) && first.mesh == rest[count].mesh && first.drawsLike(&rest[count]) {
			count++
		}
		for layer := range s.layers {
			if first.material.isIn(Layer(layer)) {
				s.layers[layer] = append(s.layers[layer], run{instances: rest[:count]})
			}
		}
		rest = rest[count:]
	}
}

// drawsLike tells that no state changes between the two.
func (in *instance) drawsLike(other *instance) bool {
	return in.material == other.material && in.features == other.features && in.mirrored == other.mirrored && in.backdrop == other.backdrop
}
