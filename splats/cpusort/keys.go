package cpusort

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

const (
	keyCount = 1 << 16
	// placeBits of a float32 tell a depth's place within its band, and the others which band it is.
	placeBits = 20
	bandCount = 1 << (32 - placeBits)
	// endlessBands at each end hold the infinities and NaNs.
	endlessBands = 1 << (23 - placeBits)
	sampleSize   = 4096
)

// A depthAxis measures depth from a plane.
type depthAxis struct{ x, y, z, shift float32 }

// depth rounds each product, so that no compiler fuses it in one loop and not in another.
func (a depthAxis) depth(point *mgl32.Vec3) float32 {
	return float32(a.x*point[0]) + float32(a.y*point[1]) + float32(a.z*point[2]) + a.shift
}

// farFirst gives integers that rise as the depth falls.
func farFirst(depth float32) uint32 {
	bits := math.Float32bits(depth)
	return bits ^ uint32(int32(^bits)>>31)>>1
}

// A band is the run of keys that a range of depths spreads over.
type band struct{ first, keys uint32 }

// A keyScale turns depths into keys.
type keyScale struct {
	axis   depthAxis
	bands  [bandCount]band
	sample []float32
}

// fit gives each band one key, and shares out the rest as a sample of the depths falls.
func (s *keyScale) fit(points []mgl32.Vec3, forward mgl32.Vec3) {
	s.axis = depthAxis{x: forward[0], y: forward[1], z: forward[2]}
	s.sample = appendSample(s.sample[:0], points, s.axis.depth)
	s.axis.shift = 0 - quantile(s.sample, 0.5) // never −0, so no depth is either
	clear(s.bands[:])
	for _, depth := range s.sample {
		s.bands[farFirst(depth+s.axis.shift)>>placeBits].keys++
	}
	share, first := uint32((keyCount-bandCount)/max(1, len(s.sample))), uint32(0)
	for i := range s.bands {
		s.bands[i] = band{first, 1 + share*s.bands[i].keys}
		first += s.bands[i].keys
	}
}

// isUnused tells the keys of splats that have no finite depth.
func (s *keyScale) isUnused(key int) bool {
	return key < int(s.bands[endlessBands].first) || key >= int(s.bands[bandCount-endlessBands].first)
}

// count finds each point's key, and how many have each.
func (s *keyScale) count(counts *[keyCount]uint32, keys []uint16, points []mgl32.Vec3) {
	clear(counts[:])
	axis, keys := s.axis, keys[:len(points)]
	for i := range points {
		bits := farFirst(axis.depth(&points[i]))
		b := s.bands[bits>>placeBits]
		key := uint16(b.first + uint32(uint64(bits%(1<<placeBits))*uint64(b.keys)>>placeBits))
		keys[i] = key
		counts[key]++
	}
}

// appendSample adds, in rising order, the finite values of up to sampleSize points.
func appendSample(sample []float32, points []mgl32.Vec3, value func(*mgl32.Vec3) float32) []float32 {
	stride := len(points)/sampleSize + 1
	for first := 0; first < len(points); first += stride {
		// An even stride would keep hitting one column of a voxel grid.
		jitter := int(uint64(first) * 0x9e3779b97f4a7c15 >> 33)
		if v := value(&points[min(first+jitter%stride, len(points)-1)]); v*0 == 0 {
			sample = append(sample, v)
		}
	}
	slices.Sort(sample)
	return sample
}

// quantile of a sorted sample is zero if it is empty.
func quantile(sample []float32, share float32) float32 {
	if len(sample) == 0 {
		return 0
	}
	return sample[int(share*float32(len(sample)))]
}
