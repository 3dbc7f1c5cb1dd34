package renderer

import (
	"cmp"
	"math/bits"
	"slices"
)

// samplePattern spreads count offsets over a pixel, centred on zero, with one in
// each of count rows and columns. It is a Hammersley set, scrambled so that four
// samples form the usual rotated grid.
func samplePattern(count int) [][2]float32 {
	byRow := make([]uint32, count)
	for column := range byRow {
		byRow[column] = uint32(column)
	}
	height := func(column uint32) uint32 { return bits.Reverse32(column) ^ 0x55555555 }
	slices.SortFunc(byRow, func(a, b uint32) int { return cmp.Compare(height(a), height(b)) })

	offsets := make([][2]float32, count)
	for row, column := range byRow {
		offsets[column] = [2]float32{(float32(column)+0.5)/float32(count) - 0.5, (float32(row)+0.5)/float32(count) - 0.5}
	}
	return offsets
}
