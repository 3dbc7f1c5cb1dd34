package spz

import (
	"encoding/binary"
	"math"

	"driftview/assets/internal/gauss"
	"driftview/scenes"
)

// The arrays of a file, in order. Only a level-of-detail tree has the last two.
const (
	positions = iota
	alphas
	colors
	scales
	rotations
	harmonics
	childCounts
	firstChildren
	arrayCount
)

var (
	colorOf    = gauss.NewTable(func(b float64) float64 { return (b/math.MaxUint8 - 0.5) / 0.15 })
	scaleOf    = gauss.NewTable(func(b float64) float64 { return math.Exp(b/16 - 10) })
	harmonicOf = gauss.NewTable(func(b float64) float64 { return (b - 128) / 128 })
	axisOf     = gauss.NewTable(func(b float64) float64 { return b/127.5 - 1 })
	// A tree's alpha runs to 2, for parents that stand for many splats.
	treeOpacityOf = gauss.NewTable(func(b float64) float64 { return min(1, 2*b/math.MaxUint8) })
)

// reader decodes the unpacked arrays.
type reader struct {
	header
	arrays [arrayCount][]byte
}

// strides gives each array's bytes per splat.
func (h *header) strides() [arrayCount]int {
	strides := [arrayCount]int{positions: 9, alphas: 1, colors: 3, scales: 3, rotations: 4}
	strides[harmonics] = 3 * (scenes.SHCount(int(h.SHDegree)) - 1)
	if h.Version == 2 {
		strides[rotations] = 3
	}
	if h.Flags&flagTree != 0 {
		strides[childCounts], strides[firstChildren] = 2, 4
	}
	return strides
}

// keepLeaves drops the splats that are coarser versions of others.
func (r *reader) keepLeaves() {
	kept, strides := 0, r.strides()
	for i := range int(r.Count) {
		if binary.LittleEndian.Uint16(r.arrays[childCounts][2*i:]) != 0 {
			continue
		}
		for array, stride := range strides[:childCounts] {
			copy(r.arrays[array][kept*stride:], r.arrays[array][i*stride:][:stride])
		}
		kept++
	}
	r.Count = uint32(kept)
}

func (r *reader) read(first int, chunk []scenes.Splat) {
	unit := float32(math.Ldexp(1, -int(r.FractionalBits)))
	shCount, shStride := gauss.SHCount(int(r.SHDegree)), r.strides()[harmonics]
	opacityOf, harmonicOf := gauss.Unit, harmonicOf
	if r.Flags&flagTree != 0 {
		opacityOf = treeOpacityOf
	}
	for i := range chunk {
		splat, index := &chunk[i], first+i
		position := (*[9]byte)(r.arrays[positions][9*index:])
		for axis := range 3 {
			fixed := int32(position[3*axis]) | int32(position[3*axis+1])<<8 | int32(int8(position[3*axis+2]))<<16
			splat.Position[axis] = float32(fixed) * unit
		}
		splat.Opacity = opacityOf[r.arrays[alphas][index]]
		colorOf.Set(&splat.SH[0], r.arrays[colors][3*index:])
		scaleOf.Set(&splat.Scale, r.arrays[scales][3*index:])
		x, y, z, w := r.rotation(index)
		gauss.SetRotation(splat, w, x, y, z)
		higher, stored := splat.SH[1:shCount], r.arrays[harmonics][shStride*index:]
		for k := range higher {
			harmonicOf.Set(&higher[k], stored[3*k:3*k+3])
		}
	}
}

func (r *reader) rotation(index int) (x, y, z, w float32) {
	if r.Version == 2 {
		const omitW = 3
		b := r.arrays[rotations][3*index:][:3]
		return gauss.Complete(omitW, axisOf[b[0]], axisOf[b[1]], axisOf[b[2]])
	}
	word := binary.LittleEndian.Uint32(r.arrays[rotations][4*index:])
	return gauss.Complete(word>>30, signAndMagnitude(word>>20), signAndMagnitude(word>>10), signAndMagnitude(word))
}

// signAndMagnitude decodes the low ten bits.
func signAndMagnitude(field uint32) float32 {
	magnitude := float32(field&511) * (1 / math.Sqrt2 / 511)
	return math.Float32frombits(math.Float32bits(magnitude) | field>>9<<31)
}
