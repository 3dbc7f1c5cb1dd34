// Code generated from shaders/glsl/lighting/layout.glsl. DO NOT EDIT.

package spirv

const LightModeForward = 0
const LightModeTiled = 1
const LightModeClustered = 2

// Bits of the specialisation constant LightFeatures.
// None depends on the mode, so all modes run the very same pipeline.
const LightFeatureFixtures = 1      // some light has a radius, a profile or a cookie
const LightFeatureShadows = 2       // some light may have a shadow
const LightFeatureIlluminance = 4   // sum lux in place of radiance
const LightFeatureLocal = 8         // there is a point or spot light
const LightFeatureDirectional = 16  // there is a directional light
const LightFeatureEnvironment = 32  // there is an environment
const LightFeatureSoftware = 64     // the device is a CPU
const LightFeatureLanesInStep = 128 // see common/lanes.glsl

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

// The table of the sheen's albedo has this many cosines across, and roughnesses down.
const SheenTableSize = 32
const SheenMinRoughness = 0.1

// LightWord is the 32 lights of one word of a mask, laid out for a subgroup to
// read side by side. With a struct for each light, that read was most of a frame.
type LightWord struct {
	Spheres [32][4]float32 // the position, and one over the square of the range
	Colors  [32][4]float32 // the intensity, and the cone's scale
	Cones   [32][4]float32 // the direction, and the cone's offset: its falloff is (cosine·scale + offset)², clamped
}

// LightFixture is the rest of a light, which is read only if a LightFeature asks.
type LightFixture struct {
	Azimuth     [3]float32
	Radius      float32
	Profile     uint32 // where its table starts in Patterns, or 0
	Cookie      uint32 // likewise
	CookieScale float32
	Shadow      uint32 // 0, or a word that only shadowOf understands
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
