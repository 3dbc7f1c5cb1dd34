package app

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/app/scenefile"
	"driftview/renderer"
	"driftview/scenes"
	"driftview/splats"
)

// Stage is a scene on the device, with all that the options decide.
type Stage struct {
	Scene    *scenes.Scene
	Renderer *renderer.Renderer
	// Config has its exposure metered, once, for the first shot.
	Config renderer.RendererConfig
	Shots  []Shot
	// Subject is what the default camera frames.
	Subject scenes.Bounds
	// FromFile takes the coordinates of the first input's file to the scene's.
	FromFile mgl32.Mat4

	// unlit is the scene before the options changed its lights and environment.
	unlit scenes.Scene
	// environmentFile is the file that Scene's environment came from, if any.
	environmentFile string
	notes           *Notes
	// unmetered is the options while the meter waits for the splats.
	unmetered *Options
}

// Stage sets the inputs up for drawing with the options. The stage must be closed.
func (s *Session) Stage(o Options) (*Stage, error) {
	stage, err := s.BeginStage(o)
	if err != nil {
		return nil, err
	}
	if err := stage.LoadSplats(nil); err != nil {
		stage.Close()
		return nil, err
	}
	return stage, nil
}

// BeginStage is Stage without [Stage.LoadSplats]. The stage can already be drawn, if it [Stage.Streams].
func (s *Session) BeginStage(o Options) (_ *Stage, err error) {
	scene := withSubject(s.Scene).Posed(o.Time)
	if o.Crop.Given {
		scene.Splats = cropSplats(scene.Splats, o.Crop.Value, s.FromFile)
	}
	if o.Camera.File != "" {
		if scene.Cameras, err = loadCameras(o.Camera.File, s.FromFile); err != nil {
			return nil, err
		}
	}
	if err := o.countFrames(scene); err != nil {
		return nil, err
	}
	stage := &Stage{Scene: scene, Subject: sweptSubject(scene), FromFile: s.FromFile, unlit: *scene, notes: s.Notes}
	if err := stage.Aim(&o); err != nil {
		return nil, err
	}
	if err := stage.light(&o); err != nil {
		return nil, err
	}
	if stage.Renderer, err = renderer.Begin(s.Device, scene); err != nil {
		return nil, err
	}
	stage.hint(&o)
	if stage.Meters(&o) || o.Config.Show == renderer.ShowIlluminance {
		if scene.AnySplats(o.Config.SplatStyle, func(own scenes.SplatStyle) bool { return own.Relight || own.Blend.Emits() }) {
			stage.unmetered = &o
			return stage, nil
		}
	}
	if err := stage.Configure(&o); err != nil {
		stage.Close()
		return nil, err
	}
	return stage, nil
}

// Streams is false while the exposure waits for splats that have yet to load.
func (s *Stage) Streams() bool { return s.unmetered == nil }

// LoadSplats is [renderer.Renderer.LoadSplats].
func (s *Stage) LoadSplats(progress func(share float32) bool) error {
	if err := s.Renderer.LoadSplats(progress); err != nil {
		return err
	}
	if skipped := s.Renderer.SkippedSplats(); skipped > 0 {
		s.notes.Say("skipped %d of %d splats, which hold NaNs or have no rotation", skipped, s.Scene.SplatCount())
	}
	if o := s.unmetered; o != nil {
		s.unmetered = nil
		return s.Configure(o)
	}
	return nil
}

// Close takes the scene off the device. Its canvases must be closed first.
func (s *Stage) Close() { s.Renderer.Close() }

// Aim plans the shots anew. After an error they stay as they were.
func (s *Stage) Aim(o *Options) error {
	shots, err := planShots(o, s.Scene.Cameras, s.FromFile, s.Subject)
	if err == nil {
		s.Shots = shots
	}
	return err
}

// Relight applies the options' lights and environment. The stage's canvases must be closed first.
func (s *Stage) Relight(o *Options) error {
	if err := s.light(o); err != nil {
		return err
	}
	return s.Renderer.Relight(s.Scene.Lights, s.Scene.Environment)
}

// light leaves the scene as it was after an error.
func (s *Stage) light(o *Options) (err error) {
	lights := slices.Clone(s.unlit.Lights)
	cutOffLights(lights, o.LightCutoff, s.notes)
	frame := o.LightFrame.Or(LightFrameOf(s.Shots[0].View))
	lights = append(lights, scatterLights(o.AddLights, o.LightLayout, o.Seed, s.Subject, frame)...)
	if err := o.LightEdits.apply(lights); err != nil {
		return err
	}
	environment := s.Scene.Environment
	if o.Environment == "" || o.Environment != s.environmentFile {
		if environment, err = chooseEnvironment(&s.unlit, o.Config.SplatStyle, o.Environment, len(lights) > 0); err != nil {
			return err
		}
	}
	s.Scene.Lights, s.Scene.Environment, s.environmentFile = lights, environment, o.Environment
	return nil
}

// Meters tells whether the options leave the exposure to the meter.
func (s *Stage) Meters(o *Options) bool {
	return math.IsNaN(float64(o.Exposure.Value)) || !o.Exposure.Given && len(s.Scene.Lights) > 0
}

// Configure sets the time and the config from the options, and meters what they leave open.
func (s *Stage) Configure(o *Options) (err error) {
	s.Renderer.SetTime(o.Time)
	s.Config = o.Config
	view := s.Shots[0].View
	s.Config.Exposure, s.Config.MaxLux = o.Exposure.Value, o.MaxLux.Or(s.Config.MaxLux)
	if s.Meters(o) {
		s.Config.Exposure = 0
		if s.Config.Exposure, err = s.Renderer.Meter(s.Config, view); err != nil {
			return err
		}
	}
	if s.Config.Show == renderer.ShowIlluminance && !o.MaxLux.Given {
		s.Config.MaxLux, err = s.Renderer.MeterLux(s.Config, view)
	}
	return err
}

// hint says why the picture may not be what the options seem to ask for.
func (s *Stage) hint(o *Options) {
	scene, style := s.Scene, o.Config.SplatStyle
	canRelight := scene.AnySplats(style, func(own scenes.SplatStyle) bool { return !own.Blend.Emits() })
	if o.Config.SplatRaster == splats.Tiles && o.Config.SplatSort != splats.SortOnGPU {
		s.notes.Say("--splat-sort is for --splat-raster quads: tiles always sort on the GPU")
	}
	switch {
	case len(scene.Instances)+scene.SplatCount() == 0:
		s.notes.Say("the scene has no meshes and no splats, so the picture is empty")
	case style.Relight && len(scene.Splats) > 0 && !canRelight:
		s.notes.Say("--relight does nothing to splats that give light: it needs --splat-blend normal or opaque")
	case !scene.TakesLight(style):
		if canRelight && !style.Relight && (len(scene.Lights) > 0 || o.Environment != "" && o.Environment != scenefile.NoEnvironment) {
			s.notes.Say("splats keep the light that they were captured in: --relight lets the scene's light fall on them")
		}
	// A model with a camera was likely lit on purpose. One without often only brings a key light.
	case len(scene.Choices) > 0 && len(scene.Cameras) == 0 && len(s.unlit.Lights) > 0 && scene.Environment == nil && o.Environment == "":
		s.notes.Say("the model is lit only by its own lights: --env studio adds the usual surroundings")
	}
}
