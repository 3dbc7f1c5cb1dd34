package lighting

import (
	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// smallestGroup is the narrowest subgroup: a word is taken in pieces no smaller.
const smallestGroup = 4

type placed struct {
	position mgl32.Vec3
	index    int
}

// inSpatialOrder returns the point and spot lights as the leaves of a k-d tree, in
// which every word of 32 is one compact cell, and then the directional lights.
func inSpatialOrder(lights []scenes.Light) []scenes.Light {
	var locals, directionals []placed
	for i := range lights {
		if lights[i].Kind == scenes.DirectionalLight {
			directionals = append(directionals, placed{index: i})
		} else {
			locals = append(locals, placed{lights[i].Position, i})
		}
	}
	split(locals)
	sorted := make([]scenes.Light, len(lights))
	for id, light := range append(locals, directionals...) {
		sorted[id] = lights[light.index]
	}
	return sorted
}

// split halves the lights across their longest side, at the edge of a word if there are several.
func split(lights []placed) {
	if len(lights) <= smallestGroup {
		return
	}
	bounds := scenes.EmptyBounds()
	for i := range lights {
		bounds = bounds.Include(lights[i].position)
	}
	size, longest := bounds.Size(), 0
	for axis := range size {
		if size[axis] > size[longest] {
			longest = axis
		}
	}
	unit := 32
	if len(lights) <= unit {
		unit = smallestGroup
	}
	half := (len(lights) + unit) / (2 * unit) * unit
	selectLowest(lights, half, longest)
	split(lights[:half])
	split(lights[half:])
}

// selectLowest moves the count lights that are lowest on an axis to the front: Hoare's selection.
func selectLowest(lights []placed, count, axis int) {
	for low, high := 0, len(lights)-1; low < high; {
		pivot, i, j := lights[(low+high)/2].position[axis], low, high
		for i <= j {
			for lights[i].position[axis] < pivot {
				i++
			}
			for lights[j].position[axis] > pivot {
				j--
			}
			if i <= j {
				lights[i], lights[j] = lights[j], lights[i]
				i, j = i+1, j-1
			}
		}
		if count <= j {
			high = j
		} else {
			low = i
		}
		if j < count && count < i {
			return
		}
	}
}
