package app

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// cropSplats hides the splats whose centres lie outside a box in the first input's coordinates.
func cropSplats(objects []scenes.SplatObject, box scenes.Bounds, fromFile mgl32.Mat4) []scenes.SplatObject {
	objects = slices.Clone(objects)
	for i, object := range objects {
		toFile, cropped := fromFile.Transpose().Mul4(object.Transform), *object.Cloud
		cropped.Read = func(first int, chunk []scenes.Splat) {
			object.Cloud.Read(first, chunk)
			for j := range chunk {
				if box.Include(toFile.Mul4x1(chunk[j].Position.Vec4(1)).Vec3()) != box {
					chunk[j].Opacity = 0
				}
			}
		}
		objects[i].Cloud = &cropped
	}
	return objects
}
