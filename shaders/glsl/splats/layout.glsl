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

// SplatPage describes a dispatch over some chunks of one object.
struct SplatPage {
    vec4 toCamera[3]; // rows
    vec4 eye;         // in the object's space; w is 0 for an orthographic view
    uint firstChunk;  // among all objects' chunks
    uint planes;
    uint shDegree;
    uint antialiased;
    float filterVariance;
    uint unused[3];
};

// SplatDepths says how camera-space Z becomes a sort key and a slab.
struct SplatDepths {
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
    uvec2 binShift; // log2 of a bin's size in pixels
    uint binColumns;
    uint bins;
    uint slabShift; // log2 of the slabs in a bin
    uint maskBits;  // of an entry, below the splat's index
    uint capacity;  // in entries
    uint maxLength; // of a list
    uint batchLength; // a multiple of 4
    uint blendGroupsPerBin;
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
