package viewer

import (
	"fmt"
	"path/filepath"
	"sync"

	"driftview/spirv"
)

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
	if err := v.watcher.watch("shaders", folders, compile); err != nil {
		v.report(err.Error())
	}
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
