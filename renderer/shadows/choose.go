package shadows

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/lighting"
	"driftview/scenes"
	"driftview/spirv"
)

// candidate is a light that could have a shadow.
type candidate struct {
	id         int
	importance float32
}

// choose gives maps to the lights that matter most.
func (a *Atlas) choose(view scenes.View) {
	lights := a.lights.Lights()
	a.without = 0
	for row, c := range a.best(view, true, a.layout.directionals) {
		a.give(c.id, appendCascades(a.maps, &lights[c.id], view, a.meshes.Bounds(), a.layout, row))
	}
	for slot, c := range a.best(view, false, a.layout.slots) {
		a.give(c.id, appendLocalMaps(a.maps, &lights[c.id], a.meshes.Bounds(), a.layout, slot))
	}
}

// give hands a light the maps that have been appended to a.maps.
func (a *Atlas) give(id int, grown []shadowMap) {
	if count := len(grown) - len(a.maps); count > 0 {
		a.shadows = append(a.shadows, lighting.Shadow{Light: id, Word: uint32(len(a.maps)<<spirv.ShadowCountBits | count)})
	}
	a.maps = grown
}

// best returns the limit most important directional or local lights, in the order
// of their ids, so that a small change of view moves few of them to another slot.
func (a *Atlas) best(view scenes.View, directional bool, limit int) []candidate {
	lights, frustum := a.lights.Lights(), view.Frustum()
	a.ranked = a.ranked[:0]
	for id := range lights {
		light := &lights[id]
		if light.NoShadow || (light.Kind == scenes.DirectionalLight) != directional {
			continue
		}
		c := candidate{id, importance(light, view, &frustum, a.meshes.Bounds())}
		if c.importance <= 0 {
			continue
		}
		// The list stays sorted and no longer than the limit, so most lights cost one comparison.
		if full := len(a.ranked) == limit; full {
			a.without++
			if limit == 0 || c.importance <= a.ranked[limit-1].importance {
				continue
			}
			a.ranked = a.ranked[:limit-1]
		}
		at, _ := slices.BinarySearchFunc(a.ranked, c, func(x, y candidate) int {
			return cmp.Or(cmp.Compare(y.importance, x.importance), x.id-y.id)
		})
		a.ranked = slices.Insert(a.ranked, at, c)
	}
	slices.SortFunc(a.ranked, func(x, y candidate) int { return x.id - y.id })
	return a.ranked
}

// importance estimates the light that reaches the eye from what a light shines
// on: its flux over the square of its distance. It is zero for a light out of view.
func importance(light *scenes.Light, view scenes.View, frustum *scenes.Frustum, receivers scenes.Bounds) float32 {
	intensity := scenes.Luminance(light.PeakIntensity())
	if light.Kind == scenes.DirectionalLight {
		return intensity
	}
	reach := light.Range
	if reach == 0 {
		reach = receivers.Radius()
	} else if !frustum.Touches(scenes.Around(light.Position, reach)) {
		return 0
	}
	flux := intensity
	if light.Kind == scenes.SpotLight {
		flux *= light.OuterCone * light.OuterCone / 4 // about the cone's share of the sphere
	}
	if view.Orthographic {
		return flux
	}
	offset := view.ToCamera(light.Position)
	if offset.Z() < 0 {
		offset = mgl32.Vec3{offset.X(), offset.Y(), 3 * offset.Z()} // most of its light falls behind the camera
	}
	return flux / (offset.LenSqr() + reach*reach/4)
}
