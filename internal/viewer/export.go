package viewer

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"driftview/internal/app"
	"driftview/internal/pngenc"
)

// freeName is the first of driftview-1.SUFFIX and so on that is not in the current folder.
func freeName(suffix string) (string, error) {
	for n := 1; ; n++ {
		name := fmt.Sprintf("driftview-%d.%s", n, suffix)
		if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
			return name, nil
		} else if err != nil {
			return "", err
		}
	}
}

// saveLater runs save with a free name once the window has said that it is busy.
func (v *viewer) saveLater(suffix string, save func(path string) error) {
	v.notify("Saving…")
	v.afterFrame = append(v.afterFrame, func() error {
		path, err := freeName(suffix)
		if err != nil || v.stage == nil {
			return err
		}
		if err := save(path); err != nil {
			return err
		}
		v.report("Saved " + path)
		return nil
	})
}

// saveScreenshot draws the picture as `driftview render` does, without the overlay.
func (v *viewer) saveScreenshot() {
	v.saveLater("png", func(path string) error {
		easel := v.stage.NewEasel(v.stage.Config)
		defer easel.Close()
		picture, err := easel.Paint(v.stage.Shots[0])
		if err != nil {
			return err
		}
		return app.WriteFile(path, func(w io.Writer) error { return pngenc.Encode(w, picture) })
	})
}

func (v *viewer) saveScene() {
	v.saveLater("toml", func(path string) error {
		options := v.held()
		if options.Camera.File != "" {
			options.Camera = rigOf(v.stage.Shots[0]).options(v.stage.FromFile)
		}
		return v.stage.SaveScene(path, v.inputs, options)
	})
}

func (v *viewer) printCommand() {
	values := v.settingsFor(v.held())
	delete(values, "validate")
	defaults := new(app.DefaultOptions()).FlagSet()
	var settings []app.Setting
	for _, flag := range slices.Sorted(maps.Keys(values)) {
		if values[flag] != defaults.Lookup(flag).DefValue || slices.Contains(v.fileFlags, flag) {
			settings = append(settings, app.Setting{Flag: flag, Value: values[flag]})
		}
	}
	command := app.RenderCommand(v.inputs, settings, "picture.png")
	fmt.Fprintln(v.job.Out, command)
	v.window.SetClipboardString(command)
	v.notify("The render command is in the terminal and on the clipboard")
}
