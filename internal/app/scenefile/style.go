package scenefile

import (
	"fmt"
	"math"
	"slices"

	"driftview/scenes"
	"driftview/scenes/colormap"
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

// spellSplatStyle is the same for equal styles.
func spellSplatStyle(s scenes.SplatOverrides) string {
	return fmt.Sprintln(valueOf(s.Blend), valueOf(s.Relight), valueOf(s.Opacity), valueOf(s.Absorption), valueOf(s.CapturedLight))
}

func valueOf[T any](optional *T) any {
	if optional == nil {
		return nil
	}
	return *optional
}

// readDataStyle reads the keys that stand in for the flags of the same names.
func readDataStyle(t *table) scenes.DataStyle {
	style := scenes.DataStyle{LineWidth: t.number("line_width", 0, positive), PointSize: t.number("point_size", 0, positive), Scalar: t.text("scalar")}
	if t.has("colormap") {
		style.Colormap = t.choice("colormap", colormap.Names...)
	}
	if n := t.get("scalar_range"); n != nil {
		if n.isList(2) {
			style.ScalarRange = [2]float64{n.children[0].float(), n.children[1].float()}
		}
		if width := style.ScalarRange[1] - style.ScalarRange[0]; width == 0 || math.IsNaN(width) {
			n.want("[low, high], two different numbers")
		}
	}
	return style
}
