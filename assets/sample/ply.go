package sample

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"driftview/assets/internal/splattest"
	"driftview/scenes"
)

// The encodings of a PLY file.
const (
	asText   = "ascii"
	asBinary = "binary_little_endian"
)

func element(name string, count int, valueType, properties string) string {
	text := fmt.Appendf(nil, "element %s %d\n", name, count)
	for property := range strings.FieldsSeq(properties) {
		text = fmt.Appendf(text, "property %s %s\n", valueType, property)
	}
	return string(text)
}

func (f *file) plyHeader(encoding string, elements ...string) {
	f.printf("ply\nformat %s 1.0\n%send_header\n", encoding, strings.Join(elements, ""))
}

func (f *file) plyRow(encoding string, values []float32) {
	if encoding == asBinary {
		f.put(values)
		return
	}
	line := f.AvailableBuffer()
	for _, value := range values {
		line = append(strconv.AppendFloat(line, float64(value), 'g', -1, 32), ' ')
	}
	f.put(append(line, '\n'))
}

func meshPLY(f *file, count int)     { writeMeshPLY(f, count, asBinary) }
func textMeshPLY(f *file, count int) { writeMeshPLY(f, count, asText) }

func writeMeshPLY(f *file, count int, encoding string) {
	mesh := boulder(count)
	f.plyHeader(encoding, element("vertex", len(mesh.Positions), "float", "x y z nx ny nz"), element("face", count, "list uchar int", "vertex_indices"))
	for i := range mesh.Positions {
		f.plyRow(encoding, append(mesh.Positions[i][:], mesh.Normals[i][:]...))
	}
	for corners := range slices.Chunk(mesh.Indices, 3) {
		if encoding == asText {
			f.printf("3 %d %d %d\n", corners[0], corners[1], corners[2])
		} else {
			f.put(uint8(3), corners)
		}
	}
}

func pointsPLY(f *file, count int) {
	f.plyHeader(asBinary, element("vertex", count, "float", "x y z intensity"), "property uchar red\nproperty uchar green\nproperty uchar blue\n")
	for s := range capture(count) {
		f.put(s.Position[:], s.Opacity, splattest.RGBA(s)[:3])
	}
}

// restNames lists the properties of the bands above the first.
func restNames(degree int) (names string) {
	for i := range 3 * (scenes.SHCount(degree) - 1) {
		names += fmt.Sprint(" f_rest_", i)
	}
	return names
}

func splatPLY(f *file, count int) { writeSplatPLY(f, count, asBinary, scenes.MaxSHDegree) }

// textSplatPLY has base colours alone, since all bands would take 700 bytes a splat.
func textSplatPLY(f *file, count int) { writeSplatPLY(f, count, asText, 0) }

func writeSplatPLY(f *file, count int, encoding string, degree int) {
	f.plyHeader(encoding, element("vertex", count, "float",
		"x y z f_dc_0 f_dc_1 f_dc_2"+restNames(degree)+" opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3"))
	var row []float32
	for s := range capture(count) {
		row = append(append(row[:0], s.Position[:]...), s.SH[0][:]...)
		row = append(appendByChannel(row, s.SH[1:scenes.SHCount(degree)]), splattest.Log(s.Opacity/(1-s.Opacity)))
		row = append(row, splattest.Log(s.Scale[0]), splattest.Log(s.Scale[1]), splattest.Log(s.Scale[2]), s.Rotation.W)
		f.plyRow(encoding, append(row, s.Rotation.V[:]...))
	}
}

func compressedPLY(f *file, count int) {
	chunks := (count + 255) / 256
	f.plyHeader(asBinary,
		element("chunk", chunks, "float", "min_x min_y min_z max_x max_y max_z min_scale_x min_scale_y min_scale_z max_scale_x max_scale_y max_scale_z"),
		element("vertex", count, "uint", "packed_position packed_rotation packed_scale packed_color"),
		element("sh", count, "uchar", restNames(scenes.MaxSHDegree)))
	f.put(slices.Repeat([]float32{-1, -1, -1, 1, 1, 1, minLogScale, minLogScale, minLogScale, 0, 0, 0}, chunks))
	var harmonics []byte
	var rest []float32
	for s := range capture(count) {
		var position, scale uint32
		rotation, others := splattest.SmallestThree(splattest.WXYZ(s))
		for axis, bits := range []int{11, 10, 11} {
			position = position<<bits | splattest.Quantize(s.Position[axis], -1, 1, 1<<bits-1)
			rotation = rotation<<10 | splattest.Quantize(others[axis], -math.Sqrt2/2, math.Sqrt2/2, 1023)
			scale = scale<<bits | splattest.Quantize(splattest.Log(s.Scale[axis]), minLogScale, 0, 1<<bits-1)
		}
		color := splattest.RGBA(s)
		slices.Reverse(color)
		f.put([]uint32{position, rotation, scale}, color)
		rest = appendByChannel(rest[:0], s.SH[1:])
		harmonics = appendBytes(harmonics, -4, 4, rest...)
	}
	f.put(harmonics)
}
