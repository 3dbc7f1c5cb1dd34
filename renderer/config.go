package renderer

import (
	"fmt"

	"driftview/lighting"
	"driftview/renderer/shadows"
	"driftview/scenes"
	"driftview/spirv"
	"driftview/splats"
)

// Shading is where opaque surfaces are lit. All three call one function, and
// agree within 45 dB.
type Shading uint8

// The kinds of shading.
const (
	// AutoShading is ComputeShading, the fastest on every device measured.
	AutoShading Shading = iota
	// ForwardShading lights in the mesh pass, after a pass for depth. Blended
	// surfaces always go this way.
	ForwardShading
	// DeferredShading lights a G-buffer in a full-screen raster pass.
	DeferredShading
	// ComputeShading lights a G-buffer in a dispatch.
	ComputeShading
)

// Visibility is how the meshes that cannot be seen are left out. It changes the
// speed, never the picture.
type Visibility uint8

// The kinds of visibility.
const (
	// AutoVisibility is DirectDraws for a small scene, and else OcclusionCulling behind coarse surfaces only.
	AutoVisibility Visibility = iota
	// DirectDraws tests bounds against the frustum on the CPU.
	DirectDraws
	// FrustumCulling does so in a dispatch, which writes indirect draws.
	FrustumCulling
	// OcclusionCulling also drops what lies behind the surfaces that the last frame showed.
	OcclusionCulling
)

// ToneMap brings radiance into the range of a display.
type ToneMap uint8

// The tone maps.
const (
	// Neutral is Khronos PBR Neutral, which keeps base colours true.
	Neutral ToneMap = spirv.ToneMapNeutral
	// ACES is filmic, with more contrast and a shift of bright hues.
	ACES ToneMap = spirv.ToneMapACES
	// NoToneMap clamps.
	NoToneMap ToneMap = spirv.ToneMapNone
)

// Show is what the meshes' pixels tell.
type Show uint8

// The picture, and the debug views.
const (
	ShowPicture Show = spirv.ShowPicture
	// ShowLightCount is the length of each pixel's light list, in false colour.
	ShowLightCount Show = spirv.ShowLightCount
	ShowSlices     Show = spirv.ShowSlices
	// ShowOverflow is red in the tiles whose lights did not fit.
	ShowOverflow Show = spirv.ShowOverflow
	ShowNormals  Show = spirv.ShowNormals
	ShowAlbedo   Show = spirv.ShowAlbedo
	ShowDepth    Show = spirv.ShowDepth
	// ShowIlluminance is the lux of direct light, in false colour.
	ShowIlluminance Show = spirv.ShowIlluminance

	showLogLuminance Show = spirv.ShowLogLuminance
)

// MaxSamples bounds [RendererConfig.Samples].
const MaxSamples = 1024

// RendererConfig holds every choice of how a scene is drawn. Start from [DefaultConfig].
type RendererConfig struct { //nolint:revive // the name that the manual uses
	// LightingMode, Binner and TileCapacity change the speed, never the picture.
	LightingMode lighting.Mode
	Binner       lighting.Binner
	TileCapacity int
	Shading      Shading
	Visibility   Visibility

	Shadows bool
	// ShadowSlots is how many point and spot lights can have a shadow at once.
	ShadowSlots int

	SplatRaster splats.Raster
	SplatSort   splats.Sort
	// SplatStyle is for the objects that do not override it.
	SplatStyle scenes.SplatStyle
	// SHDegree is the highest band of the splats' view-dependent colour that is drawn.
	SHDegree int
	// DraftSplats leaves out most splats that are smaller than a pixel, for a moving view on a slow device.
	DraftSplats bool

	// Samples anti-aliases meshes by drawing the frame this many times.
	Samples int
	// Exposure is in stops. At 0 a radiance of 1 cd/m² is 1.0. See [Renderer.Meter].
	Exposure float32
	ToneMap  ToneMap
	// Background is sRGB-encoded. Transparent leaves it out, and gives straight alpha.
	Background  [3]uint8
	Transparent bool
	// EnvironmentIntensity multiplies the scene's environment, and
	// EnvironmentRotation turns it by degrees about +Y.
	EnvironmentIntensity, EnvironmentRotation float32

	Show Show
	// MaxLux is the top of the scale of ShowIlluminance. See [Renderer.MeterLux].
	MaxLux float32

	// batchSize is a field so that tests can cut few lights into many batches.
	batchSize int
	// sumsIlluminance makes the meter read lux.
	sumsIlluminance bool
	// endsBehindGlass makes a canvas an overview.
	endsBehindGlass bool
}

// DefaultConfig returns the settings that `driftview render` starts from.
func DefaultConfig() RendererConfig {
	return RendererConfig{
		TileCapacity: lighting.DefaultTileCapacity,
		Shadows:      true, ShadowSlots: shadows.DefaultSlots,
		SHDegree:             scenes.MaxSHDegree,
		SplatStyle:           scenes.DefaultSplatStyle(),
		Samples:              4,
		EnvironmentIntensity: 1,
		MaxLux:               1000,
		batchSize:            lighting.BatchSize,
	}
}

func (c *RendererConfig) check() error {
	for _, limit := range []struct {
		name             string
		value, low, high int
	}{
		{"TileCapacity", c.TileCapacity, 1, lighting.MaxTileCapacity},
		{"ShadowSlots", c.ShadowSlots, 0, shadows.MaxSlots},
		{"SHDegree", c.SHDegree, 0, scenes.MaxSHDegree},
		{"Samples", c.Samples, 1, MaxSamples},
		{"the batch size, which DefaultConfig sets,", c.batchSize, 128, lighting.BatchSize},
	} {
		if limit.value < limit.low || limit.value > limit.high {
			return fmt.Errorf("%s is %d, and must be from %d to %d", limit.name, limit.value, limit.low, limit.high)
		}
	}
	return nil
}
