package renderer

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/spirv"
)

// HeatStop is a value and its sRGB colour on a false-colour scale. Between two
// stops the encoded colour follows the logarithm of the value.
type HeatStop struct {
	Value float32
	Color [3]uint8
}

// heatColors grow steadily lighter, so that they read in order in greyscale too.
var heatColors = [spirv.HeatStops][3]uint8{
	{16, 12, 48}, {40, 56, 160}, {16, 128, 152}, {64, 168, 72}, {240, 152, 32}, {255, 216, 96}, {255, 255, 255},
}

// HeatScale is the false colours of the config's debug view, or nil if it has none.
func (c RendererConfig) HeatScale() []HeatStop {
	var values [spirv.HeatStops]float32
	unit := float32(1)
	switch c.Show {
	case ShowLightCount:
		values = [...]float32{1, 4, 16, 64, 256, 1024, 4096}
	case ShowIlluminance:
		values, unit = [...]float32{1, 3, 10, 30, 100, 300, 1000}, c.MaxLux/1000
	default:
		return nil
	}
	stops := make([]HeatStop, len(values))
	for i, value := range values {
		stops[i] = HeatStop{value * unit, heatColors[i]}
	}
	return stops
}

func unitColor(color [3]uint8) mgl32.Vec3 {
	return mgl32.Vec3{float32(color[0]), float32(color[1]), float32(color[2])}.Mul(1.0 / 255)
}

func newLook(config RendererConfig, env *environment) spirv.Look {
	sin, cos := math.Sincos(float64(mgl32.DegToRad(config.EnvironmentRotation)))
	look := spirv.Look{
		Background:      unitColor(config.Background),
		BackgroundAlpha: float32(flag(!config.Transparent)),
		EnvironmentTurn: [2]float32{float32(cos), float32(sin)},
		Exposure:        float32(math.Exp2(float64(config.Exposure))),
		ToneMap:         uint32(config.ToneMap),
	}
	if env != nil {
		look.EnvironmentScale, look.EnvironmentLevels = env.scale*config.EnvironmentIntensity, float32(env.specular.Levels)
	}
	for i, stop := range config.HeatScale() {
		look.Heat[i] = unitColor(stop.Color).Vec4(float32(math.Log2(float64(stop.Value))))
	}
	return look
}
