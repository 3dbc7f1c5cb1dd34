// Package ply reads Gaussian splats from PLY files, as INRIA's trainer and its
// descendants write them.
//
// The container is read in two steps that know nothing of splats: the header
// gives a list of elements, and an element gives a table of fixed-size binary
// rows. That table is the file's own bytes where it can be, so a binary file is
// decoded only as its splats are read. Properties are bound by name.
package ply

import (
	"errors"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// Sniff reports whether data starts as a PLY file does.
func Sniff(data []byte) bool {
	return magic.Match(data)
}

// Decode reads a PLY file of splats. The scene may refer to data, which must
// stay unchanged for as long as its splats are read.
func Decode(data []byte) (*scenes.Scene, error) {
	f, err := parseHeader(data)
	if err != nil {
		return nil, err
	}
	vertex, face := f.element("vertex"), f.element("face")
	switch {
	case vertex == nil:
		return nil, errors.New("the PLY file has no vertex element")
	case vertex.has("packed_position"):
		return nil, errors.New("the file is a compressed splat PLY, which is not supported")
	case vertex.has("scale_0") || vertex.has("rot_0"):
		return decodeSplats(f, vertex)
	case face != nil && face.count > 0:
		return nil, errors.New("the file is a mesh PLY, which is not supported")
	default:
		return nil, errors.New("the file is a point cloud PLY, which is not supported")
	}
}

// newSplatScene returns an empty scene with what the comments say of the capture.
func newSplatScene(comments []string) *scenes.Scene {
	scene := &scenes.Scene{Up: mgl32.Vec3{0, -1, 0}}
	antialiased := false
	for _, comment := range comments {
		comment = strings.ToLower(comment)
		if axis, ok := strings.CutPrefix(comment, "vertical axis:"); ok {
			if up, ok := parseUp(strings.TrimSpace(axis)); ok {
				scene.Up = up
			} else {
				scene.Warnf("the PLY comment %.60q names no direction and is ignored", comment)
			}
		}
		if strings.HasPrefix(comment, "splatrendermode:") || strings.HasPrefix(comment, "antialiased ") {
			antialiased = comment == "splatrendermode: mip" || comment == "antialiased 1"
		}
	}
	if antialiased {
		scene.Warnf("the splats were trained with anti-aliasing and are drawn without it, so fine detail looks thicker")
	}
	return scene
}

// parseUp reads an axis letter or a vector. The letters' signs follow their
// writers: Brush's "y" is the usual Y-down, and Nerfstudio's "z" is Z-up.
func parseUp(text string) (up mgl32.Vec3, ok bool) {
	if up, ok := map[string]mgl32.Vec3{"x": {1, 0, 0}, "y": {0, -1, 0}, "z": {0, 0, 1}}[text]; ok {
		return up, true
	}
	words := strings.Fields(text)
	if len(words) != len(up) {
		return up, false
	}
	for axis, word := range words {
		value, err := strconv.ParseFloat(word, 32)
		if err != nil {
			return up, false
		}
		up[axis] = float32(value)
	}
	up = up.Normalize()
	return up, up.Len() > 0.5 // false for a zero or non-finite vector
}
