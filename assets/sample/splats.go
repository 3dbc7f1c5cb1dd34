package sample

import (
	"compress/gzip"
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/klauspost/compress/zstd"
	"github.com/x448/float16"

	"driftview/assets/internal/splattest"
	"driftview/scenes"
)

// minLogScale is below the scale of any splat of a capture.
const minLogScale = -10

// capture yields splats on the unit sphere, in no order. They shrink as their count grows, as a trainer's do.
func capture(count int) iter.Seq[scenes.Splat] {
	const batch = 4096
	size := float32(min(1, 20/math.Sqrt(float64(count))))
	return func(yield func(scenes.Splat) bool) {
		for first := 0; first < count; first += batch {
			for _, s := range splattest.Random(uint64(first), min(batch, count-first)) {
				s.Position = s.Position.Normalize()
				for axis, scale := range s.Scale {
					s.Scale[axis] = size * (0.02 + scale)
				}
				for k := 1; k < len(s.SH); k++ {
					s.SH[k] = s.SH[k].Mul(0.1)
				}
				if !yield(s) {
					return
				}
			}
		}
	}
}

// appendByChannel lists all the reds, then the greens, then the blues.
func appendByChannel(values []float32, colors []mgl32.Vec3) []float32 {
	for channel := range 3 {
		for _, color := range colors {
			values = append(values, color[channel])
		}
	}
	return values
}

// appendBytes spreads the range from least to most over a byte.
func appendBytes(data []byte, least, most float32, values ...float32) []byte {
	for _, value := range values {
		data = append(data, byte(splattest.Quantize(value, least, most, 255)))
	}
	return data
}

func dotSplat(f *file, count int) {
	for s := range capture(count) {
		q := splattest.WXYZ(s)
		f.put(s.Position[:], s.Scale[:], appendBytes(splattest.RGBA(s), -1, 127.0/128, q[:]...))
	}
}

// kSplat is of compression level 1 and SH degree 2, with all its buckets at the origin.
func kSplat(f *file, count int) {
	const bucketSize, blockSize, middle = 256, 2, math.MaxInt16
	full := uint32(count / bucketSize)
	f.put([]byte{0, 1, 0, 0}, []uint32{1, 1, uint32(count), uint32(count), 1}, make([]byte, 4096-24))
	f.put([]uint32{uint32(count), uint32(count), bucketSize, full + 1, math.Float32bits(blockSize), 12, middle, 0, full, 1, 2}, make([]byte, 1024-44))
	f.put(uint32(count%bucketSize), make([]float32, 3*(full+1)))
	halves := func(values []float32) []uint16 {
		bits := make([]uint16, len(values))
		for i, value := range values {
			bits[i] = float16.Fromfloat32(value).Bits()
		}
		return bits
	}
	for s := range capture(count) {
		for _, x := range s.Position {
			f.put(uint16(splattest.Quantize(x, -1, 1, 2*middle)))
		}
		q := splattest.WXYZ(s)
		f.put(halves(append(s.Scale[:], q[:]...)), splattest.RGBA(s), halves(appendByChannel(appendByChannel(nil, s.SH[1:4]), s.SH[4:9])))
	}
}

// spzParts returns the header's fields and the arrays that versions 3 and 4 share.
func spzParts(version uint32, count int) (header []byte, arrays [][]byte) {
	const fractionBits = 12
	le := binary.LittleEndian
	var positions, opacities, colors, scales, rotations, harmonics []byte
	for s := range capture(count) {
		rotation, others := splattest.SmallestThree(s.Rotation.V.Vec4(s.Rotation.W))
		for axis, x := range s.Position {
			fixed := int32(x * (1 << fractionBits))
			positions = append(positions, byte(fixed), byte(fixed>>8), byte(fixed>>16))
			scales = appendBytes(scales, -10, 255.0/16-10, splattest.Log(s.Scale[axis]))
			rotation = rotation<<10 | splattest.Quantize(mgl32.Abs(others[axis]), 0, math.Sqrt2/2, 511) | math.Float32bits(others[axis])>>31<<9
		}
		opacities, colors = appendBytes(opacities, 0, 1, s.Opacity), appendBytes(colors, -0.5/0.15, 0.5/0.15, s.SH[0][:]...)
		rotations, harmonics = le.AppendUint32(rotations, rotation), appendBytes(harmonics, -1, 127.0/128, flat(s.SH[1:])...)
	}
	header = append(le.AppendUint32(le.AppendUint32([]byte("NGSP"), version), uint32(count)), scenes.MaxSHDegree, fractionBits, 0)
	return header, [][]byte{positions, opacities, colors, scales, rotations, harmonics}
}

func gzipSPZ(f *file, count int) {
	header, arrays := spzParts(3, count)
	packer, _ := gzip.NewWriterLevel(f, gzip.BestSpeed) // the level is valid
	_, err := packer.Write(slices.Concat(header, []byte{0}, slices.Concat(arrays...)))
	f.check(err)
	f.check(packer.Close())
}

func zstdSPZ(f *file, count int) {
	header, arrays := spzParts(4, count)
	f.put(header, uint8(len(arrays)), uint32(32), make([]byte, 12))
	packer, _ := zstd.NewWriter(nil, zstd.WithAllLitEntropyCompression(true)) // the option is valid
	var streams []byte
	for _, array := range arrays {
		before := len(streams)
		streams = packer.EncodeAll(array, streams)
		f.put(uint64(len(streams)-before), uint64(len(array)))
	}
	f.put(streams)
}
