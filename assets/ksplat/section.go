package ksplat

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"sort"
	"sync"

	"github.com/x448/float16"

	"driftview/assets/internal/gauss"
	"driftview/scenes"
)

const (
	centerSize = 12
	// A record starts with ten numbers: the centre, the scale and the quaternion.
	scaleAt, rotationAt, shapeNumbers = 3, 6, 10
	colorSize                         = 4
)

// The bytes of each number of the shape, and of each SH coefficient, by level.
var numberSizes, harmonicSizes = [...]int{4, 2, 2}, [...]int{4, 2, 1}

var halves = sync.OnceValue(func() *[1 << 16]float32 {
	var table [1 << 16]float32
	for bits := range table {
		table[bits] = float16.Frombits(uint16(bits)).Float32()
	}
	return &table
})

type sectionHeader struct {
	_                              uint32 // splats in use, which the format's own reader ignores
	Count, BucketSize, BucketCount uint32
	BlockSize                      float32
	BytesPerBucket, _              uint16
	Range, _                       uint32
	FullBuckets, PartialBuckets    uint32
	SHDegree                       uint16
}

// section decodes a run of records.
type section struct {
	sectionHeader
	level, stride    int
	harmonicOf       *gauss.Table
	centers, records []byte
	// partialEnds holds the index of the splat after each partly filled bucket.
	partialEnds []int
}

// bind reads the section's header, takes its bytes from body, and returns the rest.
func (s *section) bind(header, body []byte) (rest []byte, err error) {
	if _, err := binary.Decode(header, binary.LittleEndian, &s.sectionHeader); err != nil {
		return nil, err
	}
	if s.SHDegree > scenes.MaxSHDegree {
		return nil, fmt.Errorf("the SH degree is %d, and the most is %d", s.SHDegree, scenes.MaxSHDegree)
	}
	s.stride = shapeNumbers*numberSizes[s.level] + colorSize + 3*(scenes.SHCount(int(s.SHDegree))-1)*harmonicSizes[s.level]
	centersStart := 4 * int(s.PartialBuckets)
	recordsStart := centersStart + int(s.BucketCount)*int(s.BytesPerBucket)
	end := recordsStart + int(s.Count)*s.stride
	if end > len(body) {
		return nil, fmt.Errorf("%w: %d of %d bytes are there", errTruncated, len(body), end)
	}
	s.centers, s.records = body[centersStart:recordsStart], body[recordsStart:end]
	if s.level == 0 {
		return body[end:], nil
	}

	if buckets := int(s.FullBuckets) + int(s.PartialBuckets); buckets*centerSize > len(s.centers) {
		return nil, fmt.Errorf("it has %d buckets, but %d centres", buckets, len(s.centers)/centerSize)
	}
	held := s.inFullBuckets()
	for i := range int(s.PartialBuckets) {
		held += int(binary.LittleEndian.Uint32(body[4*i:]))
		s.partialEnds = append(s.partialEnds, held)
	}
	if held < int(s.Count) {
		return nil, fmt.Errorf("its buckets hold %d of its %d splats", held, s.Count)
	}
	return body[end:], nil
}

func (s *section) inFullBuckets() int { return int(s.FullBuckets) * int(s.BucketSize) }

// bucket finds a splat's bucket, and the index of the splat after it.
func (s *section) bucket(index int) (bucket, end int) {
	if index < s.inFullBuckets() {
		bucket = index / int(s.BucketSize)
		return bucket, (bucket + 1) * int(s.BucketSize)
	}
	partial := sort.SearchInts(s.partialEnds, index+1)
	return int(s.FullBuckets) + partial, s.partialEnds[partial]
}

func (s *section) read(first int, chunk []scenes.Splat) {
	half, colorAt := halves(), shapeNumbers*numberSizes[s.level]
	middle := float32(cmp.Or(s.Range, math.MaxInt16))
	step := s.BlockSize / (2 * middle)
	var shape [shapeNumbers]float32
	var harmonics [3 * len(scenes.Splat{}.SH)]float32
	stored := harmonics[:3*(scenes.SHCount(int(s.SHDegree))-1)]
	bucket, bucketEnd := 0, 0
	for i := range chunk {
		splat, index := &chunk[i], first+i
		record := s.records[index*s.stride:][:s.stride]
		s.numbers(shape[:], record, numberSizes[s.level], half)
		if s.level > 0 {
			if index >= bucketEnd {
				bucket, bucketEnd = s.bucket(index)
			}
			for axis := range 3 {
				offset := float32(binary.LittleEndian.Uint16(record[2*axis:])) - middle
				shape[axis] = gauss.Float(s.centers[bucket*centerSize+4*axis:]) + offset*step
			}
		}
		for axis := range 3 {
			splat.Position[axis], splat.Scale[axis] = shape[axis], shape[scaleAt+axis]
		}
		gauss.SetRotation(splat, shape[rotationAt], shape[rotationAt+1], shape[rotationAt+2], shape[rotationAt+3])
		gauss.SetRGBA(splat, record[colorAt:])
		s.numbers(stored, record[colorAt+colorSize:], harmonicSizes[s.level], half)
		setBands(splat, stored)
	}
}

// numbers fills values from numbers of size bytes each.
func (s *section) numbers(values []float32, data []byte, size int, half *[1 << 16]float32) {
	switch size {
	case 4:
		for i := range values {
			values[i] = gauss.Float(data[4*i : 4*i+4])
		}
	case 2:
		for i := range values {
			values[i] = half[binary.LittleEndian.Uint16(data[2*i:2*i+2])]
		}
	default:
		for i, b := range data[:len(values)] {
			values[i] = s.harmonicOf[b]
		}
	}
}

// setBands takes coefficients that are ordered by band and then by channel.
func setBands(splat *scenes.Splat, stored []float32) {
	for band := 1; len(stored) > 0; band++ {
		width := 2*band + 1
		for k := range width {
			sh := &splat.SH[band*band+k]
			sh[0], sh[1], sh[2] = stored[k], stored[width+k], stored[2*width+k]
		}
		stored = stored[3*width:]
	}
}
