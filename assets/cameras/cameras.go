// Package cameras reads the poses that a capture was trained with, from the
// cameras.json that INRIA's trainer writes beside its splats.
package cameras

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"driftview/scenes"
)

// sniffSize is enough to hold a file's first camera, however it is indented.
const sniffSize = 4096

// entry is one camera of the file. Its axes are X right, Y down and Z forward.
type entry struct {
	Name     string  `json:"img_name"`
	Width    float32 `json:"width"`
	Height   float32 `json:"height"`
	Position triple  `json:"position"`
	// Rotation holds the rows of the camera-to-world matrix.
	Rotation []triple `json:"rotation"`
	Fx       float32  `json:"fx"`
	Fy       float32  `json:"fy"`
	Cx       *float32 `json:"cx"`
	Cy       *float32 `json:"cy"`
}

// triple is a vector as it was written. Its pointers tell null, which JavaScript
// writes for NaN, from zero.
type triple []*float32

func (t triple) broken() bool { return len(t) != 3 || slices.Contains(t, nil) }

func (t triple) vector() mgl32.Vec3 { return mgl32.Vec3{*t[0], *t[1], *t[2]} }

// Sniff reports whether data starts as a JSON list of cameras does.
func Sniff(data []byte) bool {
	start, err := toUTF8(data[:min(len(data), sniffSize)])
	return err == nil && bytes.HasPrefix(bytes.TrimSpace(start), []byte("[")) &&
		(bytes.Contains(start, []byte(`"rotation"`)) || bytes.Contains(start, []byte(`"fx"`)))
}

// Decode returns a scene that holds only the file's cameras, in the file's
// order and coordinates.
func Decode(data []byte) (*scenes.Scene, error) {
	text, err := toUTF8(data)
	if err != nil {
		return nil, err
	}
	var entries []entry
	if err := json.Unmarshal(text, &entries); err != nil {
		return nil, describe(err, text)
	}
	if len(entries) == 0 {
		return nil, errors.New("the camera list is empty")
	}
	scene := &scenes.Scene{Up: mgl32.Vec3{0, -1, 0}, Cameras: make([]scenes.Camera, len(entries))}
	for i, e := range entries {
		if scene.Cameras[i], err = e.camera(); err != nil {
			return nil, fmt.Errorf("camera %d: %w", i, err)
		}
	}
	return scene, nil
}

func toUTF8(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// describe gives a JSON error its line, and keeps Go's type names out of it.
func describe(err error, text []byte) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: unexpected %s for %q", line(mismatch.Offset), mismatch.Value, cmp.Or(mismatch.Field, "cameras"))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", line(syntax.Offset), err)
	}
	return err
}

func (e entry) camera() (scenes.Camera, error) {
	lens, err := e.lens()
	if err != nil {
		return scenes.Camera{}, err
	}
	rotation, err := e.rotation()
	if err != nil {
		return scenes.Camera{}, err
	}
	if e.Position.broken() {
		return scenes.Camera{}, errors.New(`"position" must be three numbers`)
	}
	return scenes.Camera{
		Name:       e.Name,
		Position:   e.Position.vector(),
		YFov:       float32(2 * math.Atan2(float64(lens.Height)/2, float64(lens.Fy))),
		Aspect:     float32(lens.Width) / float32(lens.Height),
		Intrinsics: lens,
	}.Aimed(rotation.Col(2), rotation.Col(1).Mul(-1)), nil
}

func (e entry) lens() (*scenes.Intrinsics, error) {
	const maxSide = 1 << 24 // where float32 stops counting pixels
	if min(e.Width, e.Height) < 1 || max(e.Width, e.Height) > maxSide {
		return nil, fmt.Errorf(`"width" and "height" must be from 1 to %d, not %v and %v`, maxSide, e.Width, e.Height)
	}
	if min(e.Fx, e.Fy) <= 0 {
		return nil, fmt.Errorf(`"fx" and "fy" must be above zero, not %v and %v`, e.Fx, e.Fy)
	}
	return &scenes.Intrinsics{
		Width: int(e.Width), Height: int(e.Height),
		Fx: e.Fx, Fy: e.Fy,
		Cx: *cmp.Or(e.Cx, new(e.Width/2)), Cy: *cmp.Or(e.Cy, new(e.Height/2)),
	}, nil
}

func (e entry) rotation() (mgl32.Mat3, error) {
	rows := e.Rotation
	if len(rows) != 3 || slices.ContainsFunc(rows, triple.broken) {
		return mgl32.Mat3{}, errors.New(`"rotation" must be three rows of three numbers`)
	}
	m := mgl32.Mat3FromRows(rows[0].vector(), rows[1].vector(), rows[2].vector())
	// The margin admits numbers typed to two places.
	closeTo := func(a, b float32) bool { return mgl32.Abs(a-b) < 0.05 }
	if m.Det() > 0 && m.Mul3(m.Transpose()).ApproxFuncEqual(mgl32.Ident3(), closeTo) {
		return m, nil
	}
	return m, errors.New(`"rotation" scales, shears or mirrors`)
}
