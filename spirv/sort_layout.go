// Code generated from shaders/glsl/sort/layout.glsl. DO NOT EDIT.

package spirv

const SortDigitBits = 8
const SortDigits = 1 << SortDigitBits // also the size of a workgroup
const SortRounds = 16
const SortBlockSize = SortDigits * SortRounds // keys for each workgroup

// SortOmitted is the key of an item that is left out of the result.
const SortOmitted = 0xffffffff

// SortPass describes the pass over one digit.
type SortPass struct {
	KeysIn    uint64
	ValuesIn  uint64
	KeysOut   uint64
	ValuesOut uint64
	Shift     uint32 // of the digit; at zero, the values are the keys' indices
	Blocks    uint32
}
