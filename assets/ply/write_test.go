package ply

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

// testProperty is a property with its value in each row.
type testProperty struct {
	name, valueType string
	values          []float64
}

// testFile describes a PLY file for the tests to write.
type testFile struct {
	encoding   string
	crlf       bool
	comments   []string
	facesFirst bool // puts an element of lists before the vertices
	vertexList bool // starts each vertex with a list
	properties []testProperty
}

// plainFile holds count unit splats at the origin, with that many f_rest properties.
func plainFile(count, restCount int) *testFile {
	f := &testFile{encoding: littleEndian}
	add := func(name string) {
		f.properties = append(f.properties, testProperty{name, "float", make([]float64, count)})
	}
	for name := range strings.FieldsSeq("x y z nx ny nz f_dc_0 f_dc_1 f_dc_2") {
		add(name)
	}
	for i := range restCount {
		add(fmt.Sprint("f_rest_", i))
	}
	for name := range strings.FieldsSeq("opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3") {
		add(name)
	}
	return f.set("rot_0", "float", slices.Repeat([]float64{1}, count)...)
}

func (f *testFile) without(names ...string) *testFile {
	f.properties = slices.DeleteFunc(f.properties, func(p testProperty) bool { return slices.Contains(names, p.name) })
	return f
}

// set replaces a property, or adds it at the end.
func (f *testFile) set(name, valueType string, values ...float64) *testFile {
	if i := slices.IndexFunc(f.properties, func(p testProperty) bool { return p.name == name }); i >= 0 {
		f.properties[i] = testProperty{name, valueType, values}
	} else {
		f.properties = append(f.properties, testProperty{name, valueType, values})
	}
	return f
}

func (f *testFile) bytes() []byte {
	newline := "\n"
	if f.crlf {
		newline = "\r\n"
	}
	count := len(f.properties[0].values)
	header := []string{"ply", "format " + f.encoding + " 1.0"}
	for _, comment := range f.comments {
		header = append(header, "comment "+comment)
	}
	if f.facesFirst {
		header = append(header, "element face 3", "property list uchar int vertex_indices")
	}
	header = append(header, fmt.Sprint("element vertex ", count))
	if f.vertexList {
		header = append(header, "property list uchar int neighbours")
	}
	for _, p := range f.properties {
		header = append(header, "property "+p.valueType+" "+p.name)
	}
	out := []byte(strings.Join(append(header, "end_header", ""), newline))

	writeList := func(length int) {
		out = f.appendValue(out, "uchar", float64(length))
		for range length {
			out = f.appendValue(out, "int", 7)
		}
	}
	endRow := func() {
		if f.encoding == ascii {
			out = append(out, newline...)
		}
	}
	for row := 0; f.facesFirst && row < 3; row++ {
		writeList(row)
		endRow()
	}
	for row := range count {
		if f.vertexList {
			writeList(row % 3)
		}
		for _, p := range f.properties {
			out = f.appendValue(out, p.valueType, p.values[row])
		}
		endRow()
	}
	return out
}

func (f *testFile) appendValue(out []byte, valueType string, value float64) []byte {
	var typed any
	switch valueType {
	case "char", "int8":
		typed = int8(value)
	case "uchar", "uint8":
		typed = uint8(value)
	case "short", "int16":
		typed = int16(value)
	case "ushort", "uint16":
		typed = uint16(value)
	case "int", "int32":
		typed = int32(value)
	case "uint", "uint32":
		typed = uint32(value)
	case "float", "float32":
		typed = float32(value)
	default:
		typed = value
	}
	var order binary.ByteOrder = binary.LittleEndian
	switch f.encoding {
	case ascii:
		return fmt.Append(out, typed, " ")
	case bigEndian:
		order = binary.BigEndian
	}
	out, err := binary.Append(out, order, typed)
	if err != nil {
		panic(err)
	}
	return out
}
