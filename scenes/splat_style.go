package scenes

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

func override[T any](value, with *T) {
	if with != nil {
		*value = *with
	}
}
