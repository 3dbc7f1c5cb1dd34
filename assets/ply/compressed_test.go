package ply

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/assets/internal/splattest"
	"driftview/scenes"
)

// compressedFile widens the ranges from chunk to chunk, so that the wrong one shows.
func compressedFile(splats []scenes.Splat, degree int, colorRanges bool) []byte {
	names, perChannel := []string{"x", "y", "z", "scale_x", "scale_y", "scale_z", "r", "g", "b"}, scenes.SHCount(degree)-1
	if !colorRanges {
		names = names[:6]
	}
	header := fmt.Appendf(nil, "ply\nformat binary_little_endian 1.0\nelement chunk %d\n", (len(splats)+255)/256)
	for _, name := range names {
		header = fmt.Appendf(header, "property float min_%s\nproperty float max_%[1]s\n", name)
	}
	header = fmt.Appendf(header, "element vertex %d\n", len(splats))
	for name := range strings.FieldsSeq("position rotation scale color") {
		header = fmt.Appendf(header, "property uint packed_%s\n", name)
	}
	if degree > 0 {
		header = fmt.Appendf(header, "element sh %d\n", len(splats))
	}
	for i := range 3 * perChannel {
		header = fmt.Appendf(header, "property uchar f_rest_%d\n", i)
	}

	var chunks, vertices, harmonics []byte
	for i, s := range splats {
		var ends [9][2]float32
		for r := range ends {
			ends[r] = [][2]float32{{-2, 2}, {-6, -1}, {0, 1}}[r/3]
			if r < len(names) {
				ends[r][1] += float32(i/256+r%3) / 10
			}
		}
		if i%256 == 0 {
			chunks, _ = binary.Append(chunks, binary.LittleEndian, ends[:len(names)])
		}
		var position, scale, color uint32
		rotation, others := splattest.SmallestThree(splattest.WXYZ(s))
		for c, bits := range []int{11, 10, 11} {
			position = position<<bits | splattest.Quantize(s.Position[c], ends[c][0], ends[c][1], 1<<bits-1)
			scale = scale<<bits | splattest.Quantize(splattest.Log(s.Scale[c]), ends[3+c][0], ends[3+c][1], 1<<bits-1)
			rotation = rotation<<10 | splattest.Quantize(others[c], -math.Sqrt2/2, math.Sqrt2/2, 1023)
			color = color<<8 | splattest.Quantize(0.5+scenes.SHC0*s.SH[0][c], ends[6+c][0], ends[6+c][1], 255)
			for _, sh := range s.SH[1 : 1+perChannel] {
				harmonics = append(harmonics, byte((sh[c]/8+0.5)*256))
			}
		}
		vertices, _ = binary.Append(vertices, binary.LittleEndian, []uint32{position, rotation, scale, color<<8 | splattest.Quantize(s.Opacity, 0, 1, 255)})
	}
	return bytes.Join([][]byte{header, []byte("end_header\n"), chunks, vertices, harmonics}, nil)
}

func TestCompressedRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, degree := splattest.Draw(t, 700), rapid.IntRange(0, 3).Draw(t, "degree")
		_, got := decodeAll(t, compressedFile(want, degree, rapid.Bool().Draw(t, "colour ranges")))
		splattest.Expect(t, got, splattest.Cut(want, degree),
			splattest.Tolerance{Position: 0.0022, Scale: 0.003, Rotation: 0.0025, Opacity: 0.002, Color: 0.01, SH: 0.016})
	})
}

func TestCompressedCheckValues(t *testing.T) {
	data := compressedFile(splattest.Random(1, 1), 1, true)
	copy(data[len(data)-9:], []byte{0, 128, 255})
	binary.LittleEndian.PutUint32(data[len(data)-9-12:], 0x20080200)
	_, splats := decodeAll(t, data)
	if s := splats[0]; s.Rotation.Sub(mgl32.QuatIdent()).Len() > 0.0013 || s.SH[1][0] != -4 || s.SH[2][0] != 1.0/64 || s.SH[3][0] != 4 {
		t.Errorf("got %+v", s)
	}
}

func TestCompressedErrorsNameTheCause(t *testing.T) {
	data := compressedFile(splattest.Random(1, 2), 1, true)
	for _, c := range [][3]string{
		{"element chunk", "element other", "no chunk element"},
		{"chunk 1", "chunk 0", "0 chunks, but its 2 splats need 1"},
		{"sh 2", "sh 1", "SH for 1"},
		{"max_scale_y", "other", `lacks the property "max_scale_y"`},
		{"uint packed_scale", "float packed_scale", `"packed_scale" must be a uint`},
		{"uchar f_rest_4", "char f_rest_4", `"f_rest_4" must be a uchar`},
	} {
		splattest.ExpectError(t, Decode, bytes.Replace(data, []byte(c[0]), []byte(c[1]), 1), c[2])
	}
	splattest.ExpectTruncationsFail(t, Decode, data)
}
