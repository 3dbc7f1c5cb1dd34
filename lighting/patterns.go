package lighting

import (
	"image"

	"driftview/internal/gpu"
	"driftview/scenes"
)

// patternTable is the shaders' Patterns buffer. Each profile or cookie stands in
// it once, as its width, its height and its rows.
type patternTable struct {
	words  []uint32
	starts map[any]uint32
}

func (t *patternTable) add(key any, width, height int, rows []uint32) uint32 {
	if t.starts == nil {
		t.words, t.starts = []uint32{0}, map[any]uint32{} // so that no pattern starts at 0
	}
	if t.starts[key] == 0 {
		t.starts[key] = uint32(len(t.words))
		t.words = append(append(t.words, uint32(width), uint32(height)), rows...)
	}
	return t.starts[key]
}

func (t *patternTable) addProfile(profile *scenes.Profile) uint32 {
	if profile == nil {
		return 0
	}
	return t.add(profile, profile.Vertical, profile.Horizontal, gpu.Cast[uint32](profile.Values))
}

func (t *patternTable) addCookie(cookie *image.NRGBA) uint32 {
	if cookie == nil {
		return 0
	}
	return t.add(cookie, cookie.Rect.Dx(), cookie.Rect.Dy(), gpu.Cast[uint32](cookie.Pix))
}
