package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// Sampler codes (§5.26).
const (
	filterNearest              = 9728
	filterLinear               = 9729
	filterNearestMipmapNearest = 9984
	filterNearestMipmapLinear  = 9986
	wrapClampToEdge            = 33071
	wrapMirroredRepeat         = 33648
)

var (
	alphaModes = map[string]scenes.AlphaMode{
		"": scenes.AlphaOpaque, "OPAQUE": scenes.AlphaOpaque, "MASK": scenes.AlphaMask, "BLEND": scenes.AlphaBlend,
	}
	wrapModes = map[integer]scenes.Wrap{wrapClampToEdge: scenes.WrapClamp, wrapMirroredRepeat: scenes.WrapMirror}
)

type material struct {
	*scenes.Material
	// uvSets gives the n of the TEXCOORD_n that goes into each of a mesh's UVs.
	uvSets []integer
}

// A textureSlot joins a texture of the file to its place in a material.
type textureSlot struct {
	source *textureInfoJSON
	target **scenes.Texture
}

// A materialUse is unlit on points and lines that have no normals.
type materialUse struct {
	at    ref
	unlit bool
}

func (d *decoder) buildMaterial(use materialUse) (*material, error) {
	if !use.at.set {
		m := &material{Material: scenes.NewMaterial()}
		m.Unlit = use.unlit
		return m, nil
	}
	return follow(d.doc.Materials, "material", use.at.index, func(source *materialJSON) (*material, error) {
		m := &material{Material: convertFactors(source)}
		if use.unlit && !m.Unlit {
			m.Unlit, m.BaseColor = true, m.BaseColor.Add(m.Emissive.Vec4(0))
		}
		if !finite(m.Emissive) || !finite(m.BaseColor) {
			return nil, errors.New("its emission is not finite")
		}
		var known bool
		if m.AlphaMode, known = alphaModes[source.AlphaMode]; !known {
			return nil, fmt.Errorf("alphaMode %.20q is not OPAQUE, MASK or BLEND", source.AlphaMode)
		}
		slots := []textureSlot{{source.PBR.BaseColorTexture, &m.BaseColorTexture}}
		if older := source.Extensions.SpecularGlossiness; older != nil {
			slots[0].source = older.DiffuseTexture
		}
		if !m.Unlit {
			slots = append(slots,
				textureSlot{source.NormalTexture, &m.NormalTexture},
				source.finish(m.Material),
				textureSlot{source.EmissiveTexture, &m.EmissiveTexture},
				textureSlot{source.OcclusionTexture, &m.OcclusionTexture},
			)
			slots = append(slots, source.Extensions.apply(m.Material)...)
		}
		for _, slot := range slots {
			if err := d.fillSlot(m, slot); err != nil {
				return nil, err
			}
		}
		return m, nil
	})
}

func convertFactors(source *materialJSON) *scenes.Material {
	m := scenes.NewMaterial()
	m.Name = source.Name
	m.BaseColor = orDefault(source.PBR.BaseColorFactor, m.BaseColor)
	if older := source.Extensions.SpecularGlossiness; older != nil {
		m.BaseColor = orDefault(older.DiffuseFactor, white.Vec4(1))
	}
	m.Metallic = orDefault(source.PBR.MetallicFactor, m.Metallic)
	m.Roughness = orDefault(source.PBR.RoughnessFactor, m.Roughness)
	m.Emissive = source.EmissiveFactor.Mul(orDefault(source.Extensions.Emission.EmissiveStrength, 1))
	for channel, emission := range m.Emissive {
		m.Emissive[channel] = max(emission, 0)
	}
	m.AlphaCutoff = orDefault(source.AlphaCutoff, m.AlphaCutoff)
	m.DoubleSided = source.DoubleSided
	m.Unlit = source.Extensions.Unlit != nil
	if source.NormalTexture != nil {
		m.NormalScale = orDefault(source.NormalTexture.Scale, m.NormalScale)
	}
	if source.OcclusionTexture != nil {
		m.OcclusionStrength = orDefault(source.OcclusionTexture.Strength, m.OcclusionStrength)
	}
	return m
}

func (d *decoder) fillSlot(m *material, slot textureSlot) error {
	if slot.source == nil {
		return nil
	}
	transform := slot.source.Extensions.Transform
	set := orDefault(transform.TexCoord, slot.source.TexCoord)
	if !slices.Contains(m.uvSets, set) {
		if len(m.uvSets) == len(scenes.Mesh{}.UVs) {
			d.scene.Warnf("textures that need a third UV set in one material are skipped")
			return nil
		}
		m.uvSets = append(m.uvSets, set)
	}
	texture, err := follow(d.doc.Textures, "texture", slot.source.Index, d.buildTexture)
	if texture == nil {
		return err
	}
	texture.UVSet = slices.Index(m.uvSets, set)
	scale := orDefault(transform.Scale, mgl32.Vec2{1, 1})
	// The rotation is counter-clockwise as seen with V pointing down.
	texture.Transform = mgl32.Translate2D(transform.Offset.Elem()).
		Mul3(mgl32.HomogRotate2D(-transform.Rotation)).
		Mul3(mgl32.Scale2D(scale.Elem()))
	*slot.target = texture
	return nil
}

// buildTexture returns nil for a texture that has no image.
func (d *decoder) buildTexture(source *textureJSON) (*scenes.Texture, error) {
	at := cmp.Or(source.Extensions.WebP.Source, source.Source)
	switch {
	case !at.set && source.Extensions.KTX2 != nil:
		d.scene.Warnf("KTX2 textures that have no fallback image are skipped, so their surfaces are untextured")
		return nil, nil
	case !at.set:
		d.scene.Warnf("textures without a PNG, JPEG or WebP image are skipped")
		return nil, nil
	}
	pixels, err := d.image(at.index)
	if err != nil {
		return nil, err
	}
	texture := scenes.NewTexture(pixels)
	if source.Sampler.set {
		if texture.Sampler, err = follow(d.doc.Samplers, "sampler", source.Sampler.index, convertSampler); err != nil {
			return nil, err
		}
	}
	return texture, nil
}

func convertSampler(source *samplerJSON) (scenes.Sampler, error) {
	minify := source.MinFilter
	return scenes.Sampler{
		WrapU:          wrapModes[source.WrapS],
		WrapV:          wrapModes[source.WrapT],
		NearestMagnify: source.MagFilter == filterNearest,
		NearestMinify:  minify == filterNearest || minify == filterNearestMipmapNearest || minify == filterNearestMipmapLinear,
		NoMipmaps:      minify == filterNearest || minify == filterLinear,
	}, nil
}
