package lighting

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"driftview/scenes"
)

// Point is a place on a surface, as it is seen from one side.
type Point struct {
	Position, Normal, ToEye mgl64.Vec3
	BaseColor               mgl64.Vec3
	Metallic, Roughness     float64
	// Extensions, unless nil, is a material whose extensions apply, without their textures.
	Extensions *scenes.Material
}

func widen(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// Reference is the radiance that a point reflects from unshadowed lights without
// profiles, cookies or radii. It is the formulas of the glTF specification
// (appendix B, KHR_lights_punctual and KHR_materials_*) as they stand there, in double precision.
func Reference(point Point, lights []scenes.Light) (radiance mgl64.Vec3) {
	for i := range lights {
		toLight, falloff := arrival(&lights[i], point.Position)
		cosine := math.Abs(point.Normal.Dot(toLight))
		if falloff == 0 || cosine == 0 {
			continue
		}
		reflected, intensity := brdf(point, toLight), widen(lights[i].PeakIntensity())
		for channel := range 3 {
			radiance[channel] += reflected[channel] * intensity[channel] * falloff * cosine
		}
	}
	return radiance
}

func arrival(light *scenes.Light, position mgl64.Vec3) (toLight mgl64.Vec3, falloff float64) {
	if light.Kind == scenes.DirectionalLight {
		return widen(light.Direction).Mul(-1), 1
	}
	toLight = widen(light.Position).Sub(position)
	distance := toLight.Len()
	toLight, falloff = toLight.Mul(1/distance), 1/(distance*distance)
	if light.Range > 0 {
		falloff *= mgl64.Clamp(1-math.Pow(distance/float64(light.Range), 4), 0, 1)
	}
	if light.Kind == scenes.SpotLight {
		inner, outer := math.Cos(float64(light.InnerCone)), math.Cos(float64(light.OuterCone))
		cone := mgl64.Clamp((-toLight.Dot(widen(light.Direction).Normalize())-outer)/(inner-outer), 0, 1)
		falloff *= cone * cone
	}
	return toLight, falloff
}

func specularBRDF(normal, toEye, toLight mgl64.Vec3, alpha float64) float64 {
	nl, nv, nh := normal.Dot(toLight), normal.Dot(toEye), normal.Dot(toLight.Add(toEye).Normalize())
	if nl <= 0 {
		return 0
	}
	alpha2 := alpha * alpha
	spread := nh*nh*(alpha2-1) + 1
	distribution := alpha2 / (math.Pi * spread * spread)
	return distribution * 0.5 / (nl*math.Sqrt(nv*nv*(1-alpha2)+alpha2) + nv*math.Sqrt(nl*nl*(1-alpha2)+alpha2))
}

func schlick(f0, cosine float64) float64 { return f0 + (1-f0)*math.Pow(1-cosine, 5) }

func brdf(point Point, toLight mgl64.Vec3) mgl64.Vec3 {
	m := cmp.Or(point.Extensions, &scenes.Material{})
	value, nl, nv := baseBRDF(point, m, toLight), point.Normal.Dot(toLight), point.Normal.Dot(point.ToEye)
	if color, roughness := widen(m.Sheen.Color), float64(m.Sheen.Roughness); color != (mgl64.Vec3{}) {
		albedo := sheenAlbedo(nv, roughness)
		value = value.Mul(1 - max(color[0], color[1], color[2])*min(max(albedo, sheenAlbedo(math.Abs(nl), roughness)), 1))
		if nl > 0 {
			sheen := newSheen(roughness)
			lobe := sheen.density(point.Normal.Dot(toLight.Add(point.ToEye).Normalize())) * sheen.visibility(nl, nv)
			value = value.Add(color.Mul(lobe / max(albedo, 1)))
		}
	}
	if m.Clearcoat.Factor > 0 {
		weight := float64(m.Clearcoat.Factor) * schlick(0.04, nv)
		coat := weight * specularBRDF(point.Normal, point.ToEye, toLight, math.Pow(float64(m.Clearcoat.Roughness), 2))
		value = value.Mul(1 - weight).Add(mgl64.Vec3{coat, coat, coat})
	}
	return value
}

func baseBRDF(point Point, m *scenes.Material, toLight mgl64.Vec3) (value mgl64.Vec3) {
	ior := float64(cmp.Or(m.IOR, scenes.DefaultIOR))
	tint := cmp.Or(m.Specular, &scenes.Specular{Factor: 1, Color: mgl32.Vec3{1, 1, 1}})
	amplitude := 1 - 2/(ior+1)
	f0, weight := widen(tint.Color).Mul(amplitude*amplitude), float64(tint.Factor)
	if older := m.SpecularGlossiness; older != nil {
		f0, point.Metallic, point.Roughness = widen(older.Specular), 0, 1-float64(older.Glossiness)
	}
	alpha, transmission := point.Roughness*point.Roughness, float64(m.Transmission.Factor)
	specular, body := specularBRDF(point.Normal, point.ToEye, toLight, alpha), (1-transmission)/math.Pi
	if nl := point.Normal.Dot(toLight); nl < 0 {
		toLight = toLight.Sub(point.Normal.Mul(2 * nl))
		body = transmission * specularBRDF(point.Normal, point.ToEye, toLight, alpha*mgl64.Clamp(2*ior-2, 0, 1))
	}
	vh := point.ToEye.Dot(toLight.Add(point.ToEye).Normalize())
	entering := 1 - weight*schlick(min(max(f0[0], f0[1], f0[2]), 1), vh)
	for channel, color := range point.BaseColor {
		dielectric := entering*color*body + weight*schlick(min(f0[channel], 1), vh)*specular
		value[channel] = (1-point.Metallic)*dielectric + point.Metallic*schlick(color, vh)*specular
	}
	return value
}
