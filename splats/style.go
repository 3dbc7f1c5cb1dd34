package splats

import (
	"driftview/scenes"
	"driftview/spirv"
)

// Features is what the objects of a set ask for together, in the bits of the shaders' SplatFeatures.
type Features uint32

// Features tells what drawing the set takes, where style is that of objects without their own.
func (s *Set) Features(style scenes.SplatStyle) (f Features) {
	allRelit := true
	for _, object := range s.objects {
		own := object.Style(style)
		f |= 1<<own.Blend | Features(spirv.SplatFeatureRelit*bit(own.Relight)|spirv.SplatFeatureSegments*bit(object.Cloud.Segments)|
			spirv.SplatFeatureDense*bit(own.Opacity > 1))
		allRelit = allRelit && own.Relight
	}
	return f | Features(spirv.SplatFeaturePartlyRelit*bit(f.Relit() && !allRelit))
}

// Relit reports whether any splats take the scene's light.
func (f Features) Relit() bool { return f&spirv.SplatFeatureRelit != 0 }

// Emits reports whether any splats are light.
func (f Features) Emits() bool { return f&spirv.SplatLightFeatures != 0 }

func (f Features) styled() bool { return f&spirv.SplatStyledFeatures != 0 }

func (f Features) hasSegments() bool { return f&spirv.SplatFeatureSegments != 0 }

func (f Features) hasTraits() bool { return f&spirv.SplatTraitFeatures != 0 }

func (f Features) unsorted() bool { return f&spirv.SplatFeatureUnsorted != 0 }

func (f Features) has(mode scenes.SplatBlend) bool { return f>>mode&1 != 0 }

// only reports whether no object has another mode than those.
func (f Features) only(modes ...scenes.SplatBlend) bool {
	for _, mode := range modes {
		f &^= 1 << mode
	}
	return f&(2<<spirv.SplatOpaque-1) == 0
}

// ignoresOrder holds where no splat dims another, or the nearest hides all.
func (f Features) ignoresOrder() bool {
	return f.only(scenes.BlendLuminous, scenes.BlendAdditive) || f.only(scenes.BlendMax) || f.only(scenes.BlendOpaque)
}

// pageConstants is a page's constants under a style.
func (s *Set) pageConstants(p *page, style scenes.SplatStyle) spirv.SplatPage {
	object, constants := &s.objects[p.object], p.constants
	style = object.Style(style)
	constants.Opacity, constants.Amount = style.Opacity, style.CapturedLight
	if style.Blend.Emits() {
		constants.Amount = style.Absorption
	}
	constants.Style = uint32(style.Blend) | spirv.SplatRelit*bit(style.Relight) | spirv.SplatSegment*bit(object.Cloud.Segments)
	return constants
}
