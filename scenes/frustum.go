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

// TouchesSphere reports whether any of a sphere may lie inside. The frustum must not have been scaled.
func (f *Frustum) TouchesSphere(center *mgl32.Vec3, radius float32) bool {
	for i := range f {
		if plane := &f[i]; plane[0]*center[0]+plane[1]*center[1]+plane[2]*center[2]+plane[3] < -radius {
			return false
		}
	}
	return true
}
