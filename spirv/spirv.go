// Package spirv embeds the compiled shaders and tells what each one needs.
//
// `go generate ./spirv` compiles every folder of shaders/glsl whose sources have
// changed, and turns the constants and structs of its layout.glsl into Go. The
// results are committed, so that building needs no shader compiler.
//
// Shaders name their resources and give no binding numbers: a pipeline numbers
// them with [Module.Renumbered], so that included files cannot collide.
package spirv

import (
	"embed"
	"fmt"
)

//go:generate go run ./gen -sources ../shaders/glsl -out .

//go:embed */*.spv
var compiled embed.FS

// Load returns the shader compiled from the file name under shaders/glsl.
func Load(name string) (*Module, error) {
	code, err := compiled.ReadFile(name + ".spv")
	if err != nil {
		return nil, fmt.Errorf("no shader %s: run go generate ./spirv", name)
	}
	return Reflect(name, code)
}
