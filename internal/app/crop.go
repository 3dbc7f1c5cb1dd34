package app

import (
	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// cropSplats hides the splats whose centres lie outside a box in the first input's coordinates.
// Copies of a cloud go on sharing it, unless the box cuts them, and cuts them differently.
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
func sharedBounds(objects []scenes.SplatObject) map[*scenes.SplatCloud]scenes.Bounds {
	uses, bounds := map[*scenes.SplatCloud]int{}, map[*scenes.SplatCloud]scenes.Bounds{}
	for _, object := range objects {
		if uses[object.Cloud]++; uses[object.Cloud] == 2 {
			bounds[object.Cloud] = scenes.SplatObject{Cloud: object.Cloud, Transform: mgl32.Ident4()}.Bounds()
		}
	}
	return bounds
}

func cropCloud(cloud *scenes.SplatCloud, box scenes.Bounds, toBox mgl32.Mat4) *scenes.SplatCloud {
	cropped := *cloud
	cropped.Read = func(first int, chunk []scenes.Splat) {
		cloud.Read(first, chunk)
		for i := range chunk {
			if box.Include(toBox.Mul4x1(chunk[i].Position.Vec4(1)).Vec3()) != box {
				chunk[i].Opacity = 0
			}
		}
	}
	return &cropped
}
