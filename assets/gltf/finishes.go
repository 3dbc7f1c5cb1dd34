package gltf

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

var white = mgl32.Vec3{1, 1, 1}

// finishesJSON is a material's extensions.
type finishesJSON struct {
	Unlit      *struct{}                           `json:"KHR_materials_unlit"`
	Emission   struct{ EmissiveStrength *float32 } `json:"KHR_materials_emissive_strength"`
	Refraction struct{ IOR *float32 }              `json:"KHR_materials_ior"`
	Specular   *struct {
		SpecularFactor                        *float32
		SpecularColorFactor                   *mgl32.Vec3
		SpecularTexture, SpecularColorTexture *textureInfoJSON
	} `json:"KHR_materials_specular"`
	Clearcoat struct {
		ClearcoatFactor, ClearcoatRoughnessFactor                           float32
		ClearcoatTexture, ClearcoatRoughnessTexture, ClearcoatNormalTexture *textureInfoJSON
	} `json:"KHR_materials_clearcoat"`
	Sheen struct {
		SheenColorFactor                         mgl32.Vec3
		SheenRoughnessFactor                     float32
		SheenColorTexture, SheenRoughnessTexture *textureInfoJSON
	} `json:"KHR_materials_sheen"`
	Iridescence struct {
		IridescenceFactor                                                        float32
		IridescenceIOR, IridescenceThicknessMinimum, IridescenceThicknessMaximum *float32
		IridescenceTexture, IridescenceThicknessTexture                          *textureInfoJSON
	} `json:"KHR_materials_iridescence"`
	Transmission struct {
		TransmissionFactor  float32
		TransmissionTexture *textureInfoJSON
	} `json:"KHR_materials_transmission"`
	Volume struct {
		ThicknessFactor     float32
		AttenuationDistance float64 // exporters write the largest double for no end
		AttenuationColor    *mgl32.Vec3
		ThicknessTexture    *textureInfoJSON
	} `json:"KHR_materials_volume"`
	SpecularGlossiness *struct {
		DiffuseFactor                             *mgl32.Vec4
		SpecularFactor                            *mgl32.Vec3
		GlossinessFactor                          *float32
		DiffuseTexture, SpecularGlossinessTexture *textureInfoJSON
	} `json:"KHR_materials_pbrSpecularGlossiness"`
}

func share(value float32) float32 { return mgl32.Clamp(value, 0, 1) }

// finish chooses between metallic-roughness and specular-glossiness, and returns the texture of that.
func (source *materialJSON) finish(m *scenes.Material) textureSlot {
	older := source.Extensions.SpecularGlossiness
	if older == nil {
		return textureSlot{source.PBR.MetallicRoughnessTexture, &m.MetallicRoughnessTexture}
	}
	m.SpecularGlossiness = &scenes.SpecularGlossiness{
		Specular: orDefault(older.SpecularFactor, white), Glossiness: share(orDefault(older.GlossinessFactor, 1)),
	}
	return textureSlot{older.SpecularGlossinessTexture, &m.SpecularGlossiness.Texture}
}

// apply sets the layers that have an effect, and returns their textures.
func (f *finishesJSON) apply(m *scenes.Material) (slots []textureSlot) {
	if ior := f.Refraction.IOR; ior != nil {
		if m.IOR = max(*ior, 1); *ior == 0 {
			m.IOR = float32(math.Inf(1))
		}
	}
	if s := f.Specular; s != nil {
		m.Specular = &scenes.Specular{Factor: share(orDefault(s.SpecularFactor, 1)), Color: orDefault(s.SpecularColorFactor, white)}
		slots = append(slots, textureSlot{s.SpecularTexture, &m.Specular.Texture}, textureSlot{s.SpecularColorTexture, &m.Specular.ColorTexture})
	}
	if c := f.Clearcoat; c.ClearcoatFactor > 0 {
		m.Clearcoat = scenes.Clearcoat{Factor: share(c.ClearcoatFactor), Roughness: share(c.ClearcoatRoughnessFactor), NormalScale: 1}
		if c.ClearcoatNormalTexture != nil {
			m.Clearcoat.NormalScale = orDefault(c.ClearcoatNormalTexture.Scale, 1)
		}
		slots = append(slots, textureSlot{c.ClearcoatTexture, &m.Clearcoat.Texture},
			textureSlot{c.ClearcoatRoughnessTexture, &m.Clearcoat.RoughnessTexture}, textureSlot{c.ClearcoatNormalTexture, &m.Clearcoat.NormalTexture})
	}
	if s := f.Sheen; s.SheenColorFactor != (mgl32.Vec3{}) {
		m.Sheen = scenes.Sheen{Color: s.SheenColorFactor, Roughness: share(s.SheenRoughnessFactor)}
		slots = append(slots, textureSlot{s.SheenColorTexture, &m.Sheen.ColorTexture}, textureSlot{s.SheenRoughnessTexture, &m.Sheen.RoughnessTexture})
	}
	if i := f.Iridescence; i.IridescenceFactor > 0 {
		m.Iridescence = scenes.Iridescence{
			Factor: share(i.IridescenceFactor), IOR: orDefault(i.IridescenceIOR, 1.3),
			MinThickness: orDefault(i.IridescenceThicknessMinimum, 100), MaxThickness: orDefault(i.IridescenceThicknessMaximum, 400),
		}
		slots = append(slots, textureSlot{i.IridescenceTexture, &m.Iridescence.Texture}, textureSlot{i.IridescenceThicknessTexture, &m.Iridescence.ThicknessTexture})
	}
	if t, v := f.Transmission, f.Volume; t.TransmissionFactor > 0 {
		m.Transmission.Factor = share(t.TransmissionFactor)
		m.Volume = scenes.Volume{Thickness: max(v.ThicknessFactor, 0), AttenuationColor: orDefault(v.AttenuationColor, white)}
		if v.AttenuationDistance > 0 && v.AttenuationDistance < math.MaxFloat32 {
			m.Volume.AttenuationDistance = float32(v.AttenuationDistance)
		}
		slots = append(slots, textureSlot{t.TransmissionTexture, &m.Transmission.Texture}, textureSlot{v.ThicknessTexture, &m.Volume.ThicknessTexture})
	}
	return slots
}
