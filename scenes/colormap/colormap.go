// Package colormap turns numbers into colours.
//
// Each map is a curve through Oklab (Björn Ottosson, 2020) whose lightness changes at
// an even rate, so that equal steps in the data look equal, also in grey and to
// colour-blind eyes. Where a curve leaves sRGB it gives up chroma, never lightness.
package colormap

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"driftview/internal/srgb"
)

// Names lists the maps, the default first.
var Names = []string{"aurora", "ember", "gray", diverging}

const diverging = "blue-red"

// curves follows Names. Each gives lightness, chroma and hue in degrees, for t from 0 to 1.
var curves = []func(t float64) (lightness, chroma, hue float64){
	func(t float64) (float64, float64, float64) { return 0.34 + 0.58*t, 0.12 + 0.06*t*t, 305 - 202*t },
	func(t float64) (float64, float64, float64) {
		return 0.25 + 0.72*t, 0.06 + 0.13*math.Sin(math.Pi*t), 295 + 170*t
	},
	func(t float64) (float64, float64, float64) { return 0.25 + 0.75*t, 0, 0 },
	func(t float64) (float64, float64, float64) {
		away, hue := math.Abs(2*t-1), 260.0
		if t > 0.5 {
			hue = 28
		}
		return 0.95 - 0.47*away, 0.18 * away, hue
	},
}

// Missing is the colour of a value that is not a number.
var Missing = mgl32.Vec3{0.5, 0.5, 0.5}

// Steps is the number of colours in a map. It is odd, so that one is the middle.
const Steps = 255

// A Map holds sRGB-encoded colours, from the low end to the high one.
type Map struct {
	Colors [Steps]mgl32.Vec3
	// Diverges marks a map whose middle stands for zero.
	Diverges bool
}

// New returns the map of that name, or else the default.
func New(name string) *Map {
	m, curve := &Map{Diverges: name == diverging}, curves[max(slices.Index(Names, name), 0)]
	for i := range m.Colors {
		lightness, chroma, hue := curve(float64(i) / (Steps - 1))
		light := linearRGB(lightness, chroma, hue)
		for chroma > 0 && (slices.Min(light[:]) < 0 || slices.Max(light[:]) > 1) {
			chroma -= 0.0005
			light = linearRGB(lightness, chroma, hue)
		}
		for channel, value := range light {
			m.Colors[i][channel], _ = srgb.Encode(float32(mgl64.Clamp(value, 0, 1)))
		}
	}
	return m
}

// At is the colour a share of the way along the map. Past an end it is that end's.
func (m *Map) At(share float64) mgl32.Vec3 {
	if math.IsNaN(share) {
		return Missing
	}
	return m.Colors[int(mgl64.Clamp(share, 0, 1)*(Steps-1)+0.5)]
}

// Oklab's definition: two matrices with a cube between them.
var (
	labToCones = mgl64.Mat3FromRows(
		mgl64.Vec3{1, 0.3963377774, 0.2158037573},
		mgl64.Vec3{1, -0.1055613458, -0.0638541728},
		mgl64.Vec3{1, -0.0894841775, -1.2914855480})
	conesToRGB = mgl64.Mat3FromRows(
		mgl64.Vec3{4.0767416621, -3.3077115913, 0.2309699292},
		mgl64.Vec3{-1.2684380046, 2.6097574011, -0.3413193965},
		mgl64.Vec3{-0.0041960863, -0.7034186147, 1.7076147010})
)

func linearRGB(lightness, chroma, hue float64) mgl64.Vec3 {
	sin, cos := math.Sincos(mgl64.DegToRad(hue))
	cones := labToCones.Mul3x1(mgl64.Vec3{lightness, chroma * cos, chroma * sin})
	for i, root := range cones {
		cones[i] = root * root * root
	}
	return conesToRGB.Mul3x1(cones)
}
