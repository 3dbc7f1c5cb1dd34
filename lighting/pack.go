package lighting

import (
	"cmp"
	"math"
	"slices"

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

// inMortonOrder returns the point and spot lights along a Z curve, and then the directional ones.
func inMortonOrder(lights []scenes.Light) []scenes.Light {
	bounds := scenes.EmptyBounds()
	for i := range lights {
		bounds = bounds.Include(lights[i].Position)
	}
	const bitsPerAxis = 14
	size := bounds.Size()
	scale := (1<<bitsPerAxis - 1) / max(size[0], size[1], size[2], 1e-30)

	type entry struct {
		code  uint64
		index int
	}
	order := make([]entry, len(lights))
	for i := range lights {
		order[i] = entry{math.MaxUint64, i}
		if lights[i].Kind != scenes.DirectionalLight {
			cell := lights[i].Position.Sub(bounds.Min).Mul(scale)
			order[i].code = 0
			for bit := range 3 * bitsPerAxis {
				order[i].code |= uint64(cell[bit%3]) >> (bit / 3) & 1 << bit
			}
		}
	}
	slices.SortFunc(order, func(a, b entry) int { return cmp.Or(cmp.Compare(a.code, b.code), a.index-b.index) })
	sorted := make([]scenes.Light, len(lights))
	for id, e := range order {
		sorted[id] = lights[e.index]
	}
	return sorted
}
