package cameras

import (
	"cmp"
	"errors"
	"fmt"

	"driftview/assets/internal/gauss"
	"driftview/assets/internal/text"
	"driftview/scenes"
)

// entry is one camera of a cameras.json.
type entry struct {
	Name                  string `json:"img_name"`
	Width, Height, Fx, Fy float64
	Cx, Cy                *float64
	Position              numbers
	// Rotation holds the rows of the camera-to-world matrix.
	Rotation []numbers
}

// SniffINRIA reports whether data starts as a JSON list of cameras does.
func SniffINRIA(data []byte) bool { return text.StartsJSON(data, "[", "rotation", "fx") }

// DecodeINRIA reads a cameras.json, in the file's order.
func DecodeINRIA(data []byte) (*scenes.Scene, error) {
	var entries []entry
	err := text.DecodeJSON(data, &entries)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, errors.New("the camera list is empty")
	}
	scene := &scenes.Scene{Up: gauss.Down, Cameras: make([]scenes.Camera, len(entries))}
	for i, e := range entries {
		if scene.Cameras[i], err = e.camera(); err != nil {
			return nil, fmt.Errorf("camera %d: %w", i, err)
		}
	}
	return scene, nil
}

func (e entry) camera() (scenes.Camera, error) {
	var p pose
	if !e.Position.fill(p.position[:]) {
		return scenes.Camera{}, errors.New(`"position" must be three numbers`)
	}
	rows, m := e.Rotation, p.rotation[:]
	if len(rows) != 3 || !rows[0].fill(m[0:3]) || !rows[1].fill(m[3:6]) || !rows[2].fill(m[6:9]) {
		return scenes.Camera{}, errors.New(`"rotation" must be three rows of three numbers`)
	}
	p.rotation = p.rotation.Transpose() // a matrix is stored by columns
	return newCamera(e.Name, lens{e.Width, e.Height, e.Fx, e.Fy, *cmp.Or(e.Cx, new(e.Width/2)), *cmp.Or(e.Cy, new(e.Height/2))}, p)
}
