package viewer

import (
	"image"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"driftview/internal/app"
	"driftview/renderer"
)

// document is what the window shows.
type document struct {
	// inputs made the stage. wanted is the same, unless a later load is under way.
	inputs, wanted []string
	stage          *app.Stage
	// files holds the paths that were read, and fileFlags the flags that scene files among them set.
	files, fileFlags []string
	// home is the camera that the inputs first opened with.
	home app.CameraOptions
	// options is the present state, loaded what it was after loading, and applied
	// what the stage has been told.
	options, loaded, applied app.Options
	// settings holds, by flag, what the user had set when the inputs were loaded.
	settings map[string]string
}

func (v *viewer) adoptCommandLine() {
	v.settings = map[string]string{}
	v.job.Options.FlagSet().VisitAll(func(flag *pflag.Flag) {
		if v.job.Given(flag.Name) {
			v.settings[flag.Name] = flag.Value.String()
		}
	})
}

// forWindow makes the options describe one picture that fills the window.
func forWindow(o app.Options, size image.Point) app.Options {
	o.Resolution, o.Viewport = app.Optional[image.Point]{Value: size, Given: true}, app.Optional[image.Rectangle]{}
	o.Camera.Orbit, o.Camera.Path = 0, 0
	if o.Camera.Index.Value == app.AllCameras {
		o.Camera.Index = app.Optional[int]{}
	}
	return o
}

// settingsFor is all that the user has set, on the command line or since, to arrive at the options.
func (d *document) settingsFor(o app.Options) map[string]string {
	settings := maps.Clone(d.settings)
	if d.stage != nil {
		for _, setting := range o.Differences(d.loaded) {
			settings[setting.Flag] = setting.Value
		}
	}
	return settings
}

func (d *document) userSettings() map[string]string { return d.settingsFor(d.options) }

// withoutSceneSettings drops what would not suit other inputs.
func withoutSceneSettings(settings map[string]string) map[string]string {
	maps.DeleteFunc(settings, func(flag, _ string) bool {
		return strings.HasPrefix(flag, "camera") || slices.Contains([]string{"exposure", "max-lux", "up", "scene", "variant", "animation", "animation-time", "crop", "line-width", "point-size", "scalar", "scalar-range", "set-lights", "light-frame"}, flag)
	})
	return settings
}

// held is the options with what was metered spelt out, since another view would meter otherwise.
func (d *document) held() app.Options {
	o, config := d.options, d.stage.Config
	if d.stage.Meters(&o) {
		o.Exposure = app.Optional[float32]{Value: config.Exposure, Given: true}
	}
	if config.Show == renderer.ShowIlluminance && !o.MaxLux.Given {
		o.MaxLux = app.Optional[float32]{Value: config.MaxLux, Given: true}
	}
	return o
}

// applyChanges tells the stage what has changed in the options, and undoes a change that it refuses.
func (v *viewer) applyChanges() error {
	v.options = forWindow(v.options, v.size)
	err := v.apply(&v.options, &v.applied)
	if err != nil {
		v.options = forWindow(v.applied, v.size)
		return err
	}
	v.applied = v.options
	return nil
}

func (v *viewer) apply(now, before *app.Options) error {
	if now.Camera != before.Camera || now.Resolution != before.Resolution || now.Time != before.Time {
		if err := v.stage.Aim(now); err != nil {
			return err
		}
		v.redraw()
	}
	if now.Time != before.Time && v.stage.Renderer.Animated() {
		v.stage.Renderer.SetTime(now.Time)
		v.redraw()
	}
	otherLights := now.AddLights != before.AddLights || now.LightLayout != before.LightLayout || now.Seed != before.Seed
	if otherLights {
		now.LightFrame = app.Optional[app.LightFrame]{Value: app.LightFrameOf(v.stage.Shots[0].View), Given: now.AddLights > 0}
		now.LightEdits = now.LightEdits.Below(len(v.stage.Scene.Lights) - before.AddLights)
	}
	otherLights = otherLights || now.Environment != before.Environment ||
		v.stage.Scene.TakesLight(now.Config.SplatStyle) != v.stage.Scene.TakesLight(before.Config.SplatStyle)
	relit := otherLights || now.LightCutoff != before.LightCutoff || now.LightEdits != before.LightEdits
	if relit {
		for _, p := range v.panes {
			p.closeCanvases()
		}
		if err := v.stage.Relight(now); err != nil {
			return err
		}
	}
	// NaN, which stands for auto, differs from itself.
	otherExposure := now.Exposure.Given != before.Exposure.Given || math.Float32bits(now.Exposure.Value) != math.Float32bits(before.Exposure.Value)
	switch {
	case otherLights || otherExposure:
		return v.stage.Configure(now)
	case relit || now.Config != before.Config || now.MaxLux != before.MaxLux:
		held := v.held()
		return v.stage.Configure(&held)
	}
	return nil
}

func (v *viewer) redraw() {
	for _, p := range v.panes {
		p.restart()
	}
	v.overlay.lux.known = false
}
