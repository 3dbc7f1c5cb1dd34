package app

import (
	"math"
	"os"
	"path/filepath"
	"slices"

	"driftview/internal/gpu"
	"driftview/renderer"
	"driftview/scenes"
)

// Session is loaded inputs and an open device.
type Session struct {
	*Inputs
	// Options has the scene files' settings applied.
	Options Options
	Device  *gpu.Device
	Notes   *Notes
}

// Open loads the inputs while the device starts. The session must be closed.
func (r Request) Open() (*Session, error) {
	type opened struct {
		device *gpu.Device
		err    error
	}
	early, wanted := make(chan opened), r.Options.deviceOptions()
	go func() {
		device, err := gpu.Open(wanted)
		early <- opened{device, err}
	}()
	inputs, err := r.Load()
	result := <-early
	if err != nil || r.Options.deviceOptions() != wanted {
		if result.err == nil {
			_ = result.device.Close() // nothing has run on it
		}
		if err != nil {
			return nil, err
		}
		result.device, result.err = gpu.Open(r.Options.deviceOptions())
	}
	if result.err != nil {
		return nil, result.err
	}
	return &Session{Inputs: inputs, Options: r.Options, Device: result.device, Notes: r.Notes}, nil
}

func (o *Options) deviceOptions() gpu.Options {
	options := gpu.Options{Device: o.Device, Validate: o.Validate}
	if cache, err := os.UserCacheDir(); err == nil {
		options.CacheFolder = filepath.Join(cache, "driftview")
	}
	return options
}

// Close shuts the device down. Its stages must be closed first.
func (s *Session) Close() error { return s.Device.Close() }

// Stage is a scene on the device, with all that the options decide.
type Stage struct {
	Scene    *scenes.Scene
	Renderer *renderer.Renderer
	// Config has its exposure metered, once, for the first shot.
	Config renderer.RendererConfig
	Shots  []Shot
	notes  *Notes
}

// Stage sets the inputs up for drawing with the options. The stage must be closed.
func (s *Session) Stage(o Options) (_ *Stage, err error) {
	scene := withSubject(s.Scene)
	stage := &Stage{Scene: scene, Config: o.Config, notes: s.Notes}
	if o.Crop.Given {
		scene.Splats = cropSplats(scene.Splats, o.Crop.Value, s.FromFile)
	}
	subject := subjectBounds(scene)
	if stage.Shots, err = planShots(&o, scene.Cameras, s.FromFile, subject); err != nil {
		return nil, err
	}
	cutOffLights(scene.Lights, o.LightCutoff, s.Notes)
	scene.Lights = append(scene.Lights, scatterLights(o.AddLights, o.LightLayout, o.Seed, subject, stage.Shots[0].View)...)
	if err := chooseEnvironment(scene, o.Environment); err != nil {
		return nil, err
	}
	if stage.Renderer, err = renderer.New(s.Device, scene); err != nil {
		return nil, err
	}
	stage.Renderer.SetTime(o.Time)
	stage.noteApproximations()
	if err := stage.meter(&o); err != nil {
		stage.Close()
		return nil, err
	}
	return stage, nil
}

// Close takes the scene off the device. Its canvases must be closed first.
func (s *Stage) Close() { s.Renderer.Close() }

func (s *Stage) noteApproximations() {
	if skipped := s.Renderer.SkippedSplats(); skipped > 0 {
		s.notes.Say("skipped %d of %d splats, which hold NaNs or have no rotation", skipped, s.Scene.SplatCount())
	}
	switch {
	case len(s.Scene.Instances)+s.Scene.SplatCount() == 0:
		s.notes.Say("the scene has no meshes and no splats, so the picture is empty")
	case s.Scene.SplatCount() > 0 && slices.ContainsFunc(s.Scene.Instances, func(i scenes.Instance) bool { return i.Material.AlphaMode == scenes.AlphaBlend }):
		s.notes.Say("splats are drawn in front of see-through surfaces, even where they lie behind them")
	}
}

func (s *Stage) meter(o *Options) (err error) {
	view := s.Shots[0].View
	s.Config.Exposure, s.Config.MaxLux = o.Exposure.Value, o.MaxLux.Or(s.Config.MaxLux)
	if math.IsNaN(float64(o.Exposure.Value)) || !o.Exposure.Given && len(s.Scene.Lights) > 0 {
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
