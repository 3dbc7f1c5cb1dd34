package meshes

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/srgb"
	"driftview/scenes"
	"driftview/spirv"
)

// opaqueAlpha is where a blended material counts as opaque: above 254 of 255.
const opaqueAlpha = 0.998

// plainSpecular is what a material without the extension has.
var plainSpecular = scenes.Specular{Factor: 1, Color: mgl32.Vec3{1, 1, 1}}

func unit(x float32) float32 { return mgl32.Clamp(x, 0, 1) }

// pack returns the material as the shaders read it, and notes its flags and textures.
func (m *material) pack() spirv.MeshMaterial {
	packed := spirv.MeshMaterial{
		BaseColor: m.BaseColor, Emissive: m.Emissive, AlphaCutoff: m.cutoff(),
		Metallic: unit(m.Metallic), Roughness: unit(m.Roughness), NormalScale: m.NormalScale, OcclusionStrength: m.OcclusionStrength,
	}
	for channel := range packed.EncodedColor {
		packed.EncodedColor[channel], _ = srgb.Encode(unit(m.BaseColor[channel]))
	}
	m.flags = bitIf(m.Unlit, spirv.MeshUnlit) | bitIf(m.Emissive != mgl32.Vec3{}, spirv.MeshGlows)
	m.textures = [spirv.MaterialMaps]*scenes.Texture{
		spirv.BaseColorMap: m.BaseColorTexture, spirv.MetallicRoughnessMap: m.MetallicRoughnessTexture,
		spirv.NormalMap: m.NormalTexture, spirv.OcclusionMap: m.OcclusionTexture, spirv.EmissiveMap: m.EmissiveTexture,
	}
	m.packDielectric(&packed)
	if !m.Unlit {
		m.packLayers(&packed)
		m.packGlass(&packed)
	}
	m.layered = !m.Unlit && (m.layered || m.flags&(spirv.MeshCoat|spirv.MeshSheen|spirv.MeshFilm|spirv.MeshGlass) != 0)
	for slot, texture := range m.textures {
		if texture != nil {
			m.flags |= 1<<slot | bitIf(texture.UVSet != 0, spirv.MeshSecondUVs)
			packed.MapRows[2*slot] = texture.Transform.Row(0).Vec4(float32(texture.UVSet))
			packed.MapRows[2*slot+1] = texture.Transform.Row(1).Vec4(0)
		}
	}
	packed.Flags = m.flags
	return packed
}

// cutoff is the alpha from which a fragment is solid.
func (m *material) cutoff() float32 {
	switch {
	case m.AlphaMode == scenes.AlphaOpaque:
		return -math.MaxFloat32
	case m.AlphaMode == scenes.AlphaMask:
		return m.AlphaCutoff
	case m.BaseColor[3] < opaqueAlpha:
		return math.MaxFloat32
	default:
		return opaqueAlpha
	}
}

func (m *material) packDielectric(packed *spirv.MeshMaterial) {
	ior, specular := max(cmp.Or(m.IOR, scenes.DefaultIOR), 1), *cmp.Or(m.Specular, &plainSpecular)
	m.layered = ior != scenes.DefaultIOR || specular != plainSpecular
	if older := m.SpecularGlossiness; older != nil {
		// An endless index reflects everything, and leaves the rest to the tint.
		ior, specular = float32(math.Inf(1)), scenes.Specular{Factor: 1, Color: older.Specular, ColorTexture: older.Texture}
		packed.Metallic, packed.Roughness, m.textures[spirv.MetallicRoughnessMap] = 0, 1-unit(older.Glossiness), nil
		m.flags, m.layered = m.flags|spirv.MeshGlossiness, true
	}
	amplitude := 1 - 2/(ior+1)
	for channel, tint := range specular.Color {
		packed.Reflectance[channel] = max(tint, 0) * amplitude * amplitude
	}
	packed.Specular, packed.InverseIOR = unit(specular.Factor), 1/ior
	m.textures[spirv.SpecularMap], m.textures[spirv.SpecularColorMap] = specular.Texture, specular.ColorTexture
}

func (m *material) packLayers(packed *spirv.MeshMaterial) {
	if coat := m.Clearcoat; coat.Factor > 0 {
		m.flags |= spirv.MeshCoat
		packed.Coat, packed.CoatRoughness, packed.CoatNormalScale = unit(coat.Factor), unit(coat.Roughness), coat.NormalScale
		m.textures[spirv.CoatMap], m.textures[spirv.CoatRoughnessMap], m.textures[spirv.CoatNormalMap] = coat.Texture, coat.RoughnessTexture, coat.NormalTexture
	}
	if film := m.Iridescence; film.Factor > 0 {
		m.flags |= spirv.MeshFilm
		packed.Film, packed.FilmIOR, packed.FilmThickness = unit(film.Factor), max(film.IOR, 1), [2]float32{film.MinThickness, film.MaxThickness}
		m.textures[spirv.FilmMap], m.textures[spirv.FilmThicknessMap] = film.Texture, film.ThicknessTexture
	}
	if sheen := m.Sheen; sheen.Color != (mgl32.Vec3{}) {
		m.flags |= spirv.MeshSheen
		packed.SheenColor, packed.SheenRoughness = [3]float32{unit(sheen.Color[0]), unit(sheen.Color[1]), unit(sheen.Color[2])}, unit(sheen.Roughness)
		m.textures[spirv.SheenColorMap], m.textures[spirv.SheenRoughnessMap] = sheen.ColorTexture, sheen.RoughnessTexture
	}
}

func (m *material) packGlass(packed *spirv.MeshMaterial) {
	if m.Transmission.Factor <= 0 {
		return
	}
	m.flags |= spirv.MeshGlass
	packed.Transmission, packed.Thickness = unit(m.Transmission.Factor), max(m.Volume.Thickness, 0)
	m.textures[spirv.TransmissionMap], m.textures[spirv.ThicknessMap] = m.Transmission.Texture, m.Volume.ThicknessTexture
	if distance := float64(m.Volume.AttenuationDistance); distance > 0 {
		for channel, color := range m.Volume.AttenuationColor {
			// It stays finite, so that a thickness of zero absorbs nothing.
			packed.Absorption[channel] = float32(min(-math.Log2(float64(mgl32.Clamp(color, 1e-30, 1)))/distance, 1e30))
		}
	}
}
