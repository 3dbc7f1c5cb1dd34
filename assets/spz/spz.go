// Package spz reads Niantic's SPZ, versions 2 to 4: one array of quantised values
// for each attribute, all in one gzip stream or, from version 4, each in a zstd
// stream of its own. The arrays are unpacked at once and decoded as they are read.
package spz

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/klauspost/compress/gzip"

	"driftview/assets/internal/gauss"
	"driftview/scenes"
)

const (
	magic     = "NGSP"
	gzipMagic = "\x1f\x8b\x08"

	flagAntialiased = 0x01
	flagExtensions  = 0x02
	flagTree        = 0x80 // Spark's levels of detail

	extensionAxes = 0xADBE0003
	maxSHDegree   = 4
)

// axisNames gives the directions of +X, +Y and +Z for each value of the axes
// extension. The first is the format's default.
var axisNames = strings.Fields("RUB LDB RDB LUB RUB LDF RDF LUF RUF LFD RFD LFU RFU LBD RBD LBU RBU")

var directions = map[byte]mgl32.Vec3{
	'R': {1, 0, 0}, 'L': {-1, 0, 0}, 'D': {0, 1, 0}, 'U': {0, -1, 0}, 'F': {0, 0, 1}, 'B': {0, 0, -1},
}

// header is the part that all versions share.
type header struct {
	Magic                                    [4]byte
	Version, Count                           uint32
	SHDegree, FractionalBits, Flags, Streams uint8
}

// Sniff reports whether data starts as an SPZ file does.
func Sniff(data []byte) bool {
	var start [len(magic)]byte
	content, err := open(data)
	if err == nil {
		_, err = io.ReadFull(content, start[:])
	}
	// A gzip file too broken to look into is taken as one, for the sake of its error.
	return string(start[:]) == magic || err != nil && bytes.HasPrefix(data, []byte(gzipMagic))
}

func open(data []byte) (io.Reader, error) {
	if bytes.HasPrefix(data, []byte(gzipMagic)) {
		return gzip.NewReader(bytes.NewReader(data))
	}
	return bytes.NewReader(data), nil
}

// Decode reads an SPZ file. The splats keep the file's axes, and their object's
// transform takes them to a trainer's: X right, Y down and Z forward. The result
// does not refer to data.
func Decode(data []byte) (*scenes.Scene, error) {
	r, extensions, err := unpack(data)
	if err != nil {
		return nil, describe(err)
	}
	transform := axesTransform(axisNames[0])
	if r.Flags&flagExtensions != 0 {
		if transform, err = readAxes(extensions); err != nil {
			return nil, describe(err)
		}
	}
	if r.Flags&flagTree != 0 {
		r.keepLeaves()
	}
	cloud := scenes.SplatCloud{Count: int(r.Count), SHDegree: int(r.SHDegree), Antialiased: r.Flags&flagAntialiased != 0, Read: r.read}
	return gauss.Capture{SplatCloud: cloud}.Scene(transform), nil
}

// Measure reads the header alone. It gives the most splats that [Decode] can find, and the bytes that they take.
func Measure(data []byte) (splats, size int, err error) {
	h, _, err := readHeader(data)
	if err != nil {
		return 0, 0, describe(err)
	}
	return int(h.Count), h.unpackedSize(), nil
}

func describe(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the SPZ file is truncated")
	}
	return fmt.Errorf("SPZ: %w", err)
}

func (h *header) check() error {
	switch {
	case string(h.Magic[:]) != magic:
		return fmt.Errorf("the content starts with %q, not %q", h.Magic, magic)
	case h.Version < 2 || h.Version > 4:
		return fmt.Errorf("version %d is not supported, only 2 to 4", h.Version)
	case h.SHDegree > maxSHDegree:
		return fmt.Errorf("the SH degree is %d, and the most is %d", h.SHDegree, maxSHDegree)
	case h.Version == 4 && h.Flags&flagTree != 0:
		return errors.New("a level-of-detail tree is not supported in version 4")
	}
	return nil
}

// readAxes walks the extensions, of which only the one that names the axes matters.
func readAxes(extensions []byte) (mgl32.Mat4, error) {
	const recordHeaderSize = 8
	name := axisNames[0]
	for len(extensions) > 0 {
		if len(extensions) < recordHeaderSize || int(binary.LittleEndian.Uint32(extensions[4:])) > len(extensions)-recordHeaderSize {
			return mgl32.Mat4{}, errors.New("an extension is truncated")
		}
		kind, payload := binary.LittleEndian.Uint32(extensions), extensions[recordHeaderSize:][:binary.LittleEndian.Uint32(extensions[4:])]
		extensions = extensions[recordHeaderSize+len(payload):]
		if kind != extensionAxes {
			continue
		}
		if len(payload) < 4 || int(binary.LittleEndian.Uint32(payload)) >= len(axisNames) {
			return mgl32.Mat4{}, fmt.Errorf("the coordinate system %.4x is unknown", payload)
		}
		name = axisNames[binary.LittleEndian.Uint32(payload)]
	}
	return axesTransform(name), nil
}

func axesTransform(name string) mgl32.Mat4 {
	return mgl32.Mat3FromCols(directions[name[0]], directions[name[1]], directions[name[2]]).Mat4()
}
