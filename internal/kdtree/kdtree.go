// Package kdtree splits points as a k-d tree without pointers needs them split: by
// Hoare's selection, which partitions about a pivot and goes on in one side only.
package kdtree

import "github.com/go-gl/mathgl/mgl32"

// A Point stands for the caller's item of that Index.
type Point struct {
	Position mgl32.Vec3
	// Axis is the one that the point splits its node along, for callers that search the tree.
	Axis  uint8
	Index int
}

// Split leaves no point before index that is greater on the axis, and no lesser one
// after it. choose picks each pivot's place, from low to high inclusive.
func Split(points []Point, index int, axis uint8, choose func(low, high int) int) {
	for low, high := 0, len(points)-1; low < high; {
		pivot, i, j := points[choose(low, high)].Position[axis], low, high
		for i <= j {
			for points[i].Position[axis] < pivot {
				i++
			}
			for points[j].Position[axis] > pivot {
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
