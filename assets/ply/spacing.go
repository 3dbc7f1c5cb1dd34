package ply

import (
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/plainmesh"
	"driftview/internal/kdtree"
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

// spacing gives each of count points the root mean square distance to its three
// nearest neighbours, within the limits of [clampSpacing].
func spacing(count int, read func(index int, position *mgl32.Vec3)) []float32 {
	tree := make([]kdtree.Point, count)
	parallel.Runs(count, pointsPerJob, func(first, end int) {
		for i := first; i < end; i++ {
			tree[i].Index = i
			read(i, &tree[i].Position)
		}
	})
	tree = slices.DeleteFunc(tree, func(p kdtree.Point) bool { return !plainmesh.Finite(p.Position) })
	buildTree(tree)
	distances := make([]float32, count)
	parallel.Runs(len(tree), pointsPerJob, func(first, end int) {
		for _, p := range tree[first:end] {
			distances[p.Index] = neighborDistance(tree, p.Position)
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

// buildTree makes the middle point of a slice split it, along that point's axis, into two slices of the same kind.
func buildTree(tree []kdtree.Point) {
	if len(tree) <= leafSize {
		return
	}
	middle, axis := len(tree)/2, widestAxis(tree)
	// Scans come in patterns, which a pivot from a fixed place would keep hitting.
	random := uint64(len(tree))
	kdtree.Split(tree, middle, axis, func(low, high int) int {
		random = random*6364136223846793005 + 1
		return low + int(random>>16%uint64(high-low+1))
	})
	tree[middle].Axis = axis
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

func widestAxis(points []kdtree.Point) (widest uint8) {
	const sampleSize = 32
	least, most := points[0].Position, points[0].Position
	for i := 0; i < len(points); i += len(points)/sampleSize + 1 {
		for axis, value := range points[i].Position {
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

// A search keeps the least squared distances in order. The first is the point's own.
type search struct {
	from    mgl32.Vec3
	squares [neighbors + 1]float32
}

func neighborDistance(tree []kdtree.Point, from mgl32.Vec3) float32 {
	s := search{from: from}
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

func (s *search) visit(tree []kdtree.Point) {
	if len(tree) <= leafSize {
		for i := range tree {
			s.offer(&tree[i].Position)
		}
		return
	}
	middle := len(tree) / 2
	split, near, far := &tree[middle], tree[:middle], tree[middle+1:]
	gap := s.from[split.Axis] - split.Position[split.Axis]
	if gap > 0 {
		near, far = far, near
	}
	s.visit(near)
	if gap*gap < s.squares[neighbors] {
		s.offer(&split.Position)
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
