package scenes

import (
	"cmp"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// DefaultYFov is the vertical field of view of a camera that names none.
const DefaultYFov = 30 * math.Pi / 180

// Camera is a pose and a lens, free of any picture size.
type Camera struct {
	Name     string
	Position mgl32.Vec3
	// Forward and Up are perpendicular unit vectors.
	Forward, Up mgl32.Vec3
	// YFov is the full vertical field of view in radians.
	YFov float32
	// OrthoHeight, when above zero, makes the camera orthographic and is the
	// height of what it sees.
	OrthoHeight float32
	// FocusDistance is how far ahead the point lies that the camera was aimed at, or zero.
	FocusDistance float32
	// Near and Far clip meshes. Zero leaves the choice to the renderer.
	Near, Far float32
	// Intrinsics replaces YFov for a camera that a capture was trained with.
	Intrinsics *Intrinsics
	// Mount, if set, changes Position, Forward and Up over time.
	Mount *Mount
}

// Intrinsics is a pinhole lens in the pixels of its own picture.
type Intrinsics struct {
	Width, Height  int
	Fx, Fy, Cx, Cy float32
}

// Aimed returns the camera looking along forward, with its top as near to up as
// it can be. Neither needs unit length, and they may be parallel.
func (c Camera) Aimed(forward, up mgl32.Vec3) Camera {
	c.Forward = forward.Normalize()
	c.Up = Perpendicular(c.Forward, up)
	return c
}

// Perpendicular returns the unit vector at right angles to the unit vector axis
// that is nearest to hint, or any such vector where hint does not decide.
func Perpendicular(axis, hint mgl32.Vec3) mgl32.Vec3 {
	for _, candidate := range [...]mgl32.Vec3{hint, {0, 0, -1}} {
		if side := axis.Cross(candidate); side.Len() > 1e-5*candidate.Len() {
			return side.Cross(axis).Normalize()
		}
	}
	return axis.Cross(mgl32.Vec3{0, 1, 0}).Cross(axis).Normalize()
}

// Transformed moves and turns the camera by m. Its lens stays as it is.
func (c Camera) Transformed(m mgl32.Mat4) Camera {
	c.Position = mgl32.TransformCoordinate(c.Position, m)
	c.Mount = c.Mount.transformed(m)
	return c.Aimed(turnDirection(c.Forward, m), turnDirection(c.Up, m))
}

// Orbited turns the camera about the focus by degrees: upwards, and then to its right around up.
func (c Camera) Orbited(focus, up mgl32.Vec3, azimuth, elevation float32) Camera {
	turn := mgl32.HomogRotate3D(mgl32.DegToRad(azimuth), up.Normalize()).
		Mul4(mgl32.HomogRotate3D(-mgl32.DegToRad(elevation), c.Forward.Cross(c.Up)))
	c.Position = c.Position.Sub(focus)
	c = c.Transformed(turn)
	c.Position = c.Position.Add(focus)
	return c
}

// View is a camera fitted to a picture. Its camera space has X right, Y down and
// Z forward. A point t in that space lands on pixel (Fx·t.x/t.z + Cx, Fy·t.y/t.z + Cy),
// without the division if orthographic. Pixel (i, j) has its centre at (i+½, j+½).
type View struct {
	Width, Height int
	Position      mgl32.Vec3
	// Rotation takes a world offset from Position into camera space.
	Rotation       mgl32.Mat3
	Fx, Fy, Cx, Cy float32
	Orthographic   bool
	Near, Far      float32
	// Trained marks a camera from a capture's training set.
	Trained bool
	// whole is the picture that the view is a window of, in the view's pixels, or zero.
	whole image.Rectangle
}

// View fits the camera to a picture, keeping its vertical field of view.
func (c Camera) View(width, height int) View {
	view := View{
		Width: width, Height: height,
		Position: c.Position,
		Rotation: mgl32.Mat3FromRows(c.Forward.Cross(c.Up), c.Up.Mul(-1), c.Forward),
		Cx:       float32(width) / 2, Cy: float32(height) / 2,
		Near: c.Near, Far: c.Far,
	}
	switch lens := c.Intrinsics; {
	case c.OrthoHeight > 0:
		view.Orthographic = true
		view.Fx = float32(height) / c.OrthoHeight
		view.Fy = view.Fx
	case lens != nil:
		scale := float32(height) / float32(lens.Height)
		view.Fx, view.Fy = lens.Fx*scale, lens.Fy*scale
		view.Cx += (lens.Cx - float32(lens.Width)/2) * scale
		view.Cy = lens.Cy * scale
		view.Trained = true
	default:
		view.Fx = float32(height) / 2 / float32(math.Tan(float64(c.YFov)/2))
		view.Fy = view.Fx
	}
	return view
}

// ToCamera takes a world point into camera space.
func (v View) ToCamera(point mgl32.Vec3) mgl32.Vec3 {
	return v.Rotation.Mul3x1(point.Sub(v.Position))
}

// DepthRange is the least and greatest camera-space Z within the box.
func (v View) DepthRange(box Bounds) (nearest, farthest float32) {
	forward, half := v.Rotation.Row(2), box.Size().Mul(0.5)
	middle := forward.Dot(box.Center().Sub(v.Position))
	var reach float32
	for axis := range 3 {
		reach += mgl32.Abs(forward[axis]) * half[axis]
	}
	return middle - reach, middle + reach
}

// Unproject is the world point at camera-space depth z under a position in pixels.
func (v View) Unproject(x, y, z float32) mgl32.Vec3 {
	spread := z
	if v.Orthographic {
		spread = 1
	}
	inCamera := mgl32.Vec3{(x - v.Cx) / v.Fx * spread, (y - v.Cy) / v.Fy * spread, z}
	return v.Position.Add(v.Rotation.Transpose().Mul3x1(inCamera))
}

// Resampled sees the same as v, which is no window, on another grid of pixels.
func (v View) Resampled(width, height int) View {
	scaleX, scaleY := float32(width)/float32(v.Width), float32(height)/float32(v.Height)
	v.Width, v.Height = width, height
	v.Fx, v.Cx, v.Fy, v.Cy = v.Fx*scaleX, v.Cx*scaleX, v.Fy*scaleY, v.Cy*scaleY
	return v
}

// Window is a part of the view's pixels as a view of its own.
func (v View) Window(area image.Rectangle) View {
	v.whole = v.WholeArea().Sub(area.Min)
	v.Width, v.Height = area.Dx(), area.Dy()
	v.Cx, v.Cy = v.Cx-float32(area.Min.X), v.Cy-float32(area.Min.Y)
	return v
}

// WholeArea is the full picture in the view's pixels: larger than the view if that is a window.
func (v View) WholeArea() image.Rectangle {
	return cmp.Or(v.whole, image.Rect(0, 0, v.Width, v.Height))
}

// Project gives a world point's position in pixels, and its camera-space depth.
func (v View) Project(point mgl32.Vec3) (x, y, z float32) {
	t := v.ToCamera(point)
	spread := t.Z()
	if v.Orthographic {
		spread = 1
	}
	return v.Fx*t.X()/spread + v.Cx, v.Fy*t.Y()/spread + v.Cy, t.Z()
}
