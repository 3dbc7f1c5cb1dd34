package viewer

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"driftview/spirv"
)

// quiet is how long files must stay unchanged before they are read, since programs write in pieces.
const quiet = 300 * time.Millisecond

// watcher calls back when files change. It watches their folders, since many
// programs save by replacing a file.
type watcher struct {
	events *fsnotify.Watcher
	mutex  sync.Mutex
	groups map[string]*watchGroup
}

type watchGroup struct {
	// paths holds files, and folders in which any file counts.
	paths []string
	timer *time.Timer
}

func newWatcher() (*watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watching files: %w", err)
	}
	w := &watcher{events: events, groups: map[string]*watchGroup{}}
	go w.run()
	return w, nil
}

func (w *watcher) close() {
	if w != nil {
		_ = w.events.Close() // nothing depends on it any more
	}
}

func (w *watcher) run() {
	for {
		select {
		case <-w.events.Errors: //nolint:errcheck // the queue overflowed, and a later change will be seen
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			w.mutex.Lock()
			for _, group := range w.groups {
				if event.Has(fsnotify.Write|fsnotify.Create) && (slices.Contains(group.paths, event.Name) || slices.Contains(group.paths, filepath.Dir(event.Name))) {
					group.timer.Reset(quiet)
				}
			}
			w.mutex.Unlock()
		}
	}
}

// watch replaces the paths of a group. Those that do not exist on disk are ignored.
func (w *watcher) watch(name string, paths []string, changed func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.groups[name] == nil {
		w.groups[name] = &watchGroup{timer: time.AfterFunc(time.Hour, changed)}
		w.groups[name].timer.Stop()
	}
	group := w.groups[name]
	group.paths = nil
	for _, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target
		}
		if absolute, err := filepath.Abs(path); err == nil && path != "" {
			group.paths = append(group.paths, absolute)
			_ = w.events.Add(filepath.Dir(absolute))
			if info, err := os.Stat(absolute); err == nil && info.IsDir() {
				_ = w.events.Add(absolute)
			}
		}
	}
}

// watchInputs watches what is shown, and what failed to be, so that mending a file brings it up.
func (v *viewer) watchInputs() {
	v.watcher.watch("inputs", slices.Concat(v.files, v.wanted, []string{v.options.Environment, v.options.Camera.File}), func() {
		v.mail.post(func() error { v.reload(); return nil })
	})
}

func (v *viewer) watchShaders() {
	if v.job.ShaderDir == "" {
		return
	}
	var compiling sync.Mutex
	compile := func() {
		compiling.Lock()
		defer compiling.Unlock()
		library, err := spirv.Compile(v.job.ShaderDir)
		v.mail.post(func() error {
			if err == nil {
				err = v.useShaders(library)
			}
			return v.survive(err)
		})
	}
	folders, _ := filepath.Glob(filepath.Join(v.job.ShaderDir, "*")) // Compile reports a folder that is not there
	v.watcher.watch("shaders", folders, compile)
	go compile()
}

// useShaders goes back to the shaders before if the frame cannot be built with the new ones.
func (v *viewer) useShaders(library *spirv.Library) error {
	working := spirv.InUse()
	spirv.Use(library)
	if v.stage != nil {
		trial, err := v.stage.Renderer.NewCanvas(v.stage.Config, 1, 1)
		if err != nil {
			spirv.Use(working)
			return fmt.Errorf("the shaders do not fit the program: %w", err)
		}
		trial.Close()
	}
	for _, p := range v.panes {
		p.closeCanvases()
	}
	v.overlay.problem = ""
	v.report("Shaders loaded from " + v.job.ShaderDir)
	return nil
}
