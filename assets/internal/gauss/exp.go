package gauss

import "math"

const (
	expStepBits = 8
	expSteps    = 1 << expStepBits
	// ln2High is ln 2 cut so short that any number of steps times it is exact.
	ln2High = 355.0 / 512
	// rounder, added to a float32, leaves the nearest integer in its low bits.
	rounder = 3 << 22
)

// expTable holds the bits of 2^(i/expSteps).
var expTable = func() (table [expSteps]uint32) {
	for i := range table {
		table[i] = math.Float32bits(float32(math.Exp2(float64(i) / expSteps)))
	}
	return table
}()

// Exp is eˣ to within one unit in the last place. A splat needs four, and
// math.Exp would take longer than all the rest of its decoding.
func Exp(x float32) float32 {
	if x > -80 && x < 80 {
		rounded := x*(expSteps/math.Ln2) + rounder
		steps, bits := rounded-rounder, math.Float32bits(rounded)
		rest := x - steps*(ln2High/expSteps) - steps*((math.Ln2-ln2High)/expSteps)
		power := math.Float32frombits(expTable[bits%expSteps] + bits>>expStepBits<<23)
		return power + power*(rest+0.5*rest*rest)
	}
	return float32(math.Exp(float64(x)))
}
