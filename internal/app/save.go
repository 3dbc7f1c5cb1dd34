package app

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/pelletier/go-toml/v2"

	"driftview/internal/app/scenefile"
	"driftview/scenes/builtin"
)

type savedScene struct {
	Version  int               `toml:"version"`
	Assets   []savedAsset      `toml:"asset"`
	Renderer map[string]string `toml:"renderer"`
}

type savedAsset struct {
	Path string `toml:"path"`
	Up   string `toml:"up,omitempty"`
}

// SaveScene writes a scene file that draws the inputs as the options do. They
// must not need the cameras of --camera, which it leaves out.
func (s *Stage) SaveScene(path string, inputs []string, o Options) error {
	file := savedScene{Version: 1, Renderer: map[string]string{}}
	for _, input := range inputs {
		asset := savedAsset{Path: relativeTo(path, input)}
		if o.Up.Given {
			asset.Up = axis.format(o.Up.Value)
		}
		file.Assets = append(file.Assets, asset)
	}

	// The scene file will be the first input, and its coordinates are the upright ones.
	for _, point := range []*mgl32.Vec3{&o.Camera.Position.Value, &o.Camera.FocalPoint.Value, &o.Camera.ViewUp.Value} {
		*point = mgl32.TransformCoordinate(*point, s.FromFile)
	}
	o.Crop.Value = o.Crop.Value.Transformed(s.FromFile)
	if scenefile.IsEnvironmentFile(o.Environment) {
		o.Environment = relativeTo(path, o.Environment)
	}
	o.Camera.File, o.Up, o.Device, o.Validate = "", Optional[mgl32.Vec3]{}, "", false

	for _, setting := range o.Differences(DefaultOptions()) {
		file.Renderer[strings.ReplaceAll(setting.Flag, "-", "_")] = setting.Value
	}
	return WriteFile(path, func(w io.Writer) error { return toml.NewEncoder(w).Encode(file) })
}

// relativeTo names an input as the scene file at path would.
func relativeTo(path, input string) string {
	absolute, err := filepath.Abs(input)
	if err != nil || strings.HasPrefix(input, builtin.Prefix) {
		return input
	}
	folder, _ := filepath.Abs(filepath.Dir(path)) // it fails only where the call above does
	if relative, err := filepath.Rel(folder, absolute); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return absolute
}
