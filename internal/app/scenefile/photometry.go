package scenefile

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/ies"
	"driftview/scenes"
)

var temperature = interval{1000, 15000, "a temperature from 1000 to 15000"}

// xyzToSRGB is from IEC 61966-2-1.
var xyzToSRGB = mgl32.Mat3FromRows(
	mgl32.Vec3{3.2406, -1.5372, -0.4986},
	mgl32.Vec3{-0.9689, 1.8758, 0.0415},
	mgl32.Vec3{0.0557, -0.2040, 1.0570},
)

// blackBody is a point of the Planckian locus in linear sRGB, with a luminance of 1.
// The locus is Krystek's rational fit in the CIE 1960 diagram.
func blackBody(kelvin float64) mgl32.Vec3 {
	u := (0.860117757 + kelvin*(1.54118254e-4+kelvin*1.28641212e-7)) / (1 + kelvin*(8.42420235e-4+kelvin*7.08145163e-7))
	v := (0.317398726 + kelvin*(4.22806245e-5+kelvin*4.20481691e-8)) / (1 + kelvin*(-2.89741816e-5+kelvin*1.61456053e-7))
	color := xyzToSRGB.Mul3x1(mgl32.Vec3{float32(1.5 * u / v), 1, float32((4 - u - 10*v) / (2 * v))})
	color[2] = max(0, color[2]) // below 1,900 K the locus is outside the gamut
	return color.Mul(1 / scenes.Luminance(color))
}

// solidAngle is the lumens that a light gives for each candela of its peak.
func solidAngle(light *scenes.Light, luminaire *ies.Luminaire) float64 {
	inner, outer := float64(light.InnerCone), float64(light.OuterCone)
	cosInner, cosOuter := math.Cos(inner), math.Cos(outer)
	switch {
	case light.Kind == scenes.PointLight && luminaire == nil:
		return 4 * math.Pi
	case light.Kind == scenes.PointLight:
		return luminaire.Lumens / luminaire.PeakCandela
	case luminaire == nil:
		// glTF's edge is the square of a ramp in the cosine, and so passes a third.
		return 2 * math.Pi * (1 - cosInner + (cosInner-cosOuter)/3)
	}
	core := luminaire.Flux(0, inner, func(float64) float64 { return 1 })
	edge := luminaire.Flux(inner, outer, func(angle float64) float64 {
		ramp := (math.Cos(angle) - cosOuter) / (cosInner - cosOuter)
		return ramp * ramp
	})
	return (core + edge) / luminaire.PeakCandela
}
