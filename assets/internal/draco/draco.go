// Package draco decodes Draco meshes and point clouds with Google's library.
package draco

/*
#cgo CXXFLAGS: -DNDEBUG
#cgo LDFLAGS: -l:libdraco.a -lm -Wl,--wrap=_Znwm -Wl,--wrap=_Znam
#include "shim.h"
*/
import "C"

import (
	"bytes"
	"errors"
	"fmt"
	"unsafe"
)

var errBroken = errors.New("the compressed data is broken or truncated")

// Type is the kind of number in an array.
type Type int

// The values of draco::DataType that glTF has too.
const (
	Int8    Type = 1
	Uint8   Type = 2
	Int16   Type = 3
	Uint16  Type = 4
	Uint32  Type = 6
	Float32 Type = 9
)

// Array is Count packed elements, of Width little-endian numbers each.
type Array struct {
	Type         Type
	Count, Width int
	Data         []byte
}

// Geometry is decoded data, in the library's memory.
type Geometry struct{ decoded C.DracoDecoded }

// Allowance is the memory that decoding so many bytes may take. A flat grid of two
// million triangles needs about 5,000 for each byte, far more than a real model.
func Allowance(size int) int { return min(128<<20+8192*size, 16<<30) }

// Measure reads the counts in the header, which are zero if it is broken. They are
// a floor: decoding adds vertices along the seams of attributes.
func Measure(data []byte) (vertices, triangles int) {
	const longestHeader, metadataAllowance = 1 << 16, 1 << 20
	data = bytes.Clone(data[:min(len(data), longestHeader)])
	return Geometry{C.dracoMeasure(unsafe.Pointer(unsafe.SliceData(data)), C.size_t(len(data)), metadataAllowance)}.Size()
}

// Decode returns geometry that must be closed.
func Decode(data []byte) (Geometry, error) {
	data = bytes.Clone(data) // C cannot recover from a fault in a mapped file
	decoded := C.dracoDecode(unsafe.Pointer(unsafe.SliceData(data)), C.size_t(len(data)), C.size_t(Allowance(len(data))))
	if decoded.tooLarge != 0 {
		return Geometry{}, fmt.Errorf("%d bytes would take more than %d MiB to decode, which is the limit for them", len(data), Allowance(len(data))>>20)
	}
	if decoded.geometry == nil {
		return Geometry{}, errBroken
	}
	return Geometry{decoded}, nil
}

// Close frees the geometry. Its arrays stay valid.
func (g Geometry) Close() { C.dracoFree(g.decoded.geometry) }

// Size counts the vertices and the triangles.
func (g Geometry) Size() (vertices, triangles int) {
	return int(g.decoded.points), int(g.decoded.faces)
}

// Indices lists the corners of the triangles. They are not checked.
func (g Geometry) Indices() Array {
	indices := Array{Type: Uint32, Count: 3 * int(g.decoded.faces), Width: 1}
	if indices.Count > 0 {
		indices.Data = make([]byte, 4*indices.Count)
		C.dracoCopyFaces(g.decoded.geometry, unsafe.Pointer(&indices.Data[0]))
	}
	return indices
}

// Attribute has an element for each vertex.
func (g Geometry) Attribute(id uint32) (Array, error) {
	format := C.dracoFormat(g.decoded.geometry, C.uint32_t(id))
	if format._type == 0 || format.width > 4 {
		return Array{}, fmt.Errorf("it has no attribute %d of up to four components", id)
	}
	a := Array{Type: Type(format._type), Count: int(g.decoded.points), Width: int(format.width)}
	a.Data = make([]byte, a.Count*int(format.bytes))
	if C.dracoCopyAttribute(g.decoded.geometry, C.uint32_t(id), unsafe.Pointer(unsafe.SliceData(a.Data))) == 0 {
		return Array{}, errBroken
	}
	return a, nil
}
