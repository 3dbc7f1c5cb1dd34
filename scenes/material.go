package scenes

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"
)

// AlphaMode says what a material's alpha means.
type AlphaMode uint8

// The alpha modes of glTF.
const (
	AlphaOpaque AlphaMode = iota
	AlphaMask
	AlphaBlend
)

// Material is glTF's metallic-roughness material. A nil texture counts as white.
type Material struct {
	Name              string
	BaseColor         mgl32.Vec4
	Metallic          float32
	Roughness         float32
	Emissive          mgl32.Vec3 // cd/m²
	NormalScale       float32
	OcclusionStrength float32
	AlphaMode         AlphaMode
	AlphaCutoff       float32
	DoubleSided       bool
	// Unlit shows the base colour as it is: no light, exposure or tone map.
	Unlit bool

	BaseColorTexture         *Texture // sRGB, with linear alpha
	MetallicRoughnessTexture *Texture // roughness in green, metalness in blue
	NormalTexture            *Texture
	OcclusionTexture         *Texture // in red
	EmissiveTexture          *Texture // sRGB

	// The rest are glTF's material extensions. Zero leaves each out.

	// IOR is the index of refraction, 1 or more. Zero means [DefaultIOR], and
	// glTF's own zero is +Inf here.
	IOR          float32
	Specular     *Specular
	Clearcoat    Clearcoat
	Sheen        Sheen
	Iridescence  Iridescence
	Transmission Transmission
	Volume       Volume
	// SpecularGlossiness replaces Metallic, Roughness and their texture. BaseColor
	// and its texture are then the diffuse colour.
	SpecularGlossiness *SpecularGlossiness
}

// DefaultIOR reflects 4% head on.
const DefaultIOR = 1.5

// Specular scales and tints a dielectric's reflection. Nil is 1 and white.
type Specular struct {
	Factor       float32
	Color        mgl32.Vec3
	Texture      *Texture // in alpha
	ColorTexture *Texture // sRGB
}

// Clearcoat is a varnish over all the rest.
type Clearcoat struct {
	Factor, Roughness float32
	NormalScale       float32
	Texture           *Texture // in red
	RoughnessTexture  *Texture // in green
	NormalTexture     *Texture
}

// Sheen is the glow of cloth at grazing angles.
type Sheen struct {
	Color            mgl32.Vec3
	Roughness        float32
	ColorTexture     *Texture // sRGB
	RoughnessTexture *Texture // in alpha
}

// Iridescence is a thin film on the base, like soap or oil.
type Iridescence struct {
	Factor, IOR float32
	// The thickness is in nanometres. Without a texture it is the greatest.
	MinThickness, MaxThickness float32
	Texture                    *Texture // in red
	ThicknessTexture           *Texture // in green
}

// Transmission is the share of a dielectric's diffuse light that passes through instead.
type Transmission struct {
	Factor  float32
	Texture *Texture // in red
}

// Volume makes a transmitting surface the boundary of a solid, which refracts and absorbs.
type Volume struct {
	// Thickness is in the mesh's own units. Zero is a thin wall.
	Thickness        float32
	ThicknessTexture *Texture // in green
	// White light turns to AttenuationColor over AttenuationDistance metres. A
	// distance of zero absorbs nothing.
	AttenuationColor    mgl32.Vec3
	AttenuationDistance float32
}

// SpecularGlossiness is the older way to describe a finish.
type SpecularGlossiness struct {
	Specular   mgl32.Vec3
	Glossiness float32
	Texture    *Texture // specular in sRGB, glossiness in alpha
}

// NewMaterial returns glTF's default material: white, metallic and rough.
func NewMaterial() *Material {
	return &Material{
		BaseColor:         mgl32.Vec4{1, 1, 1, 1},
		Metallic:          1,
		Roughness:         1,
		NormalScale:       1,
		OcclusionStrength: 1,
		AlphaCutoff:       0.5,
	}
}

// Texture is an image and the way a material reads it.
type Texture struct {
	// Image starts at (0, 0) and has no row padding. Textures may share one.
	Image   *image.NRGBA
	Sampler Sampler
	// UVSet indexes [Mesh.UVs].
	UVSet int
	// Transform maps (u, v, 1) to the coordinates that are read.
	Transform mgl32.Mat3
}

// NewTexture reads pixels with the default sampler and the first UV set.
func NewTexture(pixels *image.NRGBA) *Texture {
	return &Texture{Image: pixels, Transform: mgl32.Ident3()}
}

// Wrap says what lies outside an image.
type Wrap uint8

// The wrap modes of glTF.
const (
	WrapRepeat Wrap = iota
	WrapClamp
	WrapMirror
)

// Sampler is a texture's filtering. Its zero value repeats and is trilinear.
type Sampler struct {
	WrapU, WrapV   Wrap
	NearestMagnify bool
	NearestMinify  bool
	NoMipmaps      bool
}
