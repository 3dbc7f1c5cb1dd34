package app

import (
	"fmt"
	"math"
	"sync"

	"driftview/assets"
	"driftview/internal/app/scenefile"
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
	case name == scenefile.NoEnvironment || !scene.TakesLight(style) && (name == "" || name == scenefile.Studio):
		return nil, nil
	case name == scenefile.Studio || name == "" && scene.Environment == nil && !lit:
		return studio(), nil
	case name == "":
		return scene.Environment, nil
	}
	file, err := assets.Load(name)
	if err != nil {
		return nil, fmt.Errorf("%w; --env takes studio, none or a Radiance .hdr file", err)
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
