package renderer

import (
	"image"
	"math"
	"slices"

	"github.com/x448/float16"

	"driftview/internal/gpu"
	"driftview/lighting"
	"driftview/scenes"
	"driftview/splats"
)

const (
	// meterSize is the longer side of the small picture that is metered.
	meterSize = 160
	// glowMeterSize is that for splats that emit. A small picture would smear bright points into a dim haze.
	glowMeterSize = 2048
	// middleGrey is where the mean of the lit surfaces is put.
	middleGrey = 0.18
	// highlightShare of the surfaces may exceed maxHighlight, and count as no
	// brighter than the rest, so that glints and lamps do not darken the picture.
	highlightShare = 0.03
	maxHighlight   = 1.5
)

// Meter returns the exposure, in stops, that shows a view's lit surfaces and glowing splats well. It is
// the same whatever the config's lighting mode, shading, samples and exposure.
func (r *Renderer) Meter(config RendererConfig, view scenes.View) (float32, error) {
	levels, highlight, err := r.measure(config, view)
	if len(levels) == 0 {
		return 0, err
	}
	var sum float64
	for _, level := range levels {
		sum += min(level, highlight)
	}
	return float32(math.Log2(min(middleGrey*float64(len(levels))/sum, maxHighlight/highlight))), nil
}

// MeterLux returns the power of ten that best serves as a view's [RendererConfig.MaxLux].
func (r *Renderer) MeterLux(config RendererConfig, view scenes.View) (float32, error) {
	config.sumsIlluminance = true
	levels, highlight, err := r.measure(config, view)
	if len(levels) == 0 {
		return config.MaxLux, err
	}
	return float32(math.Pow(10, math.Ceil(math.Log10(highlight)))), nil
}

// LuxAt is the illuminance of direct light on the mesh under a pixel. It is zero
// where there is none, and good to about 1%.
func (r *Renderer) LuxAt(config RendererConfig, view scenes.View, pixel image.Point) (float64, error) {
	config.sumsIlluminance = true
	levels, err := r.levels(config, view.Window(image.Rectangle{Min: pixel, Max: pixel.Add(image.Pt(1, 1))}), view)
	if len(levels) == 0 {
		return 0, err
	}
	return levels[0], nil
}

// measure returns the levels of a small picture of the view, and the one above
// which they are highlights.
func (r *Renderer) measure(config RendererConfig, view scenes.View) (levels []float64, highlight float64, err error) {
	size := meterSize
	if r.splatFeatures(config).Emits() {
		size = glowMeterSize
	}
	step := gpu.DivCeil(max(view.Width, view.Height), size)
	levels, err = r.levels(config, view.Resampled(gpu.DivCeil(view.Width, step), gpu.DivCeil(view.Height, step)), view)
	if len(levels) == 0 {
		return nil, 0, err
	}
	slices.Sort(levels)
	return levels, levels[int((1-highlightShare)*float64(len(levels)))], nil
}

// levels returns the luminance of the lit pixels of view, which stands in for whole.
func (r *Renderer) levels(config RendererConfig, view, whole scenes.View) (levels []float64, err error) {
	if !r.shades(config) && (config.sumsIlluminance || !r.splatFeatures(config).Emits()) {
		return nil, nil
	}
	config.Show, config.Samples, config.Exposure = showLogLuminance, 1, 0
	config.SplatSort = splats.SortOnGPU
	config.LightingMode, config.Binner, config.Shading = lighting.Clustered, lighting.OnGPU, ComputeShading
	canvas, err := r.NewCanvas(config, view.Width, view.Height)
	if err != nil {
		return nil, err
	}
	defer canvas.Close()
	if err := canvas.step(Step{View: view, Whole: whole}); err != nil {
		return nil, err
	}
	texels := gpu.Cast[[4]float16.Float16](canvas.readback.Bytes())[:view.Width*view.Height]
	for i := 0; i < len(texels); i += len(texels)/(4*meterSize*meterSize) | 1 {
		if weight := texels[i][1].Float32(); weight > 0 {
			levels = append(levels, math.Exp2(float64(texels[i][0].Float32()/weight)))
		}
	}
	return levels, nil
}
