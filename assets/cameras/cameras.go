// Package cameras reads the poses that a capture was trained with: INRIA's
// cameras.json, a COLMAP model, or the transforms.json of Nerfstudio and Blender.
//
// Each reader gives a scene that holds only cameras, in the file's coordinates.
// They all end in a pinhole lens and a camera-to-world rotation whose columns are
// the camera's right, down and forward.
package cameras

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"driftview/scenes"
)

const distortionWarning = "lens distortion is ignored, so pictures will not line up exactly with the photographs"

// A lens is a pinhole, in the pixels of its picture.
type lens struct{ width, height, fx, fy, cx, cy float64 }

// A pose takes camera space (X right, Y down, Z forward) to the world.
type pose struct {
	rotation mgl64.Mat3
	position mgl64.Vec3
}

func (l lens) check() error {
	const maxSide = 1 << 24 // where float32 stops counting pixels
	switch {
	case !fits(l.width, l.height) || min(l.width, l.height) < 1 || max(l.width, l.height) > maxSide:
		return fmt.Errorf("the width and height must be from 1 to %d, not %v and %v", maxSide, l.width, l.height)
	case !fits(l.fx, l.fy) || float32(min(l.fx, l.fy)) <= 0:
		return fmt.Errorf("the focal lengths must be above zero and finite, not %v and %v", l.fx, l.fy)
	case !fits(l.cx, l.cy):
		return errors.New("the principal point is not finite")
	}
	return nil
}

func (p pose) check() error {
	// The margin admits numbers typed to two places.
	closeTo := func(a, b float64) bool { return math.Abs(a-b) < 0.05 }
	switch m := p.rotation; {
	case !fits(p.position[:]...) || !fits(m[:]...):
		return errors.New("the pose is not finite")
	case m.Det() <= 0 || !m.Mul3(m.Transpose()).ApproxFuncEqual(mgl64.Ident3(), closeTo):
		return errors.New("the rotation scales, shears or mirrors")
	}
	return nil
}

// fits reports whether the values are finite as float32s.
func fits(values ...float64) bool {
	for _, value := range values {
		if math.IsNaN(value) || math.Abs(value) > math.MaxFloat32 {
			return false
		}
	}
	return true
}

func newCamera(name string, l lens, p pose) (scenes.Camera, error) {
	if err := cmp.Or(l.check(), p.check()); err != nil {
		return scenes.Camera{}, err
	}
	narrow := func(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }
	return scenes.Camera{
		Name:     name,
		Position: narrow(p.position),
		YFov:     float32(2 * math.Atan2(l.height/2, l.fy)),
		Intrinsics: &scenes.Intrinsics{
			Width: int(l.width), Height: int(l.height),
			Fx: float32(l.fx), Fy: float32(l.fy), Cx: float32(l.cx), Cy: float32(l.cy),
		},
	}.Aimed(narrow(p.rotation.Col(2)), narrow(p.rotation.Col(1).Mul(-1))), nil
}

// numbers is a JSON list. Its pointers tell null, which JavaScript writes for NaN, from zero.
type numbers []*float64

// fill copies the list into values, and reports whether it is that many numbers.
func (n numbers) fill(values []float64) bool {
	if len(n) != len(values) || slices.Contains(n, nil) {
		return false
	}
	for i := range values {
		values[i] = *n[i]
	}
	return true
}
