package colormap

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/srgb"
)

// lightness is CIE L*, which owes nothing to Oklab.
func lightness(c mgl32.Vec3) float64 {
	return 116*math.Cbrt(float64(0.2126*srgb.Decode(c[0])+0.7152*srgb.Decode(c[1])+0.0722*srgb.Decode(c[2]))) - 16
}

func TestLightnessChangesEvenlyAndColourSmoothly(t *testing.T) {
	for _, name := range Names {
		m, peak := New(name), Steps-1
		if m.Diverges {
			peak /= 2
		}
		mean := (lightness(m.Colors[peak]) - lightness(m.Colors[0])) / float64(peak)
		if mean*float64(peak) < 50 {
			t.Errorf("%s spans only %g of L*", name, mean*float64(peak))
		}
		for i := 1; i < Steps; i++ {
			step := lightness(m.Colors[i]) - lightness(m.Colors[i-1])
			if i > peak {
				step = -step
			}
			if jump := m.Colors[i].Sub(m.Colors[i-1]).Len(); step < 0.65*mean || step > 1.35*mean || jump > 0.08 {
				t.Fatalf("%s, colour %d: L* changes by %g against a mean of %g, and sRGB by %g", name, i, step, mean, jump)
			}
		}
	}
}

func TestValuesOffTheMap(t *testing.T) {
	m := New("")
	if m.At(-1) != m.Colors[0] || m.At(math.Inf(1)) != m.Colors[Steps-1] || m.At(math.NaN()) != Missing {
		t.Errorf("got %v, %v and %v", m.At(-1), m.At(math.Inf(1)), m.At(math.NaN()))
	}
}
