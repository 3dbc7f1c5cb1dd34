package cameras

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"driftview/assets/internal/readtest"
	"driftview/scenes"
)

func decodeCOLMAP(lenses, shots []byte) (*scenes.Scene, error) {
	m := &model{lenses: map[uint32]lens{}}
	readLenses, readShots := m.readTextLenses, m.readTextShots
	if bytes.Contains(lenses, []byte{0}) {
		readLenses, readShots = m.readBinaryLenses, m.readBinaryShots
	}
	if err := cmp.Or(readLenses(lenses), readShots(shots)); err != nil {
		return nil, err
	}
	cameras, err := m.cameras()
	return &scenes.Scene{Cameras: cameras}, err
}

func FuzzDecode(f *testing.F) {
	const (
		applied = `{"applied_transform": [[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, -1, 0]], "applied_scale": 2, "camera_angle_y": 1, "k1": 0, "cx": 5,`
		parser  = `{"transform": [[1, 0, 0, 1], [0, 1, 0, 2], [0, 0, 1, 3]], "scale": 0.5}`
	)
	dir := f.TempDir()
	readtest.FuzzPair(f, func(first, second []byte) (*scenes.Scene, error) {
		switch {
		case bytes.HasPrefix(first, []byte("[")):
			return DecodeINRIA(first)
		case bytes.HasPrefix(first, []byte("{")):
			if err := os.WriteFile(filepath.Join(dir, dataparserName), second, 0o600); err != nil {
				panic(err)
			}
			return DecodeTransforms(first, dir)
		}
		return decodeCOLMAP(second, first)
	}, [2]string{sample}, [2]string{applied + transformsText[1:], parser}, [2]string{shotsText, lensesText}, [2]string{shotsBinary, lensesBinary})
}
