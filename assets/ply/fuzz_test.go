package ply

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"driftview/assets/internal/readtest"
	"driftview/assets/internal/splattest"
	"driftview/scenes"
)

// FuzzDecode takes a file, and the name of a scalar. The name's length chooses the sizes.
func FuzzDecode(f *testing.F) {
	seeds := [][2]string{
		{string(compressedFile(splattest.Random(1, 2), 1, true)), ""}, {string(binaryTriangle()), "y"},
		{quadText, ""}, {quadText, "nz"}, {strings.Replace(quadText, "face 1", "face 0", 1), ""},
		{string(textFile(corners, "edge: list uchar int vertex_indices, float heat; 2 0 1 5")), "heat"},
		{string(textFile(xyz+", float radius, uchar alpha; 0 0 0 1 9; 1 2 3 2 9", pair+rgb+", double width; 0 1 1 2 3 4")), "x"},
	}
	for _, encoding := range encodings {
		file := plainFile(2, 9)
		file.encoding, file.facesFirst = encoding, true
		seeds = append(seeds, [2]string{string(file.bytes()), "opacity"})
	}
	readtest.FuzzPair(f, func(data, scalar []byte) (*scenes.Scene, error) {
		return DecodeAs(data, scenes.DataStyle{Scalar: string(scalar), LineWidth: float32(len(scalar) & 1), PointSize: float32(len(scalar) & 2)})
	}, seeds...)
}

func TestFalseCountsTakeNoMemory(t *testing.T) {
	const text, binary = "ply\nformat ascii 1.0\nelement vertex ", "ply\nformat binary_little_endian 1.0\nelement vertex "
	doubles := strings.Repeat("property double x\n", 100) + "end_header\n"
	row := strings.Repeat("0 ", 100) + "\n"
	for _, c := range [][2]string{
		{text + "999999999999\n" + doubles + strings.Repeat(row, 50_000), "row 50001 of 999999999999: the file ends early"},
		{text + "2000000\n" + doubles + strings.Repeat(row, 2000) + strings.Repeat("0\n", 2_000_000), "ends early"},
		{text + "1\n" + doubles + strings.Repeat("0 ", 5_000_000), "more values"},
		{text + "1\n" + doubles + strings.Repeat("1", 40_000_000), "too long for a number"},
		{binary + "999999999999\nproperty list uchar int near\n" + doubles + strings.Repeat("\x00", 5_000_000), "ends early"},
		{binary + "1\nproperty list uint double near\nend_header\n\xff\xff\xff\xff", "ends early"},
		{binary + "1\n" + strings.Repeat("comment\n", 1<<18) + doubles, "limit of 1 MiB"},
	} {
		readtest.ExpectCheapRefusal(t, c[1], Decode, []byte(c[0]))
	}
}

func TestEveryLineEndReadsTheSame(t *testing.T) {
	want, err := Decode([]byte(quadText))
	for _, lineEnd := range []string{"\r", "\r\n", "\r\r\n", " \n\n"} {
		if got, _ := Decode(bytes.ReplaceAll([]byte(quadText), []byte("\n"), []byte(lineEnd))); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v", lineEnd, got)
		}
	}
}

func TestOddExportersPropertiesAreRead(t *testing.T) {
	const vertices = xyz + ", int64 scalar_Scalar field, uint64 id; 0 0 0 -5000000000 10000000000000000000; 1 0 0 7 3"
	for name, want := range map[string]string{"scalar_Scalar field": "from -5e+09 to 7", "id": "from 3 to 1e+19"} {
		if scene := mustDecode(t, scenes.DataStyle{Scalar: name}, vertices); !slices.Contains(scene.Scalars, name) || !strings.HasSuffix(scene.Warnings[0], want) {
			t.Errorf("%s: got %q, want %q", name, scene.Warnings, want)
		}
	}
}
