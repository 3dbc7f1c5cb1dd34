package ply

import "math"

const (
	expStepBits = 8
	expSteps    = 1 << expStepBits
)

// expTable holds the bits of 2^(i/expSteps).
var expTable = func() (table [expSteps]uint64) {
	for i := range table {
		table[i] = math.Float64bits(math.Exp2(float64(i) / expSteps))
	}
	return table
}()

// exp is eˣ to within one unit in the last place of a float32. A splat needs
// four, and math.Exp would take longer than all the rest of its decoding.
func exp(x float32) float32 {
	if !(x > -700 && x < 700) {
		return float32(math.Exp(float64(x)))
	}
	steps := int64(float64(x) * (expSteps / math.Ln2))
	rest := float64(x) - float64(steps)*(math.Ln2/expSteps)
	power := math.Float64frombits(expTable[steps&(expSteps-1)] + uint64(steps>>expStepBits)<<52)
	return float32(power * (1 + rest + 0.5*rest*rest))
}
