package splats

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"driftview/scenes"
	"driftview/spirv"
)

const (
	// trainedNearCull is the depth within which trainers leave splats out.
	trainedNearCull = 0.2
	// nearCullPerRadius sets it for other cameras, from the size of the subject.
	nearCullPerRadius = 0.01
	// maxSlabRatio bounds the farthest slab's depth over the nearest one's.
	maxSlabRatio = 1024
	// sampleCount is how many splats of each object tell where the set lies.
	sampleCount = 512
)

// extent says where splats lie, from a sample that misses most floaters.
type extent struct {
	bounds scenes.Bounds
	// subjectRadius is that of the box around the middle half along each axis.
	subjectRadius float32
	// splatSize is the longest deviation of the first splat, for a cloud so small that its centres do not tell its size.
	splatSize float32
}

// measure returns the extent of all the objects, and of each.
func measure(objects []scenes.SplatObject) (all extent, each []extent) {
	var points []mgl32.Vec3
	for _, object := range objects {
		own := object.SamplePositions(sampleCount)
		points, each = append(points, own...), append(each, extentOf(own))
		var first [1]scenes.Splat
		if len(own) > 0 {
			object.Cloud.Read(0, first[:])
		}
		if size := first[0].Scale; first[0].Valid(0) {
			each[len(each)-1].splatSize = max(size[0], size[1], size[2]) * mgl32.ExtractMaxScale(object.Transform)
		}
	}
	return extentOf(points), each
}

func extentOf(points []mgl32.Vec3) extent {
	if len(points) == 0 {
		return extent{}
	}
	var middle scenes.Bounds
	for axis := range 3 {
		slices.SortFunc(points, func(a, b mgl32.Vec3) int { return cmp.Compare(a[axis], b[axis]) })
		middle.Min[axis], middle.Max[axis] = points[len(points)/4][axis], points[len(points)*3/4][axis]
	}
	return extent{bounds: scenes.BoundsOf(points), subjectRadius: middle.Radius()}
}

// nearCull is the camera-space Z that a splat's centre must lie beyond.
func (e extent) nearCull(view scenes.View) float32 {
	switch {
	case view.Orthographic:
		return min(view.Near, 0)
	case view.Trained:
		return trainedNearCull
	default:
		return nearCullPerRadius * e.subjectRadius
	}
}

// depths spreads the slabs evenly over the keys, which is about evenly over the
// logarithm of depth. An orthographic view moves back to keep its keys positive.
func (e extent) depths(view scenes.View) spirv.SplatDepths {
	d, whole := spirv.SplatDepths{NearCull: e.nearCull(view)}, view.WholeArea()
	marginX, marginY := jacobianMargin*float32(whole.Dx()), jacobianMargin*float32(whole.Dy())
	d.JacobianBox = [4]float32{float32(whole.Min.X) - marginX, float32(whole.Min.Y) - marginY, float32(whole.Max.X) + marginX, float32(whole.Max.Y) + marginY}
	if view.Orthographic {
		d.KeyOffset = e.subjectRadius - d.NearCull
	}
	nearest, farthest := view.DepthRange(e.bounds)
	nearest, farthest = max(nearest, d.NearCull)+d.KeyOffset, max(farthest, d.NearCull)+d.KeyOffset
	d.FirstKey = math.Float32bits(max(nearest, farthest/maxSlabRatio))
	d.SlabScale = 1 / float32(math.Float32bits(farthest)-d.FirstKey+1)
	return d
}

// objectView is a view as one object sees it.
type objectView struct {
	toCamera mgl64.Mat4
	// eye is in the object's space. Its W is zero if it is infinitely far.
	eye mgl64.Vec4
}

func viewFrom(object *scenes.SplatObject, view scenes.View) objectView {
	var toWorld, turn mgl64.Mat4
	for i, rotation := range view.Rotation.Mat4() {
		toWorld[i], turn[i] = float64(object.Transform[i]), float64(rotation)
	}
	at := widen(view.Position)
	toCamera := turn.Mul4(mgl64.Translate3D(-at[0], -at[1], -at[2])).Mul4(toWorld)
	eye := mgl64.Vec4{0, 0, 0, 1}
	if view.Orthographic {
		eye = mgl64.Vec4{0, 0, -1, 0}
	}
	// Inv gives up on a small determinant, as that of a model scaled to nanometres is.
	size := toCamera.Col(0).Len() + toCamera.Col(1).Len() + toCamera.Col(2).Len()
	unit := mgl64.Scale3D(1/size, 1/size, 1/size)
	return objectView{toCamera, unit.Mul4(toCamera).Inv().Mul4x1(eye)}
}

func widen(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

func narrow(v mgl64.Vec4) [4]float32 {
	return [4]float32{float32(v[0]), float32(v[1]), float32(v[2]), float32(v[3])}
}

func (s *Set) setView(view scenes.View) {
	s.depths = s.extent.depths(view)
	for i := range s.pages {
		p := &s.pages[i]
		viewFrom(&s.objects[p.object], view).fill(&p.constants)
	}
}

func (v objectView) fill(constants *spirv.SplatPage) {
	for row := range constants.ToCamera {
		constants.ToCamera[row] = narrow(v.toCamera.Row(row))
	}
	constants.Eye = narrow(v.eye)
}
