package gauss

import (
	"encoding/binary"
	"math"

	"driftview/scenes"
)

// Sigmoid turns a logit into an opacity.
func Sigmoid(logit float32) float32 { return 1 / (1 + Exp(-logit)) }

// ConstantSH is the SH coefficient that gives one channel of a base colour.
func ConstantSH(color float32) float32 { return (color - 0.5) * (1 / scenes.SHC0) }

// SetRGBA sets the base colour and opacity from four bytes.
func SetRGBA(splat *scenes.Splat, rgba []byte) {
	splat.Opacity = Unit[rgba[3]]
	for channel := range 3 {
		splat.SH[0][channel] = ConstantSH(Unit[rgba[channel]])
	}
}

// SetRotation normalises a quaternion. One that is zero becomes NaNs.
func SetRotation(splat *scenes.Splat, w, x, y, z float32) {
	a, b, c, d := float64(w), float64(x), float64(y), float64(z)
	unit := 1 / math.Sqrt(a*a+b*b+c*c+d*d)
	q := &splat.Rotation
	q.W, q.V[0], q.V[1], q.V[2] = float32(a*unit), float32(b*unit), float32(c*unit), float32(d*unit)
}

// places gives, for each omitted index, where the components are among the three
// stored ones and the root. A switch here would be mispredicted on most splats.
var places = [4][4]uint8{{3, 0, 1, 2}, {0, 3, 1, 2}, {0, 1, 3, 2}, {0, 1, 2, 3}}

// Complete restores a unit quaternion from three of its components, in their
// order, and the index of the omitted one, which is not negative.
func Complete(omitted uint32, a, b, c float32) (q0, q1, q2, q3 float32) {
	values := [4]float32{a, b, c, float32(math.Sqrt(float64(max(0, 1-a*a-b*b-c*c))))}
	at := &places[omitted&3]
	return values[at[0]&3], values[at[1]&3], values[at[2]&3], values[at[3]&3]
}

// Float reads a little-endian float32.
func Float(data []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(data)) }
