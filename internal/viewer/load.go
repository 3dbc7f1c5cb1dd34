package viewer

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"driftview/assets"
	"driftview/internal/app"
	"driftview/internal/gpu"
	"driftview/internal/parallel"
)

// streamInterval is how often the picture is drawn again while splats arrive.
const streamInterval = 100 * time.Millisecond

// load is inputs on their way to the device, in a goroutine of their own.
type load struct {
	inputs   []string
	settings map[string]string

	cancelled atomic.Bool
	finished  chan struct{}
	// These are the goroutine's until it posts them, or has finished.
	stage   *app.Stage
	options app.Options
	source  *app.Inputs

	// These are the loop's.
	before    app.Options
	doing     string
	share     float32
	shown     bool
	lastShown time.Time
}

// open loads inputs in the background. What is shown stays until they are ready.
func (v *viewer) open(inputs []string, settings map[string]string) {
	v.cancelLoad()
	l := &load{inputs: inputs, settings: settings, finished: make(chan struct{}), before: v.options, doing: "Reading"}
	v.loading, v.wanted, v.framesOwed = l, inputs, settleFrames
	v.window.SetTitle(title(inputs) + " (loading)")
	device, size := v.device, v.size
	if size == (image.Point{}) {
		size = v.options.Resolution.Or(image.Pt(1, 1))
	}
	v.loaders.Go(func() {
		defer close(l.finished)
		err := parallel.CatchFaults(func() error { return v.runLoad(l, device, size) })
		v.postFor(l, func() error { return v.finishLoad(err) })
	})
}

func (v *viewer) reload() { v.open(v.wanted, v.userSettings()) }

// postFor has the loop do work, unless the load has been replaced by then.
func (v *viewer) postFor(l *load, work func() error) {
	v.mail.post(func() error {
		if v.loading != l {
			return nil
		}
		v.framesOwed = settleFrames
		return work()
	})
}

// runLoad touches nothing of the viewer but its mailbox.
func (v *viewer) runLoad(l *load, device *gpu.Device, size image.Point) error {
	notes := &app.Notes{Out: noticeWriter{v}}
	request := app.Request{Inputs: l.inputs, Options: app.DefaultOptions(), Notes: notes, Given: func(flag string) bool {
		_, given := l.settings[flag]
		return given
	}}
	for flag, value := range l.settings {
		if err := request.Options.Set(flag, value); err != nil {
			return fmt.Errorf("--%s: %w", flag, err)
		}
	}
	inputs, err := request.Load()
	if err != nil || l.cancelled.Load() {
		return err
	}
	l.options, l.source = request.Options, inputs
	v.postFor(l, func() error { l.doing, l.share = "Uploading", 0.1; return nil })

	session := app.Session{Inputs: inputs, Device: device, Notes: notes}
	if l.stage, err = session.BeginStage(forWindow(l.options, size)); err != nil {
		return err
	}
	// A capture that loads quickly replaces the old scene whole; a slower one shows as it comes.
	lastPost, streams := time.Now(), l.stage.Streams()
	return l.stage.LoadSplats(func(share float32) bool {
		if time.Since(lastPost) > streamInterval {
			lastPost = time.Now()
			v.postFor(l, func() error {
				// Drawing holds up the uploads, so it gets a quarter of the time at most, and no refining.
				l.share, v.lastInput = max(l.share, share), time.Now()
				if cost := time.Duration(v.panes[0].times.Frame * float64(time.Millisecond)); streams && time.Since(l.lastShown) > 4*cost {
					l.lastShown = time.Now()
					v.show(l)
				}
				return nil
			})
		}
		return !l.cancelled.Load()
	})
}

// show makes the load's stage the one that is drawn.
func (v *viewer) show(l *load) {
	defer v.redraw()
	if l.shown {
		return
	}
	l.shown = true
	for _, p := range v.panes {
		p.closeCanvases()
	}
	// A reload must not undo the user's changes since it began, or hide a change of light by metering again.
	changes, isReload := v.options.Differences(l.before), v.stage != nil && slices.Equal(v.inputs, l.inputs) && l.options.Up == v.options.Up
	if isReload && v.stage.Meters(&v.options) && l.stage.Meters(&l.options) {
		l.stage.Config.Exposure = v.stage.Config.Exposure
	}
	if v.stage != nil {
		v.stage.Close()
	}
	shot := l.stage.Shots[0]
	applied := forWindow(l.options, shot.Size)
	if applied.AddLights > 0 && !applied.LightFrame.Given {
		applied.LightFrame = app.Optional[app.LightFrame]{Value: app.LightFrameOf(shot.View), Given: true}
	}
	home := applied.Camera
	if isReload {
		home = v.home
	}
	v.document = document{
		inputs: l.inputs, wanted: l.inputs, stage: l.stage, files: l.source.Files, fileFlags: l.source.FileFlags,
		settings: l.settings, options: applied, applied: applied, loaded: l.options, home: home,
	}
	if isReload {
		for _, change := range changes {
			_ = v.options.Set(change.Flag, change.Value) // it is the flag's own writing
		}
	}
	v.playing = v.playing && l.stage.Renderer.Animated()
	v.overlay.problem, v.overlay.selectedLight = "", 0
}

func (v *viewer) finishLoad(err error) error {
	l := v.loading
	if err == nil {
		v.show(l)
	}
	v.cancelLoad()
	v.watchInputs()
	if v.stage == nil {
		v.inputs, v.settings = l.inputs, l.settings
	}
	v.wanted = v.inputs
	v.window.SetTitle(title(v.inputs))
	return v.survive(err)
}

// cancelLoad ends the load without waiting for a file to decode.
func (v *viewer) cancelLoad() {
	l := v.loading
	if l == nil {
		return
	}
	l.cancelled.Store(true)
	if v.loading = nil; l.shown {
		<-l.finished // it is only filling the stage, which may soon be closed, and stops at once
		return
	}
	v.loaders.Go(func() {
		if <-l.finished; l.stage != nil {
			l.stage.Close()
		}
	})
}

// drop opens files in place of the scene. An environment on its own lights the scene instead.
func (v *viewer) drop(paths []string) {
	if v.stage != nil && len(paths) == 1 && assets.IsEnvironment(paths[0]) {
		v.options.Environment = paths[0]
		v.watchInputs()
		return
	}
	v.open(paths, withoutSceneSettings(v.userSettings()))
}

func title(inputs []string) string {
	names := make([]string, len(inputs))
	for i, input := range inputs {
		names[i] = filepath.Base(input)
	}
	return app.OneLine(strings.Join(names, ", ")) + " - driftview"
}

// noticeWriter shows the loader's notes in the window, and passes them on to the terminal.
type noticeWriter struct{ *viewer }

func (w noticeWriter) Write(line []byte) (int, error) {
	text := strings.TrimPrefix(strings.TrimSpace(string(line)), "driftview: ")
	w.mail.post(func() error {
		w.notify(text)
		w.job.Notes.Say("%s", text)
		return nil
	})
	return len(line), nil
}
