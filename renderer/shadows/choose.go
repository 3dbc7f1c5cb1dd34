package shadows

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// candidate is a light that could have a shadow.
type candidate struct {
	id         int
	importance float32
}

// choose gives maps to the lights that matter most.
func (a *Atlas) choose() {
	lights, view := a.lights.Lights(), a.view
	a.maps, a.owners, a.chosen = a.maps[:0], a.owners[:0], 0
	for row, c := range a.best(view, true, a.layout.directionals) {
		a.give(c.id, appendCascades(a.maps, &lights[c.id], view, a.extent, a.layout, row))
	}
	for slot, c := range a.best(view, false, a.layout.slots) {
		a.give(c.id, appendLocalMaps(a.maps, &lights[c.id], a.extent.receivers, a.layout, slot))
	}
}

// give hands a light the maps that have been appended to a.maps.
func (a *Atlas) give(id int, grown []shadowMap) {
	a.chosen++
	for i := len(a.maps); i < len(grown); i++ {
		grown[i].light, grown[i].pose = id, a.pose
	}
	if len(grown) > len(a.maps) {
		a.owners = append(a.owners, run{len(a.maps), len(grown)})
	}
	a.maps = grown
}

// best returns the limit most important directional or local lights, in the order
// of their ids, so that a small change of view moves few of them to another slot.
func (a *Atlas) best(view scenes.View, directional bool, limit int) []candidate {
	lights, frustum, sceneRadius := a.lights.Lights(), a.frustumAroundEye(), a.extent.receivers.Radius()
	a.ranked = a.ranked[:0]
	first, end := 0, a.lights.Locals()
	if directional {
		first, end = end, len(lights)
	}
	// The list stays sorted and no longer than the limit, so most lights cost one comparison.
	var bar float32
	for id := first; id < end && limit > 0; id++ {
		c := candidate{id, importance(&lights[id], &view, sceneRadius)}
		if c.importance <= bar || !a.wantsShadow(id, &frustum) {
			continue
		}
		a.ranked = a.ranked[:min(len(a.ranked), limit-1)]
		at, _ := slices.BinarySearchFunc(a.ranked, c, func(x, y candidate) int {
			return cmp.Or(cmp.Compare(y.importance, x.importance), x.id-y.id)
		})
		if a.ranked = slices.Insert(a.ranked, at, c); len(a.ranked) == limit {
			bar = a.ranked[limit-1].importance
		}
	}
	slices.SortFunc(a.ranked, func(x, y candidate) int { return x.id - y.id })
	return a.ranked
}

func (a *Atlas) frustumAroundEye() scenes.Frustum {
	view := a.view
	view.Position = mgl32.Vec3{}
	return view.Frustum()
}

func (a *Atlas) wantsShadow(id int, frustum *scenes.Frustum) bool {
	light := &a.lights.Lights()[id]
	return !light.NoShadow && scenes.Luminance(light.PeakIntensity()) > 0 &&
		(light.Kind == scenes.DirectionalLight || a.lights.Reaches(id, &a.view.Position, frustum))
}

// Without counts the lights in the last view that could have had a shadow and got none.
func (a *Atlas) Without() int {
	frustum, wanting := a.frustumAroundEye(), 0
	for id := range a.lights.Lights() {
		if a.wantsShadow(id, &frustum) {
			wanting++
		}
	}
	return wanting - a.chosen
}

// importance estimates the light that reaches the eye from what a light shines
// on: its flux over the square of its distance.
func importance(light *scenes.Light, view *scenes.View, sceneRadius float32) float32 {
	flux := scenes.Luminance(light.Color) * light.Intensity * (1 - light.Fade)
	switch light.Kind {
	case scenes.DirectionalLight:
		return flux
	case scenes.SpotLight:
		flux *= light.OuterCone * light.OuterCone / 4 // about the cone's share of the sphere
	}
	if view.Orthographic {
		return flux
	}
	// Written out, since mgl32's copies would be most of a frame's CPU time.
	x, y, z := light.Position[0]-view.Position[0], light.Position[1]-view.Position[1], light.Position[2]-view.Position[2]
	// Most of the light of one behind the camera falls out of view.
	behind := min(0, x*view.Rotation[2]+y*view.Rotation[5]+z*view.Rotation[8])
	reach := cmp.Or(light.Range, sceneRadius)
	return flux / (x*x + y*y + z*z + 8*behind*behind + reach*reach/4)
}
