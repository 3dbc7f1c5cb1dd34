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
	"io/fs"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"driftview/spirv/internal/build"
)

//go:generate go run ./gen -sources ../shaders/glsl -out .

//go:embed */*.spv */*.sha256
var compiled embed.FS

// Library is a full set of compiled shaders.
type Library struct {
	modules map[string]func() (*Module, error)
}

var (
	embedded = sync.OnceValue(func() *Library {
		library, _ := readLibrary(compiled) // embedded files cannot fail to read
		return library
	})
	replacement atomic.Pointer[Library]
)

func readLibrary(files fs.FS) (*Library, error) {
	paths, err := fs.Glob(files, "*/*.spv")
	library := &Library{modules: map[string]func() (*Module, error){}}
	for _, path := range paths {
		code, err := fs.ReadFile(files, path)
		if err != nil {
			return nil, err
		}
		name := strings.TrimSuffix(path, ".spv")
		library.modules[name] = sync.OnceValues(func() (*Module, error) { return Reflect(name, code) })
	}
	return library, err
}

// InUse is the library that Load takes shaders from.
func InUse() *Library {
	if library := replacement.Load(); library != nil {
		return library
	}
	return embedded()
}

// Use makes later frames take their shaders from library.
func Use(library *Library) { replacement.Store(library) }

// Load returns the shader compiled from the file name under shaders/glsl.
func Load(name string) (*Module, error) {
	if load := InUse().modules[name]; load != nil {
		return load()
	}
	return nil, fmt.Errorf("no shader %s: run go generate ./spirv", name)
}

// Compile returns the embedded shaders, with those compiled anew that differ in
// sources, a copy of shaders/glsl. It needs glslc and spirv-tools.
func Compile(sources string) (*Library, error) {
	out, err := os.MkdirTemp("", "driftview-shaders")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(out)
	if err := os.CopyFS(out, compiled); err != nil {
		return nil, err
	}
	if err := (build.Tree{Sources: sources, Out: out}).Refresh(nil); err != nil {
		return nil, err
	}
	return readLibrary(os.DirFS(out))
}
