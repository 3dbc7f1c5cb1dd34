package app

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets"
	"driftview/renderer/ibl"
	"driftview/scenes"
	"driftview/scenes/showroom"
)

// hintAtEndlessLights is the number of lights without a range at which cutting them off pays.
const hintAtEndlessLights = 100

// withSubject returns a copy of the scene, in which a lone luminaire or
// environment has something to shine on.
func withSubject(source *scenes.Scene) *scenes.Scene {
	scene := *source
	switch {
	case len(scene.Instances)+len(scene.Splats) > 0:
	case len(scene.Lights) == 1 && scene.Lights[0].Profile != nil:
		room := showroom.Room(scene.Lights[0])
		room.Environment = scene.Environment
		return room
	case scene.Environment != nil:
		scene.Instances = showroom.Spheres()
	}
	return &scene
}

// chooseEnvironment returns the environment that --env names, or the scene's own by default.
func chooseEnvironment(scene *scenes.Scene, style scenes.SplatStyle, name string, lit bool) (*scenes.Environment, error) {
	switch {
	case name == "none" || !scene.TakesLight(style) && (name == "" || name == "studio"):
		return nil, nil
	case name == "studio" || name == "" && scene.Environment == nil && !lit:
		return studio(), nil
	case name == "":
		return scene.Environment, nil
	}
	file, err := assets.Load(name)
	if err != nil {
		return nil, err
	}
	if file.Environment == nil {
		return nil, fmt.Errorf("%s: not an environment: --env takes a Radiance .hdr file", name)
	}
	return file.Environment, nil
}

var studio = sync.OnceValue(ibl.Studio)

// cutOffLights ends each light without a range where it has fallen to lux, or hints that it could.
func cutOffLights(lights []scenes.Light, lux float32, notes *Notes) {
	endless := 0
	for i := range lights {
		light := &lights[i]
		if light.Kind == scenes.DirectionalLight || light.Range > 0 {
			continue
		}
		if endless++; lux > 0 {
			peak := light.PeakIntensity()
			light.Range = max(float32(math.Sqrt(float64(max(peak[0], peak[1], peak[2])/lux))), 1e-12)
		}
	}
	if lux == 0 && endless >= hintAtEndlessLights {
		notes.Say("%d lights have no range, so every pixel tries them all: --light-cutoff LUX gives them one, which is much faster", endless)
	}
}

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
