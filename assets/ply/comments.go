package ply

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/gauss"
	"driftview/scenes"
)

// narrowFilter is the screen-space variance of Mip-Splatting, and of Brush's mode after it.
const narrowFilter = 0.1

// comment returns the rest of the last comment that starts with one of the prefixes.
func (f *file) comment(prefixes ...string) (value string, ok bool) {
	for _, comment := range slices.Backward(f.comments) {
		for _, prefix := range prefixes {
			if value, ok := strings.CutPrefix(strings.ToLower(comment), prefix); ok {
				return strings.TrimSpace(value), true
			}
		}
	}
	return "", false
}

// splatScene places the capture, with what the comments say of it.
func (f *file) splatScene(capture gauss.Capture, transform mgl32.Mat4) *scenes.Scene {
	switch mode, _ := f.comment("splatrendermode:", "antialiased ", "postshot.anti_aliasing="); mode {
	case "mip", "1":
		capture.Antialiased = true
		if _, ok := f.comment("exported from brush"); ok {
			capture.FilterVariance = narrowFilter
		}
	case "2dgs":
		capture.Flat = true
	}
	scene := capture.Scene(transform)
	if f.edgeElement() != "" {
		scene.Warnf("the edges between Gaussians are skipped")
	}
	f.readUp(scene)
	return scene
}

func (f *file) readUp(scene *scenes.Scene) {
	if axis, ok := f.comment("vertical axis:"); ok {
		if up, ok := parseUp(axis); ok {
			scene.Up = up
		} else {
			scene.Warnf("the PLY's vertical axis %.60q is no direction and is ignored", axis)
		}
	}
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
