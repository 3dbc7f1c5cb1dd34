// Package meshopt expands the buffer views of EXT_meshopt_compression and
// KHR_meshopt_compression, whose specifications describe each bitstream.
//
// Attributes are differences between neighbouring elements, split into planes of
// bytes and bit-packed; a filter may then undo a lossy transform. Triangles are
// codes that refer to recent edges and vertices. Other indices are varints.
package meshopt

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// maxExpansion is reached by attributes that never change.
const maxExpansion = 1024

var errBroken = errors.New("the compressed data is broken or truncated")

// Layout describes a compressed view, in the extension's own words.
type Layout struct {
	Mode, Filter  string
	Count, Stride int
}

// Decode returns Count elements of Stride bytes.
func Decode(data []byte, layout Layout) ([]byte, error) {
	decode, strideFits := decodeAttributes, layout.Stride > 0 && layout.Stride%4 == 0 && layout.Stride <= maxStride
	switch layout.Mode {
	case "ATTRIBUTES":
	case "TRIANGLES":
		decode, strideFits = decodeTriangles, layout.Stride == 2 || layout.Stride == 4
	case "INDICES":
		decode, strideFits = decodeIndices, layout.Stride == 2 || layout.Stride == 4
	default:
		return nil, fmt.Errorf("mode %.20q is unknown", layout.Mode)
	}
	if !strideFits {
		return nil, fmt.Errorf("mode %s cannot have a stride of %d", layout.Mode, layout.Stride)
	}
	if len(data) == 0 || layout.Count > maxExpansion*len(data)/layout.Stride {
		return nil, fmt.Errorf("%d bytes cannot hold %d elements", len(data), layout.Count)
	}
	out := make([]byte, layout.Count*layout.Stride)
	if err := decode(data, out, layout.Stride); err != nil {
		return nil, err
	}
	return out, unfilter(out, layout.Filter, layout.Stride)
}

// A stream gives zeros once it has run out, and remembers that it did.
type stream struct {
	rest    []byte
	overrun bool
}

func (s *stream) take(count int) []byte {
	if count > len(s.rest) {
		s.overrun, s.rest = true, make([]byte, count)
	}
	taken := s.rest[:count]
	s.rest = s.rest[count:]
	return taken
}

func (s *stream) varint() uint32 {
	value, size := binary.Uvarint(s.rest)
	if size <= 0 {
		s.overrun = true
		return 0
	}
	s.rest = s.rest[size:]
	return uint32(value)
}

// finish checks that the stream was used exactly.
func (s *stream) finish() error {
	if s.overrun || len(s.rest) > 0 {
		return errBroken
	}
	return nil
}

// unzigzag maps 0, 1, 2, 3… to 0, −1, 1, −2…
func unzigzag[T uint8 | uint16 | uint32](code T) T { return code>>1 ^ -(code & 1) }
