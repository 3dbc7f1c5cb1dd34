// Code generated from shaders/glsl/lighting/layout.glsl. DO NOT EDIT.

package spirv

const LightModeForward = 0
const LightModeTiled = 1
const LightModeClustered = 2

// Bits of the specialisation constant LightFeatures.
const LightFeatureFixtures = 1    // some light has a radius, a profile or a cookie
const LightFeatureShadows = 2     // some light may have a shadow
const LightFeatureIlluminance = 4 // sum lux in place of radiance

const LightTileShift = 4
const LightCellShift = 5
const LightSlices = 24

// The first three slabs span the whole view in X, Y and Z. Those of the columns,
// the rows and the slices follow.
const LightViewSlabs = 3
const LightSlabsPerGroup = 64
const LightTilesPerGroup = 8

// Margins that keep culling on the safe side of rounding.
const LightReachMargin = 1e-3    // of a light's range, and of a slice's depth
const LightPositionMargin = 2e-6 // of the size of the coordinates
const LightConeMargin = 4e-6     // in the cosine of the outer angle
// LightEndless stands for the range of a light that has none.
const LightEndless = 1e18

type Light struct {
	Position            [3]float32
	InverseRangeSquared float32
	Intensity           [3]float32
	ConeScale           float32 // the cone's falloff is (cosine·coneScale + coneOffset)², clamped
	Direction           [3]float32
	ConeOffset          float32
	Azimuth             [3]float32
	Radius              float32
	Profile             uint32 // where its table starts in Patterns, or 0
	Cookie              uint32 // likewise
	CookieScale         float32
	Shadow              uint32 // 0, or a word that only shadowOf understands
}

type LightGrid struct {
	LocalLights       uint32 // directional lights follow these in the buffer
	DirectionalLights uint32
	Words             uint32 // in each slab's mask: a multiple of 4
	Mode              uint32
	CellShift         uint32
	Columns           uint32
	Rows              uint32
	Slices            uint32
	SliceScale        float32 // the slice is sliceScale·log2(z) + sliceBias; without the logarithm if orthographic
	SliceBias         float32
	Near              float32
	Far               float32
	TileCapacity      uint32
}

// LightBatch is the words of the masks that one pass sums.
type LightBatch struct {
	FirstWord uint32
	EndWord   uint32
}
