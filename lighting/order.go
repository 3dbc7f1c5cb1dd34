package lighting

import (
	"driftview/internal/kdtree"
	"driftview/scenes"
)

// smallestGroup is the narrowest subgroup: a word is taken in pieces no smaller.
const smallestGroup = 4

// inSpatialOrder returns the point and spot lights as the leaves of a k-d tree, in
// which every word of 32 is one compact cell, and then the directional lights.
func inSpatialOrder(lights []scenes.Light) []scenes.Light {
	var locals, directionals []kdtree.Point
	for i := range lights {
		if lights[i].Kind == scenes.DirectionalLight {
			directionals = append(directionals, kdtree.Point{Index: i})
		} else {
			locals = append(locals, kdtree.Point{Position: lights[i].Position, Index: i})
		}
	}
	split(locals)
	sorted := make([]scenes.Light, len(lights))
	for id, light := range append(locals, directionals...) {
		sorted[id] = lights[light.Index]
	}
	return sorted
}

// split halves the lights across their longest side, at the edge of a word if there are several.
func split(lights []kdtree.Point) {
	if len(lights) <= smallestGroup {
		return
	}
	bounds := scenes.EmptyBounds()
	for i := range lights {
		bounds = bounds.Include(lights[i].Position)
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
	kdtree.Split(lights, half, uint8(longest), func(low, high int) int { return (low + high) / 2 })
	split(lights[:half])
	split(lights[half:])
}
