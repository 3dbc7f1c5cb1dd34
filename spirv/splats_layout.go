// Code generated from shaders/glsl/splats/layout.glsl. DO NOT EDIT.

package spirv

// A chunk is the splats of one workgroup. It is stored as planes of 16 bytes a splat.
const SplatChunkSize = 256

// A stored scale is (log2(scale) - SplatMinLogScale) * SplatScaleSteps.
const SplatMinLogScale = -40.0
const SplatScaleSteps = 1024.0

// SplatRecordSize is the bytes of a projected splat: one sector of a GPU's cache.
const SplatRecordSize = 32

// A tile is the pixels that 32 threads blend, and a workgroup blends a column of
// four. A bin holds 4×4 tiles, unless it has been enlarged. A wide tile is twice as wide.
const SplatTileSize = 8
const SplatBinSize = 4 * SplatTileSize

const SplatPlanGroupSize = 256

// SplatMinSlabs is also the number of cells that a thread plans.
const SplatMinSlabs = 16

// A list is sorted in runs of about SplatRunLength entries.
const SplatRunLength = 768

// SplatQuadsPerInstance keeps instances large, which is what vertex hardware likes.
const SplatQuadsPerInstance = 256

// SplatAreaUnits is how many of the units that quads are measured in make a picture.
const SplatAreaUnits = 16

// The blend modes, as scenes.SplatBlend numbers them, and the other bits of a style.
const SplatNormal = 0
const SplatVolumetric = 1
const SplatLuminous = 2
const SplatAdditive = 3
const SplatMax = 4
const SplatOpaque = 5
const SplatBlendMask = 7
const SplatRelit = 8
const SplatSegment = 16

// Bits of the specialisation constant SplatFeatures. Bit i, up to SplatOpaque, says that some object has that mode.
const SplatFeatureRelit = 0x40
const SplatFeatureSegments = 0x80
const SplatFeatureUnsorted = 0x100
const SplatFeatureMeshes = 0x200
const SplatFeatureVeils = 0x400
const SplatFeatureBehindGlass = 0x800
const SplatFeatureDense = 0x1000 // an opacity may pass 1, which the blend for captures does not cap
const SplatFeaturePartlyRelit = 0x2000

// Those that make splats light, those beyond the blend for captures, and those that need more of a splat than its record.
const SplatLightFeatures = 1<<SplatVolumetric | 1<<SplatLuminous | 1<<SplatAdditive | 1<<SplatMax
const SplatStyledFeatures = SplatLightFeatures | 1<<SplatOpaque | SplatFeatureSegments | SplatFeatureDense
const SplatTraitFeatures = SplatStyledFeatures | SplatFeatureRelit

// Where quads take their order from.
const SplatOrderOfSeen = 0    // near to far
const SplatOrderOfAll = 1     // far to near
const SplatOrderOfStorage = 2 // the first is taken as the nearest

// SplatPage describes a dispatch over some chunks of one object.
type SplatPage struct {
	ToCamera       [3][4]float32 // rows
	Eye            [4]float32    // in the object's space; w is 0 for an orthographic view
	FirstChunk     uint32        // among all objects' chunks
	Planes         uint32
	ShDegree       uint32
	Antialiased    uint32
	FilterVariance float32
	Opacity        float32
	Style          uint32
	Amount         float32 // the absorption of a volume, or the captured light of a relit object
}

// SplatLens is how a light's camera space becomes clip space.
type SplatLens struct {
	Focal        float32
	DepthScale   float32
	DepthBias    float32
	Orthographic uint32
	Shell        float32 // how thick a surface of splats may be
	Unused       [3]uint32
}

// SplatDepths is what follows from the view: mostly how camera-space Z becomes a sort key and a slab.
type SplatDepths struct {
	JacobianBox [4]float32 // the least and greatest pixel at which the Jacobian is taken
	NearCull    float32
	KeyOffset   float32 // a key is the bits of z + keyOffset, which is positive
	FirstKey    uint32  // where the first slab starts
	SlabScale   float32 // one over the keys that the slabs span
}

// SplatTables holds the addresses and sizes of one frame graph's buffers.
type SplatTables struct {
	Projected         uint64
	Keys              uint64
	Boxes             uint64
	Entries           uint64
	Sorted            uint64
	Traits            uint64
	BinShift          [2]uint32 // log2 of a bin's size in pixels
	BinColumns        uint32
	Bins              uint32
	SlabShift         uint32 // log2 of the slabs in a bin
	MaskBits          uint32 // of an entry, below the splat's index
	Capacity          uint32 // in entries
	MaxLength         uint32 // of a list
	BatchLength       uint32 // a multiple of 4
	BlendGroupsPerBin uint32
	Exposure          float32 // that the light of splats is summed at
	Shrink            float32 // of the picture, from the one that it stands in for
}

// SplatVeils holds the addresses of common/veils.glsl.
type SplatVeils struct {
	Heads uint64
	Veils uint64
}

// SplatLaunches holds the indirect dispatches of a frame of tiles.
type SplatLaunches struct {
	SortGroups  [3]uint32
	Runs        uint32
	BlendGroups [3]uint32
	Unused      uint32
}

// SplatNeeds is what a frame tells the host.
type SplatNeeds struct {
	Entries     float32 // of tiles
	LongestList uint32
	LackedRoom  uint32 // for either of those, so that no tile was drawn
	Overdrawn   uint32 // so that no quad was drawn
}
