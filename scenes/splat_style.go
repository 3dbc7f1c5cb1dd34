package scenes

import (
	"cmp"
	"slices"
)

// SplatBlend is how a splat joins the others in its pixels. Below, c is its colour,
// a its opacity times its Gaussian, C the sum so far and T the transmittance.
type SplatBlend uint8

// The blend modes. BlendNormal and BlendOpaque give display colours, and the others light.
const (
	// BlendNormal is C += T·c·a and T *= 1 − a, as captures are trained.
	BlendNormal SplatBlend = iota
	// BlendVolumetric takes opacity as a density per metre, whose integral along the
	// ray is τ. With α = 1 − exp(−κτ), C += T·c·α/κ and T *= 1 − α.
	BlendVolumetric
	// BlendLuminous is C += T·c·a.
	BlendLuminous
	// BlendAdditive is BlendLuminous that shows through meshes.
	BlendAdditive
	// BlendMax is C = max(C, T·c·a).
	BlendMax
	// BlendOpaque shows the nearest splat whose a is at least a half.
	BlendOpaque
)

// SplatBlendNames is indexed by the modes.
var SplatBlendNames = []string{"normal", "volumetric", "luminous", "additive", "max", "opaque"}

// Emits reports whether the mode gives light, which is tone-mapped.
func (b SplatBlend) Emits() bool { return b != BlendNormal && b != BlendOpaque }

// SplatStyle is how an object's splats are drawn.
type SplatStyle struct {
	Blend SplatBlend
	// Opacity multiplies every splat's.
	Opacity float32
	// Absorption is the κ of BlendVolumetric.
	Absorption float32
	// Relight makes the colours the albedo of a matte surface, which takes the scene's
	// light and casts shadows. It does nothing in a mode that emits.
	Relight bool
	// CapturedLight is the share of its own colour that a relit splat shows besides.
	CapturedLight float32
}

// DefaultSplatStyle draws splats as they were trained.
func DefaultSplatStyle() SplatStyle {
	return SplatStyle{Opacity: 1, Absorption: 1}
}

// SplatOverrides holds what an object sets for itself. Nil leaves a choice to the renderer's config.
type SplatOverrides struct {
	Blend                              *SplatBlend
	Opacity, Absorption, CapturedLight *float32
	Relight                            *bool
}

// Or fills what o leaves open from fallback.
func (o SplatOverrides) Or(fallback SplatOverrides) SplatOverrides {
	return SplatOverrides{
		Blend: cmp.Or(o.Blend, fallback.Blend), Relight: cmp.Or(o.Relight, fallback.Relight),
		Opacity: cmp.Or(o.Opacity, fallback.Opacity), Absorption: cmp.Or(o.Absorption, fallback.Absorption),
		CapturedLight: cmp.Or(o.CapturedLight, fallback.CapturedLight),
	}
}

// Style is the object's own style, given the one that the config sets for all.
func (o SplatObject) Style(style SplatStyle) SplatStyle {
	override(&style.Blend, o.Overrides.Blend)
	override(&style.Opacity, o.Overrides.Opacity)
	override(&style.Absorption, o.Overrides.Absorption)
	override(&style.CapturedLight, o.Overrides.CapturedLight)
	override(&style.Relight, o.Overrides.Relight)
	style.Relight = style.Relight && !style.Blend.Emits()
	return style
}

// AnySplats reports whether some object's own style passes the test.
func (s *Scene) AnySplats(style SplatStyle, test func(SplatStyle) bool) bool {
	return slices.ContainsFunc(s.Splats, func(object SplatObject) bool { return test(object.Style(style)) })
}

// TakesLight reports whether there is anything for lights to fall on: meshes or relit splats.
func (s *Scene) TakesLight(style SplatStyle) bool {
	return len(s.Instances) > 0 || s.AnySplats(style, func(own SplatStyle) bool { return own.Relight })
}

func override[T any](value, with *T) {
	if with != nil {
		*value = *with
	}
}
