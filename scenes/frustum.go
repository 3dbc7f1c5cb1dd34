package scenes

import "github.com/go-gl/mathgl/mgl32"

// PixelPlane is the plane in camera space through a pixel edge along X (axis 0) or
// Y (axis 1). It has a unit normal, which faces towards greater pixels.
func (v View) PixelPlane(axis int, pixel float32) mgl32.Vec4 {
	offset := [2]float32{(pixel - v.Cx) / v.Fx, (pixel - v.Cy) / v.Fy}[axis]
	var plane mgl32.Vec4
	plane[axis] = 1
	if v.Orthographic {
		plane[3] = -offset
		return plane
	}
	plane[2] = -offset
	return plane.Normalize()
}

// Frustum is six planes that face inwards.
type Frustum [6]mgl32.Vec4

// Frustum bounds what the view sees, in the world.
func (v View) Frustum() Frustum {
	far := mgl32.Vec4{0, 0, -1, v.Far}
	if v.Far == 0 {
		far = mgl32.Vec4{0, 0, 0, 1}
	}
	toCamera := v.Rotation.Mat4().Mul4(mgl32.Translate3D(v.Position.Mul(-1).Elem()))
	return Frustum{
		v.PixelPlane(0, 0), v.PixelPlane(0, float32(v.Width)).Mul(-1),
		v.PixelPlane(1, 0), v.PixelPlane(1, float32(v.Height)).Mul(-1),
		{0, 0, 1, -v.Near}, far,
	}.Before(toCamera)
}

// Before returns the frustum in the space that transform maps from.
func (f Frustum) Before(transform mgl32.Mat4) Frustum {
	transposed := transform.Transpose()
	for i := range f {
		f[i] = transposed.Mul4x1(f[i])
	}
	return f
}

// Touches reports whether any of the box may lie inside. Rounding errs towards yes.
func (f *Frustum) Touches(box Bounds) bool {
	for i := range f {
		plane := &f[i]
		distance, size := plane[3], mgl32.Abs(plane[3])
		for axis := range 3 {
			term := plane[axis] * box.Max[axis]
			if plane[axis] < 0 {
				term = plane[axis] * box.Min[axis]
			}
			distance, size = distance+term, size+mgl32.Abs(term)
		}
		if distance < -1e-5*size {
			return false
		}
	}
	return true
}

// clip cuts a segment down to its part inside.
func (f *Frustum) clip(a, b mgl32.Vec3) (from, to mgl32.Vec3, inside bool) {
	enter, leave := float32(0), float32(1)
	for _, plane := range f {
		start, end := plane.Dot(a.Vec4(1)), plane.Dot(b.Vec4(1))
		switch {
		case start < 0 && end < 0:
			return a, b, false
		case start < 0:
			enter = max(enter, start/(start-end))
		case end < 0:
			leave = min(leave, start/(start-end))
		}
	}
	return a.Add(b.Sub(a).Mul(enter)), a.Add(b.Sub(a).Mul(leave)), enter <= leave
}

// Seen encloses the part of a box that lies in the view between two depths, as
// offsets from the eye after a rotation. It is empty if there is none.
func (v View) Seen(box Bounds, near, far float32, rotation mgl32.Mat3) Bounds {
	box = Bounds{box.Min.Sub(v.Position), box.Max.Sub(v.Position)}
	v.Position, v.Near, v.Far = mgl32.Vec3{}, near, far
	viewCorners := Bounds{mgl32.Vec3{0, 0, near}, mgl32.Vec3{float32(v.Width), float32(v.Height), far}}.Corners()
	for i, corner := range viewCorners {
		viewCorners[i] = v.Unproject(corner.Elem())
	}
	var faces Frustum
	for axis := range 3 {
		faces[axis][axis], faces[axis][3] = 1, -box.Min[axis]
		faces[axis+3][axis], faces[axis+3][3] = -1, box.Max[axis]
	}

	// Each corner of what two convex solids share is on an edge of one of them.
	seen := EmptyBounds()
	addEdges := func(corners [8]mgl32.Vec3, other Frustum) {
		for i, corner := range corners {
			for bit := 1; bit < len(corners); bit *= 2 {
				if from, to, inside := other.clip(corner, corners[i|bit]); inside && i&bit == 0 {
					seen = seen.Include(rotation.Mul3x1(from)).Include(rotation.Mul3x1(to))
				}
			}
		}
	}
	addEdges(viewCorners, faces)
	addEdges(box.Corners(), v.Frustum())
	return seen
}

// SeenDepths is the range of depth in which the view sees the box. far is below near if it does not.
func (v View) SeenDepths(box Bounds) (near, far float32) {
	near, far = v.DepthRange(box)
	slack := 1e-3 * (far - near + mgl32.Abs(far))
	if near, far = max(near-slack, v.Near), far+slack; v.Far > 0 {
		far = min(far, v.Far)
	}
	if far <= near {
		return 1, 0
	}
	seen := v.Seen(box, near, far, v.Rotation)
	return seen.Min.Z(), seen.Max.Z()
}
