package splats

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"

	"driftview/internal/gpu"
	"driftview/scenes"
	"driftview/spirv"
)

const (
	chunkSize = spirv.SplatChunkSize
	// geometryPlanes hold all but the view-dependent colour.
	geometryPlanes = 2
	// shStepSize is the bytes of the step that a splat's SH coefficients are multiples of.
	shStepSize = 2
)

// texel is one splat's part of one plane of a chunk.
type texel = [4]uint32

// planeCount is how many planes a chunk of the given SH degree has.
func planeCount(degree int) int { return geometryPlanes + degree }

// encode stores a valid splat at a place in a chunk, as splats/storage.glsl reads it:
//
//	plane 0   position as 3 floats; base blue as a half; opacity in 16 bits
//	plane 1   3 × (log scale in 16 bits, rotation in 16 bits); base red and green as halves
//	the rest  the SH step as a float's upper half; then a signed byte for each coefficient
func encode(chunk []texel, place int, splat *scenes.Splat, degree int) {
	baseColor := func(channel int) uint32 { return halfBits(0.5 + scenes.SHC0*splat.SH[0][channel]) }
	position, shape := &chunk[place], &chunk[chunkSize+place]
	// The rotation is a point of the unit ball: the quaternion's stereographic projection.
	toBall := 32767 / (1 + abs(splat.Rotation.W))
	if splat.Rotation.W < 0 {
		toBall = -toBall
	}
	for axis := range 3 {
		position[axis] = math.Float32bits(splat.Position[axis])
		shape[axis] = scaleBits(splat.Scale[axis]) | round(splat.Rotation.V[axis]*toBall)<<16
	}
	position[3] = baseColor(2) | round(min(max(splat.Opacity, 0), 1)*math.MaxUint16)<<16
	shape[3] = baseColor(0) | baseColor(1)<<16

	if degree > 0 {
		var planes [scenes.MaxSHDegree]texel
		encodeSH(gpu.Bytes(planes[:]), gpu.Cast[float32](splat.SH[1:scenes.SHCount(degree)]))
		for i := range degree {
			chunk[(geometryPlanes+i)*chunkSize+place] = planes[i]
		}
	}
}

func encodeSH(target []byte, coefficients []float32) {
	var largest uint32
	for _, c := range coefficients {
		largest = max(largest, math.Float32bits(abs(c)))
	}
	const tiny = 1e-20
	step := math.Float32bits(math.Float32frombits(largest)/math.MaxInt8+tiny)>>16 + 1 // rounded up
	binary.LittleEndian.PutUint16(target, uint16(step))
	perStep := 1 / math.Float32frombits(step<<16)
	target = target[shStepSize:][:len(coefficients)]
	for i, c := range coefficients {
		target[i] = byte(round(c * perStep))
	}
}

func scaleBits(scale float32) uint32 {
	steps := (math.Log(float64(abs(scale)))*math.Log2E - spirv.SplatMinLogScale) * spirv.SplatScaleSteps
	return round(min(max(float32(steps), 0), math.MaxUint16))
}

func halfBits(x float32) uint32 {
	const maxHalf = 65504
	return uint32(float16.Fromfloat32(min(max(x, -maxHalf), maxHalf)).Bits())
}

// round gives the nearest integer, of less than 2²², in two's complement. Adding
// 1.5·2²³ leaves it in the low bits of the sum.
func round(x float32) uint32 {
	const shifter = 3 << 22
	return math.Float32bits(x+shifter) - math.Float32bits(shifter)
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
