package app

import (
	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// cropSplats hides the splats whose centres lie outside a box in the first input's coordinates,
// and ends lines at its sides. Copies of a cloud go on sharing it, unless the box cuts them differently.
func cropSplats(objects []scenes.SplatObject, box scenes.Bounds, fromFile mgl32.Mat4) (kept []scenes.SplatObject) {
	type cut struct {
		cloud  *scenes.SplatCloud
		toFile mgl32.Mat4
	}
	shared, cuts := sharedBounds(objects), map[cut]*scenes.SplatCloud{}
	for _, object := range objects {
		key := cut{object.Cloud, fromFile.Transpose().Mul4(object.Transform)}
		bounds, isShared := shared[object.Cloud]
		switch bounds = bounds.Transformed(key.toFile); {
		case isShared && !box.Overlaps(bounds):
			continue
		case isShared && box.Union(bounds) == box:
		default:
			if cuts[key] == nil {
				cuts[key] = cropCloud(key.cloud, box, key.toFile)
			}
			object.Cloud = cuts[key]
		}
		kept = append(kept, object)
	}
	return kept
}

// sharedBounds measures the clouds that several objects use.
func sharedBounds(objects []scenes.SplatObject) localBounds {
	uses, bounds := map[*scenes.SplatCloud]int{}, localBounds{}
	for _, object := range objects {
		if uses[object.Cloud]++; uses[object.Cloud] == 2 {
			bounds.of(object.Cloud)
		}
	}
	return bounds
}

func cropCloud(cloud *scenes.SplatCloud, box scenes.Bounds, toBox mgl32.Mat4) *scenes.SplatCloud {
	cropped := *cloud
	cropped.Read = func(first int, chunk []scenes.Splat) {
		cloud.Read(first, chunk)
		for i := range chunk {
			if cloud.Segments && chunk[i].Scale[0] > 0 {
				clipSegment(&chunk[i], box, toBox)
			} else if box.Include(toBox.Mul4x1(chunk[i].Position.Vec4(1)).Vec3()) != box {
				chunk[i].Opacity = 0
			}
		}
	}
	return &cropped
}

// clipSegment shortens a segment to the part of its axis that lies in the box.
func clipSegment(segment *scenes.Splat, box scenes.Bounds, toBox mgl32.Mat4) {
	half := segment.HalfAxis()
	center, reach := toBox.Mul4x1(segment.Position.Vec4(1)), toBox.Mul4x1(half.Vec4(0))
	from, to := float32(-1), float32(1)
	for axis := range 3 {
		low, high := box.Min[axis]-center[axis], box.Max[axis]-center[axis]
		if step := reach[axis]; step != 0 {
			from, to = max(from, min(low/step, high/step)), min(to, max(low/step, high/step))
		} else if low > 0 || high < 0 {
			to = -1
		}
	}
	if from < to {
		segment.Position = segment.Position.Add(half.Mul((from + to) / 2))
		segment.Scale[0] *= (to - from) / 2
	} else {
		segment.Opacity = 0
	}
}
