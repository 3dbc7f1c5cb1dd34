// Package dotsplat reads antimatter15's .splat: 32-byte records with no header,
// each a centre, a scale, an RGBA colour and a quaternion in bytes.
package dotsplat

import (
	"fmt"
	"unicode/utf8"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/gauss"
	"driftview/scenes"
)

const (
	recordSize     = 32
	scaleOffset    = 12
	colorOffset    = 24
	rotationOffset = 28
)

var quatComponent = gauss.NewTable(func(b float64) float64 { return (b - 128) / 128 })

// Sniff reports whether most of a sample of records look like splats. With no
// magic to go by, it should be tried after every other format.
func Sniff(data []byte) bool {
	const sampleSize = 64
	count := len(data) / recordSize
	sampled, plausible := min(count, sampleSize), 0
	for i := range sampled {
		if looksLikeSplat(record(data, i*count/sampled)) {
			plausible++
		}
	}
	return plausible > 0 && 2*plausible >= sampled && !utf8.Valid(data)
}

func looksLikeSplat(record *[recordSize]byte) bool {
	const farthest, largest = 1e9, 1e5
	for axis := range 3 {
		position, scale := gauss.Float(record[4*axis:]), gauss.Float(record[scaleOffset+4*axis:])
		if inRange := mgl32.Abs(position) < farthest && scale >= 0 && scale < largest; !inRange {
			return false
		}
	}
	var squares float32
	for _, b := range record[rotationOffset:] {
		squares += quatComponent[b] * quatComponent[b]
	}
	return mgl32.Abs(squares-1) < 0.1
}

// Decode returns a scene that refers to data, which must stay unchanged for as
// long as its splats are read.
func Decode(data []byte) (*scenes.Scene, error) {
	if spare := len(data) % recordSize; spare != 0 {
		return nil, fmt.Errorf("the .splat file is truncated: its last record has %d of %d bytes", spare, recordSize)
	}
	read := func(first int, chunk []scenes.Splat) {
		for i := range chunk {
			splat, record := &chunk[i], record(data, first+i)
			for axis := range 3 {
				splat.Position[axis], splat.Scale[axis] = gauss.Float(record[4*axis:]), gauss.Float(record[scaleOffset+4*axis:])
			}
			gauss.SetRGBA(splat, record[colorOffset:])
			q := record[rotationOffset:]
			gauss.SetRotation(splat, quatComponent[q[0]], quatComponent[q[1]], quatComponent[q[2]], quatComponent[q[3]])
		}
	}
	capture := gauss.Capture{SplatCloud: scenes.SplatCloud{Count: len(data) / recordSize, Read: read}}
	return capture.Scene(mgl32.Ident4()), nil
}

func record(data []byte, index int) *[recordSize]byte {
	return (*[recordSize]byte)(data[index*recordSize:])
}
