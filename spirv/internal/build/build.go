// Package build compiles folders of GLSL to SPIR-V, and tells which are stale.
//
// Staleness is judged by a hash of the sources, never of the output, since two
// versions of a compiler give different bytes for the same shader.
package build

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
)

const (
	hashFile   = "sources.sha256"
	layoutFile = "layout.glsl"
	targetEnv  = "--target-env=vulkan1.3"
)

var (
	stageSuffixes = []string{".comp", ".vert", ".frag"}
	includeLine   = regexp.MustCompile(`(?m)^#include "([^"]+)"`)
)

// Tree is a folder of shader folders and the folder that they compile into.
// An #include path starts at Sources.
type Tree struct{ Sources, Out string }

// Folders lists the shader folders.
func (t Tree) Folders() ([]string, error) {
	entries, err := os.ReadDir(t.Sources)
	var folders []string
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, entry.Name())
		}
	}
	return folders, err
}

// Refresh builds those of the folders that are stale, or of all if none is named.
func (t Tree) Refresh(folders []string) (err error) {
	if len(folders) == 0 {
		if folders, err = t.Folders(); err != nil {
			return err
		}
	}
	for _, folder := range folders {
		stale, err := t.Stale(folder)
		if err == nil && stale {
			err = t.Build(folder)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Stale reports whether a folder's output was made from other sources.
func (t Tree) Stale(folder string) (bool, error) {
	current, err := t.hash(folder)
	if err != nil {
		return false, err
	}
	recorded, err := os.ReadFile(filepath.Join(t.Out, folder, hashFile))
	if errors.Is(err, fs.ErrNotExist) {
		return true, nil
	}
	return string(recorded) != current, err
}

// hash covers every file of the folder and all that they include.
func (t Tree) hash(folder string) (string, error) {
	pending, err := fs.Glob(os.DirFS(t.Sources), folder+"/*")
	if err != nil {
		return "", err
	}
	texts := map[string][]byte{}
	for ; len(pending) > 0; pending = pending[1:] {
		name := pending[0]
		if _, seen := texts[name]; seen {
			continue
		}
		if texts[name], err = os.ReadFile(filepath.Join(t.Sources, name)); err != nil {
			return "", err
		}
		for _, match := range includeLine.FindAllSubmatch(texts[name], -1) {
			pending = append(pending, string(match[1]))
		}
	}
	var all []byte
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		all = fmt.Appendf(all, "%s %d\n%s", name, len(texts[name]), texts[name])
	}
	return fmt.Sprintf("%x\n", sha256.Sum256(all)), nil
}

// Build compiles a folder. Its old output stays unless every shader compiles.
func (t Tree) Build(folder string) error {
	hash, err := t.hash(folder)
	if err != nil {
		return err
	}
	staging, err := os.MkdirTemp(t.Out, ".build")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)

	entries, err := os.ReadDir(filepath.Join(t.Sources, folder))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		source := filepath.Join(t.Sources, folder, entry.Name())
		switch {
		case entry.Name() == layoutFile:
			err = writeLayout(source, folder, filepath.Join(t.Out, folder+"_layout.go"))
		case slices.Contains(stageSuffixes, filepath.Ext(source)):
			err = t.compile(source, filepath.Join(staging, entry.Name()+".spv"))
		}
		if err != nil {
			return err
		}
	}
	out := filepath.Join(t.Out, folder)
	return errors.Join(
		os.WriteFile(filepath.Join(staging, hashFile), []byte(hash), 0o644),
		os.Chmod(staging, 0o755), os.RemoveAll(out), os.Rename(staging, out))
}

func (t Tree) compile(source, out string) error {
	// spirv-opt runs apart because glslc -O strips the names that pipelines bind by.
	for _, words := range [][]string{
		{"glslc", targetEnv, "-Werror", "-fauto-bind-uniforms", "-I", t.Sources, source, "-o", out},
		{"spirv-opt", targetEnv, "--skip-block-layout", "-O", out, "-o", out},
		{"spirv-val", "--target-env", "vulkan1.3", "--uniform-buffer-standard-layout", out},
	} {
		if output, err := exec.Command(words[0], words[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s %s: %w\n%s", words[0], source, err, output)
		}
	}
	return nil
}
