#ifndef SPLATS_LAYOUT
#define SPLATS_LAYOUT
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

// A chunk is the splats of one workgroup. It is stored as planes of 16 bytes a splat.
const uint SplatChunkSize = 256;
// A stored scale is (log2(scale) - SplatMinLogScale) * SplatScaleSteps.
const float SplatMinLogScale = -40.0;
const float SplatScaleSteps = 1024.0;

// SplatRecordSize is the bytes of a projected splat: one sector of a GPU's cache.
const uint SplatRecordSize = 32;

// A tile is the pixels that 32 threads blend, and a workgroup blends a column of
// four. A bin holds 4×4 tiles, unless it has been enlarged. A wide tile is twice as wide.
const uint SplatTileSize = 8;
const uint SplatBinSize = 4 * SplatTileSize;

const uint SplatPlanGroupSize = 256;
// SplatMinSlabs is also the number of cells that a thread plans.
const uint SplatMinSlabs = 16;
// A list is sorted in runs of about SplatRunLength entries.
const uint SplatRunLength = 768;

// SplatQuadsPerInstance keeps instances large, which is what vertex hardware likes.
const uint SplatQuadsPerInstance = 256;

// SplatAreaUnits is how many of the units that quads are measured in make a picture.
const uint SplatAreaUnits = 16;

// The blend modes, as scenes.SplatBlend numbers them, and the other bits of a style.
const uint SplatNormal = 0;
const uint SplatVolumetric = 1;
const uint SplatLuminous = 2;
const uint SplatAdditive = 3;
const uint SplatMax = 4;
const uint SplatOpaque = 5;
const uint SplatBlendMask = 7;
const uint SplatRelit = 8;
const uint SplatSegment = 16;

// Bits of the specialisation constant SplatFeatures. Bit i, up to SplatOpaque, says that some object has that mode.
const uint SplatFeatureRelit = 0x40;
const uint SplatFeatureSegments = 0x80;
const uint SplatFeatureUnsorted = 0x100;
const uint SplatFeatureMeshes = 0x200;
const uint SplatFeatureVeils = 0x400;
const uint SplatFeatureBehindGlass = 0x800;
const uint SplatFeatureDense = 0x1000; // an opacity may pass 1, which the blend for captures does not cap
const uint SplatFeaturePartlyRelit = 0x2000;
// Those that make splats light, those beyond the blend for captures, and those that need more of a splat than its record.
const uint SplatLightFeatures = 1 << SplatVolumetric | 1 << SplatLuminous | 1 << SplatAdditive | 1 << SplatMax;
const uint SplatStyledFeatures = SplatLightFeatures | 1 << SplatOpaque | SplatFeatureSegments | SplatFeatureDense;
const uint SplatTraitFeatures = SplatStyledFeatures | SplatFeatureRelit;

// Where quads take their order from.
const uint SplatOrderOfSeen = 0; // near to far
const uint SplatOrderOfAll = 1;  // far to near
const uint SplatOrderOfStorage = 2; // the first is taken as the nearest

// SplatPage describes a dispatch over some chunks of one object.
struct SplatPage {
    vec4 toCamera[3]; // rows
    vec4 eye;         // in the object's space; w is 0 for an orthographic view
    uint firstChunk;  // among all objects' chunks
    uint planes;
    uint shDegree;
    uint antialiased;
    float filterVariance;
    float opacity;
    uint style;
    float amount; // the absorption of a volume, or the captured light of a relit object
};

// SplatLens is how a light's camera space becomes clip space.
struct SplatLens {
    float focal;
    float depthScale;
    float depthBias;
    uint orthographic;
    float shell; // how thick a surface of splats may be
    uint unused[3];
};

// SplatDepths is what follows from the view: mostly how camera-space Z becomes a sort key and a slab.
struct SplatDepths {
    vec4 jacobianBox; // the least and greatest pixel at which the Jacobian is taken
    float nearCull;
    float keyOffset; // a key is the bits of z + keyOffset, which is positive
    uint firstKey;   // where the first slab starts
    float slabScale; // one over the keys that the slabs span
};

// SplatTables holds the addresses and sizes of one frame graph's buffers.
struct SplatTables {
    uint64_t projected;
    uint64_t keys;
    uint64_t boxes;
    uint64_t entries;
    uint64_t sorted;
    uint64_t traits;
    uvec2 binShift; // log2 of a bin's size in pixels
    uint binColumns;
    uint bins;
    uint slabShift; // log2 of the slabs in a bin
    uint maskBits;  // of an entry, below the splat's index
    uint capacity;  // in entries
    uint maxLength; // of a list
    uint batchLength; // a multiple of 4
    uint blendGroupsPerBin;
    float exposure; // that the light of splats is summed at
    float shrink;   // of the picture, from the one that it stands in for
};

// SplatVeils holds the addresses of common/veils.glsl.
struct SplatVeils {
    uint64_t heads;
    uint64_t veils;
};

// SplatLaunches holds the indirect dispatches of a frame of tiles.
struct SplatLaunches {
    uvec3 sortGroups;
    uint runs;
    uvec3 blendGroups;
    uint unused;
};

// SplatNeeds is what a frame tells the host.
struct SplatNeeds {
    float entries; // of tiles
    uint longestList;
    uint lackedRoom; // for either of those, so that no tile was drawn
    uint overdrawn;  // so that no quad was drawn
};

#endif
