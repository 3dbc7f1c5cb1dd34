package scenefile

import (
	"slices"

	"driftview/scenes"
)

// readSplatStyle reads the keys that stand in for the flags of the same names.
func readSplatStyle(t *table) (style scenes.SplatOverrides) {
	if t.has("splat_blend") {
		name := t.choice("splat_blend", scenes.SplatBlendNames...)
		style.Blend = new(scenes.SplatBlend(slices.Index(scenes.SplatBlendNames, name)))
	}
	if t.has("relight") {
		style.Relight = new(t.flag("relight"))
	}
	number := func(key string, within interval) *float32 {
		if n := t.get(key); n != nil {
			return new(n.number(within))
		}
		return nil
	}
	style.Opacity, style.Absorption = number("splat_opacity", notNegative), number("splat_absorption", notNegative)
	style.CapturedLight = number("captured_light", fraction)
	return style
}
