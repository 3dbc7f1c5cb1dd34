// Package assets opens a file of any supported kind as a scene. Each format has
// a sub-package, whose Sniff recognises the content and whose Decode reads it.
package assets

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"

	"driftview/assets/cameras"
	"driftview/assets/dotsplat"
	"driftview/assets/gltf"
	"driftview/assets/hdr"
	"driftview/assets/ies"
	"driftview/assets/internal/mapped"
	"driftview/assets/internal/picture"
	"driftview/assets/ksplat"
	"driftview/assets/obj"
	"driftview/assets/ply"
	"driftview/assets/sog"
	"driftview/assets/spz"
	"driftview/assets/stl"
	"driftview/internal/parallel"
	"driftview/scenes"
)

// ErrUnknownFormat is wrapped by [Load] when no reader recognises a file.
var ErrUnknownFormat = errors.New("unknown file format")

// A decoder reads a file's bytes; dir is where the files that it names are.
type decoder func(data []byte, dir string) (*scenes.Scene, error)

type format struct {
	name   string
	sniff  func(data []byte) bool
	decode decoder
}

func formats(selection scenes.Selection) []format {
	decodeGLTF := func(data []byte, dir string) (*scenes.Scene, error) { return gltf.Decode(data, dir, selection) }
	return []format{
		{"SOG", sog.Sniff, sog.Decode}, // before glTF, since its meta.json may have an "asset" too
		{"glTF 2.0", gltf.Sniff, decodeGLTF},
		{"PLY", ply.Sniff, selfContained(func(data []byte) (*scenes.Scene, error) { return ply.DecodeAs(data, selection.Data) })},
		{"SPZ", spz.Sniff, selfContained(spz.Decode)},
		{".ksplat", ksplat.Sniff, selfContained(ksplat.Decode)},
		{"INRIA cameras.json", cameras.SniffINRIA, selfContained(cameras.DecodeINRIA)},
		{"transforms.json", cameras.SniffTransforms, cameras.DecodeTransforms},
		{"Radiance HDR", hdr.Sniff, selfContained(decodeEnvironment)},
		{"IES LM-63", ies.Sniff, decodeLuminaire},
		{"STL", stl.Sniff, selfContained(stl.Decode)},
		{"OBJ", obj.Sniff, obj.Decode},
		{".splat", dotsplat.Sniff, selfContained(dotsplat.Decode)}, // last, since it has no header
	}
}

// Load reads the file at path, whose kind comes from its content, or the splats
// and cameras of a training output's folder. Errors start with the path and
// warnings with its base name. Splats are read on demand, so a file that has any
// stays mapped for as long as they can be read.
func Load(path string) (*scenes.Scene, error) { return LoadSelection(path, scenes.Selection{}) }

// LoadSelection is [Load] with a choice among a file's scenes, variants and animations.
func LoadSelection(path string, selection scenes.Selection) (*scenes.Scene, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return loadFolder(path, selection)
	}
	scene, err := loadFile(path, selection)
	if err != nil && cameras.IsCOLMAP(path) {
		scene, err = cameras.LoadCOLMAP(path)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i, warning := range scene.Warnings {
		scene.Warnings[i] = filepath.Base(path) + ": " + warning
	}
	for i := range scene.Splats {
		scene.Splats[i].Name = cmp.Or(scene.Splats[i].Name, filepath.Base(path))
	}
	return scene, nil
}

func loadFile(path string, selection scenes.Selection) (*scenes.Scene, error) {
	data, err := mapped.Open(path)
	if err != nil {
		return nil, err
	}
	var scene *scenes.Scene
	err = parallel.CatchFaults(func() (err error) {
		scene, err = decode(data, filepath.Dir(path), selection)
		return err
	})
	mapped.Release(scene, data)
	return scene, err
}

func decode(data []byte, dir string, selection scenes.Selection) (*scenes.Scene, error) {
	var names []string
	for _, format := range formats(selection) {
		if format.sniff(data) {
			return format.decode(data, dir)
		}
		names = append(names, format.name)
	}
	return nil, fmt.Errorf("%w (supported: %s, COLMAP)", ErrUnknownFormat, strings.Join(names, ", "))
}

func selfContained(decode func(data []byte) (*scenes.Scene, error)) decoder {
	return func(data []byte, _ string) (*scenes.Scene, error) { return decode(data) }
}

func decodeEnvironment(data []byte) (*scenes.Scene, error) {
	environment, err := hdr.Decode(data)
	if err != nil {
		return nil, err
	}
	return &scenes.Scene{Environment: environment}, nil
}

func decodeLuminaire(data []byte, dir string) (*scenes.Scene, error) {
	luminaire, err := ies.Decode(data, dir)
	if err != nil {
		return nil, err
	}
	return luminaire.Scene(), nil
}

// Luminaire reads an IES file. For any other kind its error wraps [ErrUnknownFormat].
func Luminaire(path string) (*ies.Luminaire, error) {
	return read(path, func(data []byte) (*ies.Luminaire, error) {
		if !ies.Sniff(data) {
			return nil, fmt.Errorf("%w (expected IES LM-63)", ErrUnknownFormat)
		}
		return ies.Decode(data, filepath.Dir(path))
	})
}

// Image reads a PNG, JPEG or WebP file.
func Image(path string) (*image.NRGBA, error) {
	return read(path, picture.Decode)
}

// read decodes a file into something that does not refer to its bytes.
func read[T any](path string, decode func(data []byte) (*T, error)) (result *T, err error) {
	err = mapped.With(path, func(data []byte) error {
		result, err = decode(data)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return result, nil
}

// IsEnvironment tells whether the file is an environment map.
func IsEnvironment(path string) bool {
	sniffed, err := read(path, func(data []byte) (*bool, error) { return new(hdr.Sniff(data)), nil })
	return err == nil && *sniffed
}
