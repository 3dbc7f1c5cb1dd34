package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// A quad is an element of four components, of one or two bytes each.
type quad []byte

func (q quad) bits() int { return 2 * len(q) }

func (q quad) unsigned(i int) int {
	if len(q) == 4 {
		return int(q[i])
	}
	return int(binary.LittleEndian.Uint16(q[2*i:]))
}

func (q quad) signed(i int) float64 {
	spare := bits.UintSize - q.bits()
	return float64(q.unsigned(i) << spare >> spare)
}

func (q quad) set(i int, value float64) {
	if rounded := int(math.Floor(value + 0.5)); len(q) == 4 {
		q[i] = byte(rounded)
	} else {
		binary.LittleEndian.PutUint16(q[2*i:], uint16(rounded))
	}
}

func unfilter(data []byte, filter string, stride int) error {
	var restore func(quad)
	switch isQuad := stride == 4 || stride == 8; {
	case filter == "" || filter == "NONE":
		return nil
	case filter == "OCTAHEDRAL" && isQuad:
		restore = restoreDirection
	case filter == "QUATERNION" && stride == 8:
		restore = restoreRotation
	case filter == "COLOR" && isQuad:
		restore = restoreColor
	case filter == "EXPONENTIAL" && stride%4 == 0:
		restore, stride = restoreFloat, 4
	default:
		return fmt.Errorf("there is no filter %.20q for a stride of %d", filter, stride)
	}
	for element := range slices.Chunk(data, stride) {
		restore(element)
	}
	return nil
}

// restoreDirection unfolds a point on an octahedron, whose third component stands for 1.
func restoreDirection(q quad) {
	x, y := q.signed(0), q.signed(1)
	z := q.signed(2) - math.Abs(x) - math.Abs(y)
	if z < 0 {
		x, y = x-math.Copysign(z, x), y-math.Copysign(z, y)
	}
	scale := float64(int(1)<<(q.bits()-1)-1) / math.Sqrt(x*x+y*y+z*z)
	for i, value := range [3]float64{x, y, z} {
		q.set(i, value*scale)
	}
}

// restoreRotation finds the largest component from the other three. The fourth
// holds its place in two bits, and above those the scale.
func restoreRotation(q quad) {
	largest, scale := q.unsigned(3)&3, 1/(math.Sqrt2*float64(q.unsigned(3)|3))
	x, y, z := q.signed(0)*scale, q.signed(1)*scale, q.signed(2)*scale
	for i, value := range [4]float64{math.Sqrt(max(0, 1-x*x-y*y-z*z)), x, y, z} {
		q.set((largest+i)%4, value*math.MaxInt16)
	}
}

// restoreColor converts from YCoCg. The top set bit of alpha marks the precision.
func restoreColor(q quad) {
	luma, orange, green, marked := float64(q.unsigned(0)), q.signed(1), q.signed(2), q.unsigned(3)
	white := 1<<bits.Len(uint(marked|1)) - 1
	alpha, scale := marked<<1&white|marked&1, float64(int(1)<<q.bits()-1)/float64(white)
	for i, value := range [4]float64{luma + orange - green, luma + green, luma - orange - green, float64(alpha)} {
		q.set(i, value*scale)
	}
}

// restoreFloat joins a signed mantissa of 24 bits and a signed exponent of 8.
func restoreFloat(q quad) {
	word := int32(binary.LittleEndian.Uint32(q))
	binary.LittleEndian.PutUint32(q, math.Float32bits(float32(math.Ldexp(float64(word<<8>>8), int(word>>24)))))
}
