package ply

import (
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/plainmesh"
	"driftview/internal/parallel"
)

const (
	neighbors = 3
	leafSize  = 12
	// pointsPerJob is the least work that is worth a goroutine.
	pointsPerJob = 1 << 13
	// loneSpacing stands in where no two points are apart.
	loneSpacing = 0.01
)

// A point is a node of a k-d tree that has no pointers: the middle point of a
// slice splits it, along that point's axis, into two slices of the same kind.
type point struct {
	position mgl32.Vec3
	axis     uint8
	index    int
}

// spacing gives each of count points the root mean square distance to its three
// nearest neighbours, within the limits of [clampSpacing].
func spacing(count int, read func(index int, position *mgl32.Vec3)) []float32 {
	tree := make([]point, count)
	parallel.Runs(count, pointsPerJob, func(first, end int) {
		for i := first; i < end; i++ {
			tree[i].index = i
			read(i, &tree[i].position)
		}
	})
	tree = slices.DeleteFunc(tree, func(p point) bool { return !plainmesh.Finite(p.position) })
	buildTree(tree)
	distances := make([]float32, count)
	parallel.Runs(len(tree), pointsPerJob, func(first, end int) {
		for _, p := range tree[first:end] {
			distances[p.index] = p.neighborDistance(tree)
		}
	})
	clampSpacing(distances)
	return distances
}

// clampSpacing limits distances to their 90th percentile, so that strays do not
// become large blobs, and gives the median to points that coincide.
func clampSpacing(distances []float32) {
	const sampleSize = 4096
	var sample []float32
	for i := 0; i < len(distances); i += len(distances)/sampleSize + 1 {
		if distances[i] > 0 {
			sample = append(sample, distances[i])
		}
	}
	if len(sample) == 0 {
		sample = []float32{loneSpacing}
	}
	slices.Sort(sample)
	for i, distance := range distances {
		if distance == 0 {
			distance = sample[len(sample)/2]
		}
		distances[i] = min(distance, sample[(len(sample)-1)*9/10])
	}
}

func buildTree(tree []point) {
	if len(tree) <= leafSize {
		return
	}
	middle, axis := len(tree)/2, widestAxis(tree)
	partitionAt(tree, middle, axis)
	tree[middle].axis = axis
	if len(tree) < pointsPerJob {
		buildTree(tree[:middle])
		buildTree(tree[middle+1:])
		return
	}
	var lower sync.WaitGroup
	lower.Go(func() { buildTree(tree[:middle]) })
	buildTree(tree[middle+1:])
	lower.Wait()
}

func widestAxis(points []point) (widest uint8) {
	const sampleSize = 32
	least, most := points[0].position, points[0].position
	for i := 0; i < len(points); i += len(points)/sampleSize + 1 {
		for axis, value := range points[i].position {
			least[axis], most[axis] = min(least[axis], value), max(most[axis], value)
		}
	}
	for axis := range uint8(3) {
		if most[axis]-least[axis] > most[widest]-least[widest] {
			widest = axis
		}
	}
	return widest
}

// partitionAt is quickselect: it leaves no greater point before index and no lesser one after.
func partitionAt(points []point, index int, axis uint8) {
	// Scans come in patterns, which a pivot from a fixed place would keep hitting.
	random := uint64(len(points))
	for low, high := 0, len(points)-1; low < high; {
		random = random*6364136223846793005 + 1
		pivot := points[low+int(random>>16%uint64(high-low+1))].position[axis]
		i, j := low, high
		for i <= j {
			for points[i].position[axis] < pivot {
				i++
			}
			for points[j].position[axis] > pivot {
				j--
			}
			if i <= j {
				points[i], points[j] = points[j], points[i]
				i, j = i+1, j-1
			}
		}
		if j < index {
			low = i
		}
		if index < i {
			high = j
		}
	}
}

// A search keeps the least squared distances in order. The first is the point's own.
type search struct {
	from    mgl32.Vec3
	squares [neighbors + 1]float32
}

func (p *point) neighborDistance(tree []point) float32 {
	s := search{from: p.position}
	for i := range s.squares {
		s.squares[i] = math.MaxFloat32
	}
	s.visit(tree)
	found := s.squares[1:min(len(tree), len(s.squares))]
	var mean float64
	for _, square := range found {
		mean += float64(square) / float64(len(found))
	}
	return float32(math.Sqrt(mean))
}

func (s *search) visit(tree []point) {
	if len(tree) <= leafSize {
		for i := range tree {
			s.offer(&tree[i].position)
		}
		return
	}
	middle := len(tree) / 2
	split, near, far := &tree[middle], tree[:middle], tree[middle+1:]
	gap := s.from[split.axis] - split.position[split.axis]
	if gap > 0 {
		near, far = far, near
	}
	s.visit(near)
	if gap*gap < s.squares[neighbors] {
		s.offer(&split.position)
		s.visit(far)
	}
}

func (s *search) offer(other *mgl32.Vec3) {
	x, y, z := other[0]-s.from[0], other[1]-s.from[1], other[2]-s.from[2]
	square, at := x*x+y*y+z*z, neighbors
	if square >= s.squares[at] {
		return
	}
	for ; at > 0 && s.squares[at-1] > square; at-- {
		s.squares[at] = s.squares[at-1]
	}
	s.squares[at] = square
}
