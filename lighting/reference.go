package lighting

import (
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
}

func widen(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// Reference is the radiance that a point reflects from unshadowed lights without
// profiles, cookies or radii. It is the formulas of the glTF specification
// (appendix B and KHR_lights_punctual) as they stand there, in double precision.
func Reference(point Point, lights []scenes.Light) (radiance mgl64.Vec3) {
	for i := range lights {
		toLight, falloff := arrival(&lights[i], point.Position)
		cosine := point.Normal.Dot(toLight)
		if falloff == 0 || cosine <= 0 {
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

func brdf(point Point, toLight mgl64.Vec3) (value mgl64.Vec3) {
	halfway := toLight.Add(point.ToEye).Normalize()
	nl, nv, nh := point.Normal.Dot(toLight), point.Normal.Dot(point.ToEye), point.Normal.Dot(halfway)
	alpha2 := math.Pow(point.Roughness, 4)
	spread := nh*nh*(alpha2-1) + 1
	distribution := alpha2 / (math.Pi * spread * spread)
	visibility := 0.5 / (nl*math.Sqrt(nv*nv*(1-alpha2)+alpha2) + nv*math.Sqrt(nl*nl*(1-alpha2)+alpha2))
	specular := distribution * visibility
	schlick := func(f0 float64) float64 { return f0 + (1-f0)*math.Pow(1-point.ToEye.Dot(halfway), 5) }
	for channel, color := range point.BaseColor {
		dielectric := (1-schlick(0.04))*color/math.Pi + schlick(0.04)*specular
		value[channel] = (1-point.Metallic)*dielectric + point.Metallic*schlick(color)*specular
	}
	return value
}
