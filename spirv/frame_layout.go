// Code generated from shaders/glsl/frame/layout.glsl. DO NOT EDIT.

package spirv

const ToneMapNeutral = 0
const ToneMapACES = 1
const ToneMapNone = 2

// What the shading passes show.
const ShowPicture = 0
const ShowLightCount = 1
const ShowSlices = 2
const ShowOverflow = 3
const ShowNormals = 4
const ShowAlbedo = 5
const ShowDepth = 6
const ShowIlluminance = 7
const ShowLogLuminance = 8 // for the exposure meter: the logarithm in red, and 1 in green if the surface is lit

// False colours have this many stops, evenly spaced in the logarithm of the value.
const HeatStops = 7

// Bits of MeshMaterial.flags. Bit i, below MaterialMaps, says that map i is there.
const MaterialMaps = 5
const MaterialUnlit = 32

// What a mesh pass does with alpha.
const CoverageOpaque = 0
const CoverageMasked = 1  // keeps what reaches the cutoff
const CoverageBlended = 2 // keeps what does not

const ShadeGroupSize = 8
const ResolveGroupSize = 16

type Look struct {
	Background        [3]float32 // sRGB-encoded
	BackgroundAlpha   float32
	EnvironmentTurn   [2]float32 // cosine and sine
	EnvironmentScale  float32
	EnvironmentLevels float32
	Exposure          float32 // a factor
	ToneMap           uint32
	DepthRange        [2]float32    // that ShowDepth spans
	Heat              [7][4]float32 // HeatStops sRGB-encoded colours, each with the base-2 logarithm of its value
}

type MeshMaterial struct {
	BaseColor         [4]float32
	Emissive          [3]float32
	AlphaCutoff       float32
	Metallic          float32
	Roughness         float32
	NormalScale       float32
	OcclusionStrength float32
	MapRows           [10][4]float32 // two rows of each map's transform, with its UV set in the last element
	Unused            [3]uint32
	Flags             uint32
}

type ResolveStep struct {
	Index uint32
	Count uint32
}

// ShadowView is a camera at a light, and where its picture lies in the atlas.
type ShadowView struct {
	PixelX    [4]float32 // planes that give a point's pixel in the atlas, times w
	PixelY    [4]float32
	Depth     [4]float32 // times w
	W         [4]float32
	Area      [4]float32 // the least and greatest pixel that may be sampled
	Origin    [3]float32 // points are taken relative to this, for precision
	TexelSize float32    // in metres, at w = 1
}

// A light's shadow word is its first view shifted left by this, and the number of its views.
const ShadowCountBits = 4
const ShadowCubeFaces = 6

// ShadowMargin is the pixels at the edge of a view that only the filter reads.
const ShadowMargin = 4
