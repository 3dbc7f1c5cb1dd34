#ifndef LIGHTING_LAYOUT
#define LIGHTING_LAYOUT

const uint LightModeForward = 0;
const uint LightModeTiled = 1;
const uint LightModeClustered = 2;

// Bits of the specialisation constant LightFeatures.
const uint LightFeatureFixtures = 1;    // some light has a radius, a profile or a cookie
const uint LightFeatureShadows = 2;     // some light may have a shadow
const uint LightFeatureIlluminance = 4; // sum lux in place of radiance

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

struct Light {
    vec3 position;
    float inverseRangeSquared;
    vec3 intensity;
    float coneScale; // the cone's falloff is (cosine·coneScale + coneOffset)², clamped
    vec3 direction;
    float coneOffset;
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
