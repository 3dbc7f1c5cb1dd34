#ifndef LIGHTING_LAYOUT
#define LIGHTING_LAYOUT

const uint LightModeForward = 0;
const uint LightModeTiled = 1;
const uint LightModeClustered = 2;

// Bits of the specialisation constant LightFeatures.
// None depends on the mode, so all modes run the very same pipeline.
const uint LightFeatureFixtures = 1;     // some light has a radius, a profile or a cookie
const uint LightFeatureShadows = 2;      // some light may have a shadow
const uint LightFeatureIlluminance = 4;  // sum lux in place of radiance
const uint LightFeatureLocal = 8;        // there is a point or spot light
const uint LightFeatureDirectional = 16; // there is a directional light
const uint LightFeatureEnvironment = 32; // there is an environment
const uint LightFeatureSoftware = 64;    // the device is a CPU
const uint LightFeatureLanesInStep = 128; // see common/lanes.glsl

const uint LightTileShift = 4;
const uint LightCellShift = 5;
const uint LightSlices = 24;

// The first three slabs span the whole view in X, Y and Z. Those of the columns,
// the rows and the slices follow.
const uint LightViewSlabs = 3;
const uint LightSlabsPerGroup = 64;
const uint LightTilesPerGroup = 8;

// Margins that keep culling on the safe side of rounding.
const float LightReachMargin = 1e-3;    // of a light's range, and of a slice's depth
const float LightPositionMargin = 2e-6; // of the size of the coordinates
const float LightConeMargin = 4e-6;     // in the cosine of the outer angle
// LightEndless stands for the range of a light that has none.
const float LightEndless = 1e18;

// The table of the sheen's albedo has this many cosines across, and roughnesses down.
const uint SheenTableSize = 32;
const float SheenMinRoughness = 0.1;

// LightWord is the 32 lights of one word of a mask, laid out for a subgroup to
// read side by side. With a struct for each light, that read was most of a frame.
struct LightWord {
    vec4 spheres[32]; // the position, and one over the square of the range
    vec4 colors[32];  // the intensity, and the cone's scale
    vec4 cones[32];   // the direction, and the cone's offset: its falloff is (cosine·scale + offset)², clamped
};

// LightFixture is the rest of a light, which is read only if a LightFeature asks.
struct LightFixture {
    vec3 azimuth;
    float radius;
    uint profile; // where its table starts in Patterns, or 0
    uint cookie;  // likewise
    float cookieScale;
    uint shadow; // 0, or a word that only shadowOf understands
};

struct LightGrid {
    uint localLights; // directional lights follow these in the buffer
    uint directionalLights;
    uint words; // in each slab's mask: a multiple of 4
    uint mode;
    uint cellShift;
    uint columns;
    uint rows;
    uint slices;
    float sliceScale; // the slice is sliceScale·log2(z) + sliceBias; without the logarithm if orthographic
    float sliceBias;
    float near;
    float far;
    uint tileCapacity;
};

// LightBatch is the words of the masks that one pass sums.
struct LightBatch {
    uint firstWord;
    uint endWord;
};

#endif
