// Package ply reads PLY files: Gaussian splats as INRIA's trainer and its
// descendants write them, PlayCanvas's compressed splats, point clouds, lines and meshes.
//
// The container is read in two steps that know little of what it holds: the header
// gives a list of elements, and an element gives a table of fixed-size binary
// rows. That table is the file's own bytes where it can be, so a binary file is
// decoded only as its splats are read. Properties are bound by name.
package ply

import (
	"errors"

	"driftview/scenes"
)

// Sniff reports whether data starts as a PLY file does.
func Sniff(data []byte) bool {
	return magic.Match(data)
}

// HoldsSplats reports whether data is a PLY file of Gaussians, not of points or a mesh.
func HoldsSplats(data []byte) bool {
	f, err := parseHeader(data)
	if err != nil {
		return false
	}
	vertex := f.element("vertex")
	return vertex != nil && (vertex.isCompressed() || vertex.isSplats())
}

func (e *element) isCompressed() bool { return e.has("packed_position") }

func (e *element) isSplats() bool { return e.has("scale_0") || e.has("rot_0") }

// Decode reads a PLY file. The scene's splats may refer to data, which must stay
// unchanged for as long as they are read.
func Decode(data []byte) (*scenes.Scene, error) { return DecodeAs(data, scenes.DataStyle{}) }

// DecodeAs is [Decode] in a style. A file that lacks the style's scalar keeps its own colours.
func DecodeAs(data []byte, style scenes.DataStyle) (*scenes.Scene, error) {
	f, err := parseHeader(data)
	if err != nil {
		return nil, err
	}
	switch vertex := f.element("vertex"); {
	case vertex == nil:
		return nil, errors.New("the PLY file has no vertex element")
	case vertex.isCompressed():
		return decodeCompressed(f, style)
	case vertex.isSplats():
		return decodeSplats(f, style)
	default:
		return decodeGeometry(f, style)
	}
}
