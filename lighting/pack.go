package lighting

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
	"driftview/spirv"
)

// pack writes a light to its place in a word, and to its fixture but for the patterns and the shadow.
func pack(light *scenes.Light, word *spirv.LightWord, bit int, fixture *spirv.LightFixture) {
	direction := cmp.Or(light.Direction, mgl32.Vec3{0, -1, 0})
	fixture.Azimuth, fixture.Radius = azimuthOf(direction, light.Azimuth), light.Radius

	var inverseRangeSquared, coneScale, coneOffset float32 = 0, 0, 1
	if light.Range > 0 {
		inverseRangeSquared = min(1/(light.Range*light.Range), math.MaxFloat32)
	}
	if light.Kind == scenes.SpotLight {
		outer := min(float64(light.OuterCone), math.Pi/2)
		// glTF's sample code keeps the cosines 0.001 apart, which dims any spot under 2.6°.
		scale := 1 / max(math.Cos(float64(light.InnerCone))-math.Cos(outer), 1e-6)
		coneScale, coneOffset = float32(scale), float32(-math.Cos(outer)*scale)
		fixture.CookieScale = float32(1 / math.Tan(outer))
	}
	word.Spheres[bit] = light.Position.Vec4(inverseRangeSquared)
	word.Colors[bit][3] = coneScale
	for channel, candela := range light.PeakIntensity() {
		// An infinity would turn the zero of a light that misses into a NaN.
		if candela > 0 {
			word.Colors[bit][channel] = min(candela, 1e18)
		}
	}
	word.Cones[bit] = direction.Vec4(coneOffset)
}

// azimuthOf makes the hint perpendicular. Without one it is to the right of a light that stands upright.
func azimuthOf(direction, hint mgl32.Vec3) mgl32.Vec3 {
	if hint == (mgl32.Vec3{}) {
		hint = direction.Cross(scenes.Perpendicular(direction, mgl32.Vec3{0, 1, 0}))
	}
	return scenes.Perpendicular(direction, hint)
}
