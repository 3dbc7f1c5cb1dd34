// Package scalar has the float32 functions of GLSL that several packages need and Go lacks.
package scalar

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Sqrt is the square root.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Lerp is a at t = 0 and b at t = 1.
func Lerp(a, b, t float32) float32 { return a + (b-a)*t }

// Smoothstep eases from 0 at x = from to 1 at x = to, in either direction.
func Smoothstep(from, to, x float32) float32 {
	t := mgl32.Clamp((x-from)/(to-from), 0, 1)
	return t * t * (3 - 2*t)
}
