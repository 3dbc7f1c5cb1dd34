package app

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets"
	"driftview/internal/app/scenefile"
	"driftview/internal/parallel"
	"driftview/scenes"
	"driftview/scenes/builtin"
)

// Inputs is the command's inputs as one upright scene.
type Inputs struct {
	Names []string
	Scene *scenes.Scene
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
	files := make([]*scenefile.File, len(r.Inputs))
	failures := make([]error, len(r.Inputs))
	parallel.For(len(files), func(i int) { files[i], failures[i] = loadInput(r.Inputs[i]) })
	for i, file := range files {
		if failures[i] != nil {
			return nil, failures[i]
		}
		if err := r.applySettings(file.Settings); err != nil {
			return nil, err
		}
	}

	inputs := &Inputs{Names: r.Inputs, Scene: &scenes.Scene{}}
	for i, file := range files {
		file.Scene.Up = r.Options.Up.Or(file.Scene.Up)
		if turn := file.Scene.StandUpright(); i == 0 {
			inputs.FromFile = turn
		}
		inputs.Scene.Add(file.Scene)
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
			target = &Options{}
		}
		if err := target.Set(setting.Key, setting.Value); err != nil {
			return fmt.Errorf("%s: %s: %w", setting.Where, setting.Key, err)
		}
	}
	return nil
}

func loadInput(name string) (*scenefile.File, error) {
	scene, err := loadAsset(name)
	if errors.Is(err, errSceneFile) {
		return scenefile.Load(name, loadAsset)
	}
	return &scenefile.File{Scene: scene}, err
}

var errSceneFile = errors.New("a scene file cannot be used here")

func loadAsset(name string) (*scenes.Scene, error) {
	if short, isBuiltin := strings.CutPrefix(name, "builtin:"); isBuiltin {
		return builtin.Load(short)
	}
	scene, err := assets.Load(name)
	if errors.Is(err, assets.ErrUnknownFormat) && looksLikeSceneFile(name) {
		return nil, fmt.Errorf("%s: %w", name, errSceneFile)
	}
	return scene, err
}

func looksLikeSceneFile(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 64<<10)
	length, _ := file.Read(start)
	return scenefile.Sniff(start[:length])
}
