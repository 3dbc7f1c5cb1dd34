package app

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// framingSamples is enough splats to find where the bulk of a cloud is.
const framingSamples = 20000

// maxOverhang is how many times the size of their bulk lines and discs may reach, and be framed whole.
const maxOverhang = 4

// localBounds measures each cloud once, in its own coordinates.
type localBounds map[*scenes.SplatCloud]scenes.Bounds

func (l localBounds) of(cloud *scenes.SplatCloud) scenes.Bounds {
	if _, known := l[cloud]; !known {
		l[cloud] = scenes.SplatObject{Cloud: cloud, Transform: mgl32.Ident4()}.Bounds()
	}
	return l[cloud]
}

// subjectBounds encloses the meshes and the bulk of each splat cloud, leaving out far
// floaters and sky domes.
func subjectBounds(scene *scenes.Scene) scenes.Bounds {
	bounds := scenes.EmptyBounds()
	for i, isBackdrop := range scenes.Backdrops(scene.Instances) {
		if !isBackdrop {
			bounds = bounds.Union(scene.Instances[i].Bounds())
		}
	}
	whole := localBounds{}
	for _, object := range scene.Splats {
		bulk := bulkOf(object.SamplePositions(framingSamples / min(len(scene.Splats), 100)))
		if object.Cloud.Segments && !bulk.Empty() {
			// A drawing has no floaters as a rule, and the tip of an axis is not one.
			if all := whole.of(object.Cloud).Transformed(object.Transform); all.Radius() < maxOverhang*bulk.Radius() {
				bulk = all
			}
		}
		bounds = bounds.Union(bulk)
	}
	switch {
	case bounds.Empty():
		return scenes.Around(mgl32.Vec3{}, 1)
	case bounds.Radius() == 0:
		return scenes.Around(bounds.Min, 1)
	}
	return bounds
}

// bulkOf encloses the points that lie within a few times the spread of their middle.
func bulkOf(points []mgl32.Vec3) scenes.Bounds {
	if len(points) == 0 {
		return scenes.EmptyBounds()
	}
	var core scenes.Bounds
	coordinates := make([]float32, len(points))
	for axis := range 3 {
		for i, point := range points {
			coordinates[i] = point[axis]
		}
		slices.Sort(coordinates)
		cut := len(points) / 20
		core.Min[axis], core.Max[axis] = coordinates[cut], coordinates[len(points)-1-cut]
	}
	center, reach := core.Center(), 1.5*core.Radius()
	return core.Union(scenes.BoundsOf(slices.DeleteFunc(points, func(point mgl32.Vec3) bool { return point.Sub(center).Len() > reach })))
}
