// Package ksplat reads the .ksplat of GaussianSplats3D, version 0.1.
//
// A file has a header, a header for each section, and then the sections. Their
// records hold floats at level 0. At levels 1 and 2 they hold half floats, and a
// position is an offset from the centre of its bucket; level 2 has SH in bytes.
package ksplat

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/gauss"
	"driftview/scenes"
)

const (
	headerSize        = 4096
	sectionHeaderSize = 1024
	maxLevel          = 2
	defaultSHLimit    = 1.5
)

var errTruncated = errors.New("the file ends early")

type header struct {
	Major, Minor uint8
	Unused       uint16
	Sections     uint32
	_            [3]uint32 // counts that the sections repeat
	Level        uint16
	_            [14]byte
	SHMin, SHMax float32
}

func readHeader(data []byte) (h header, ok bool) {
	_, err := binary.Decode(data, binary.LittleEndian, &h)
	const maxSections = 1 << 16
	return h, err == nil && h.Major == 0 && h.Minor >= 1 && h.Unused == 0 && h.Level <= maxLevel &&
		h.Sections >= 1 && h.Sections <= maxSections
}

// Sniff reports whether data starts with a plausible header. There is no magic.
func Sniff(data []byte) bool {
	_, ok := readHeader(data)
	return ok
}

// Decode returns a scene that refers to data, which must stay unchanged for as
// long as its splats are read.
func Decode(data []byte) (*scenes.Scene, error) {
	h, ok := readHeader(data)
	if !ok {
		return nil, errors.New("not a .ksplat file of version 0.1")
	}
	bodyStart := headerSize + int(h.Sections)*sectionHeaderSize
	if bodyStart > len(data) {
		return nil, fmt.Errorf("the .ksplat header: %w", errTruncated)
	}
	least, most := float64(cmp.Or(h.SHMin, -defaultSHLimit)), float64(cmp.Or(h.SHMax, defaultSHLimit))
	harmonicOf := gauss.NewTable(func(b float64) float64 { return least + (most-least)*b/255 })

	clouds, body := make([]scenes.SplatCloud, h.Sections), data[bodyStart:]
	for i := range clouds {
		s := &section{level: int(h.Level), harmonicOf: harmonicOf}
		var err error
		if body, err = s.bind(data[headerSize+i*sectionHeaderSize:], body); err != nil {
			return nil, fmt.Errorf(".ksplat section %d: %w", i, err)
		}
		clouds[i] = scenes.SplatCloud{Count: int(s.Count), SHDegree: int(s.SHDegree), Read: s.read}
	}
	return gauss.Capture{SplatCloud: gauss.Join(clouds)}.Scene(mgl32.Ident4()), nil
}
