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

// A material's maps. Those from PlainMaps on belong to glTF's extensions.
const BaseColorMap = 0
const MetallicRoughnessMap = 1
const NormalMap = 2
const OcclusionMap = 3
const EmissiveMap = 4
const PlainMaps = 5
const SpecularMap = 5
const SpecularColorMap = 6
const CoatMap = 7
const CoatRoughnessMap = 8
const CoatNormalMap = 9
const SheenColorMap = 10
const SheenRoughnessMap = 11
const TransmissionMap = 12
const ThicknessMap = 13
const FilmMap = 14
const FilmThicknessMap = 15
const MaterialMaps = 16

// Bits of MeshMaterial.flags and of the specialisation constant MeshFeatures.
// Bit i, below MaterialMaps, says that map i is there.
const MeshUnlit = 0x10000
const MeshGlows = 0x20000
const MeshSecondUVs = 0x40000
const MeshCoat = 0x80000
const MeshSheen = 0x100000
const MeshGlass = 0x200000
const MeshGlossiness = 0x400000 // it stands for roughness, times the alpha of SpecularColorMap
const MeshFilm = 0x800000

// These come from the mesh, and are only in MeshFeatures.
const MeshNormals = 0x1000000
const MeshTangents = 0x2000000
const MeshColors = 0x4000000
const MeshLines = 0x8000000
const MeshPoints = 0x10000000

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
	// Where the view is a window of a larger picture: see renderer/overview.go.
	WholeArea     [4]float32 // the picture's corner and size, in the view's pixels
	OverviewLevel float32    // log2 of its size over the overview's
	WindowReach   float32    // how far from any pixel that counts the window is sure to go on
	Unused        [2]float32
}

type MeshMaterial struct {
	BaseColor         [4]float32
	Emissive          [3]float32
	AlphaCutoff       float32
	Metallic          float32
	Roughness         float32
	NormalScale       float32
	OcclusionStrength float32
	EncodedColor      [3]float32 // baseColor in sRGB
	Flags             uint32
	MapRows           [32][4]float32 // two rows of each map's transform, with its UV set in the last element
	Reflectance       [3]float32     // of the dielectric, head on
	Specular          float32
	SheenColor        [3]float32
	SheenRoughness    float32
	Absorption        [3]float32 // halvings per metre
	Thickness         float32
	Coat              float32
	CoatRoughness     float32
	CoatNormalScale   float32
	Transmission      float32
	FilmThickness     [2]float32 // the least and greatest, in nanometres
	Film              float32
	FilmIOR           float32
	Unused            [3]float32
	InverseIOR        float32
}

// VeilPool is where a pass keeps the fragments of blended meshes.
type VeilPool struct {
	Taken      uint64 // the address of a count, which goes on past the capacity
	Heads      uint64
	Veils      uint64 // the first place is never used
	Capacity   uint32
	ProbeTurns uint32 // above one where the driver may stop loops
}

// The count of a pass whose sort the driver has cut short.
const VeilsUnsorted = 0x7FFFFFFF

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
