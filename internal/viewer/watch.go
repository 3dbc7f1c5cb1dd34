package viewer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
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
func (w *watcher) watch(name string, paths []string, changed func()) (err error) {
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
		if absolute, failure := filepath.Abs(path); failure == nil && path != "" {
			group.paths = append(group.paths, absolute)
			err = cmp.Or(err, w.add(filepath.Dir(absolute)))
			if info, failure := os.Stat(absolute); failure == nil && info.IsDir() {
				err = cmp.Or(err, w.add(absolute))
			}
		}
	}
	return err
}

func (w *watcher) add(folder string) error {
	if err := w.events.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("changes in %s will not be seen: %w", folder, err)
	}
	return nil
}

// watchInputs watches what is shown, and what failed to be, so that mending a file brings it up.
func (v *viewer) watchInputs() {
	err := v.watcher.watch("inputs", slices.Concat(v.files, v.wanted, []string{v.options.Environment, v.options.Camera.File}), func() {
		v.mail.post(func() error { v.reload(); return nil })
	})
	if err != nil {
		v.report(err.Error() + "; R reloads")
	}
}
