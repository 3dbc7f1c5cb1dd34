package scenes

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Bounds is an axis-aligned box.
type Bounds struct{ Min, Max mgl32.Vec3 }

// EmptyBounds holds no point, and is where a union starts.
func EmptyBounds() Bounds {
	inf := float32(math.Inf(1))
	return Bounds{Min: mgl32.Vec3{inf, inf, inf}, Max: mgl32.Vec3{-inf, -inf, -inf}}
}

// BoundsOf encloses the points.
func BoundsOf(points []mgl32.Vec3) Bounds {
	bounds := EmptyBounds()
	for _, point := range points {
		bounds = bounds.Include(point)
	}
	return bounds
}

// Empty reports whether the box holds no point.
func (b Bounds) Empty() bool { return b.Min[0] > b.Max[0] }

// Include grows the box to hold point. A NaN changes nothing.
func (b Bounds) Include(point mgl32.Vec3) Bounds { return b.Union(Bounds{point, point}) }

// Union encloses both boxes.
func (b Bounds) Union(other Bounds) Bounds {
	for axis := range 3 {
		if other.Min[axis] < b.Min[axis] {
			b.Min[axis] = other.Min[axis]
		}
		if other.Max[axis] > b.Max[axis] {
			b.Max[axis] = other.Max[axis]
		}
	}
	return b
}

// Overlaps reports whether the boxes share a point.
func (b Bounds) Overlaps(other Bounds) bool {
	for axis := range 3 {
		if b.Min[axis] > other.Max[axis] || other.Min[axis] > b.Max[axis] {
			return false
		}
	}
	return true
}

// Center is the middle of the box.
func (b Bounds) Center() mgl32.Vec3 { return b.Min.Add(b.Max).Mul(0.5) }

// Size is the box's extent along each axis.
func (b Bounds) Size() mgl32.Vec3 { return b.Max.Sub(b.Min) }

// Radius is that of the sphere through the corners.
func (b Bounds) Radius() float32 { return b.Size().Len() / 2 }

// Corners lists the eight corners.
func (b Bounds) Corners() (corners [8]mgl32.Vec3) {
	ends := [2]mgl32.Vec3{b.Min, b.Max}
	for i := range corners {
		corners[i] = mgl32.Vec3{ends[i&1][0], ends[i>>1&1][1], ends[i>>2][2]}
	}
	return corners
}

// Transformed encloses the box after the affine transform m.
func (b Bounds) Transformed(m mgl32.Mat4) Bounds {
	if b.Empty() {
		return b
	}
	moved := EmptyBounds()
	for _, corner := range b.Corners() {
		moved = moved.Include(m.Mul4x1(corner.Vec4(1)).Vec3())
	}
	return moved
}

// Around is the box that encloses a sphere.
func Around(center mgl32.Vec3, radius float32) Bounds {
	half := mgl32.Vec3{radius, radius, radius}
	return Bounds{center.Sub(half), center.Add(half)}
}

// Grown is the box with a margin on every side. An empty box stays empty.
func (b Bounds) Grown(margin float32) Bounds {
	if b.Empty() {
		return b
	}
	return Around(b.Min, margin).Union(Around(b.Max, margin))
}
