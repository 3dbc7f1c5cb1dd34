package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/app/scenefile"
	"driftview/internal/parallel"
	"driftview/scenes"
)

// Inputs is the command's inputs as one upright scene.
type Inputs struct {
	Names []string
	// Files adds to the names the assets of scene files, and the sources of each.
	Files []string
	// FileFlags names the flags that scene files have settings for.
	FileFlags []string
	Scene     *scenes.Scene
	// FromFile takes the coordinates of the first input's file to the scene's.
	FromFile mgl32.Mat4
}

// Request is what a command was asked to open.
type Request struct {
	Inputs  []string
	Options Options
	// Given tells whether a flag was on the command line, where it overrides scene files.
	Given func(flag string) bool
	Notes *Notes
}

// Load reads the inputs side by side, and applies their settings to the options.
func (r *Request) Load() (*Inputs, error) {
	reader := &inputReader{selection: r.Options.Selection}
	files, err := reader.readAll(r.Inputs)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if err := r.applySettings(file.Settings); err != nil {
			return nil, err
		}
	}
	if reader.selection != r.Options.Selection { // a scene file has chosen
		reader.selection, reader.opened, reader.included = r.Options.Selection, nil, scenefile.Budget{}
		if files, err = reader.readAll(r.Inputs); err != nil {
			return nil, err
		}
	}

	inputs := &Inputs{Names: r.Inputs, Files: reader.opened, Scene: &scenes.Scene{}}
	for i, file := range files {
		for _, setting := range file.Settings {
			inputs.FileFlags = append(inputs.FileFlags, FlagName(setting.Key))
		}
		file.Scene.Up = r.Options.Up.Or(file.Scene.Up)
		if turn := file.Scene.StandUpright(); i == 0 {
			inputs.FromFile = turn
		}
		inputs.Scene.Add(file.Scene)
	}
	if err := checkSelection(r.Options.Selection, inputs.Scene.Choices); err != nil {
		return nil, err
	}
	if err := inputs.Scene.CheckScalar(r.Options.Selection.Data.Scalar); err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(r.Inputs, ", "), err)
	}
	for _, warning := range inputs.Scene.Warnings {
		r.Notes.Say("%s", warning)
	}
	return inputs, nil
}

func (r *Request) applySettings(settings []scenefile.Setting) error {
	for _, setting := range settings {
		// An overridden setting is still checked, so that a file is right or wrong whatever the flags.
		target := &r.Options
		if r.Given(FlagName(setting.Key)) {
			target = new(DefaultOptions())
		}
		if err := target.Set(setting.Key, setting.Value); err != nil {
			return fmt.Errorf("%s: %s: %w", setting.Where, setting.Key, err)
		}
	}
	return nil
}

// inputReader opens inputs, and the assets of those that are scene files.
type inputReader struct {
	selection scenes.Selection
	mutex     sync.Mutex
	opened    []string
	assets    assetCache
	included  scenefile.Budget
}

func (r *inputReader) readAll(names []string) ([]*scenefile.File, error) {
	files, failures := make([]*scenefile.File, len(names)), make([]error, len(names))
	parallel.For(len(files), func(i int) { files[i], failures[i] = r.read(names[i], r.selection.Data, nil) })
	return files, cmp.Or(failures...)
}

// maxNesting is how deep scene files may lie within each other.
const maxNesting = 16

// read opens one input. within lists the scene files that lead to it.
func (r *inputReader) read(name string, style scenes.DataStyle, within []string) (*scenefile.File, error) {
	r.note(name)
	selection := r.selection
	selection.Data = style
	scene, err := r.assets.load(name, selection)
	if err == nil {
		r.note(scene.Sources...)
	}
	switch {
	case !errors.Is(err, errSceneFile):
		return &scenefile.File{Scene: scene}, err
	case slices.ContainsFunc(within, func(outer string) bool { return isSameFile(outer, name) }):
		return nil, fmt.Errorf("%s: the scene file includes itself", name)
	case len(within) >= maxNesting:
		return nil, fmt.Errorf("%s: scene files are nested more than %d deep", name, maxNesting)
	}
	load := scenefile.Load
	if len(within) > 0 {
		load = r.included.Load
	}
	file, err := load(name, style, func(asset string, style scenes.DataStyle) (*scenes.Scene, error) {
		inner, err := r.read(asset, style, append(slices.Clip(within), name))
		if err != nil {
			return nil, err
		}
		return inner.Scene, nil
	})
	if err != nil {
		return nil, err
	}
	r.note(file.Scene.Sources...)
	return file, nil
}

func (r *inputReader) note(paths ...string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.opened = append(r.opened, paths...)
}

func isSameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
