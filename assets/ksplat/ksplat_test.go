package ksplat

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/x448/float16"
	"pgregory.net/rapid"

	"driftview/assets/internal/readtest"
	"driftview/assets/internal/splattest"
	"driftview/scenes"
)

var le = binary.LittleEndian

// encode writes a section for each list of splats.
func encode(level, degree int, sections ...[]scenes.Splat) []byte {
	data := make([]byte, 4096)
	data[1], data[4], data[20] = 1, byte(len(sections)), byte(level)
	le.PutUint32(data[36:], math.Float32bits(-1)) // the greatest SH is left at its default
	var bodies []byte
	for _, splats := range sections {
		header, body := encodeSection(level, degree, splats)
		data, bodies = append(data, header...), append(bodies, body...)
	}
	return append(data, bodies...)
}

// encodeSection puts half of the splats in full buckets of three, and the rest in partial ones of two.
func encodeSection(level, degree int, splats []scenes.Splat) (header, body []byte) {
	const blockSize = 10
	full := len(splats) / 6
	buckets := slices.AppendSeq(slices.Collect(slices.Chunk(splats[:3*full], 3)), slices.Chunk(splats[3*full:], 2))
	header = make([]byte, 1024)
	le.PutUint32(header[4:], uint32(len(splats)))
	header[40] = byte(degree)
	if level > 0 {
		header[8], header[12], header[20], header[32], header[36] = 3, byte(len(buckets)), 12, byte(full), byte(len(buckets)-full)
		le.PutUint32(header[16:], math.Float32bits(blockSize))
		for _, bucket := range buckets[full:] {
			body = le.AppendUint32(body, uint32(len(bucket)))
		}
		for _, bucket := range buckets {
			body, _ = binary.Append(body, le, bucket[0].Position)
		}
	}
	for _, bucket := range buckets {
		for _, s := range bucket {
			body = appendRecord(body, level, degree, s, s.Position.Sub(bucket[0].Position).Mul(2.0/blockSize))
		}
	}
	return header, body
}

func appendRecord(body []byte, level, degree int, s scenes.Splat, inBlock mgl32.Vec3) []byte {
	add := func(values ...float32) {
		for _, value := range values {
			if level == 0 {
				body = le.AppendUint32(body, math.Float32bits(value))
			} else {
				body = le.AppendUint16(body, float16.Fromfloat32(value).Bits())
			}
		}
	}
	for axis, offset := range inBlock {
		if level == 0 {
			add(s.Position[axis])
		} else {
			body = le.AppendUint16(body, uint16(splattest.Quantize(offset, -1, 1, 2*32767)))
		}
	}
	q := splattest.WXYZ(s)
	add(append(s.Scale[:], q[:]...)...)
	body = append(body, splattest.RGBA(s)...)
	for _, band := range [][]mgl32.Vec3{s.SH[1:4], s.SH[4:9], s.SH[9:]}[:degree] {
		for channel := range 3 {
			for _, sh := range band {
				if level == 2 {
					body = append(body, byte(splattest.Quantize(sh[channel], -1, 1.5, 255)))
				} else {
					add(sh[channel])
				}
			}
		}
	}
	return body
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, level, degree := splattest.Draw(t, 60), rapid.IntRange(0, 2).Draw(t, "level"), rapid.IntRange(0, 3).Draw(t, "degree")
		split := rapid.IntRange(0, len(want)).Draw(t, "split")
		data := encode(level, degree, want[:split], want[split:])
		if !Sniff(data) {
			t.Fatal("not recognised")
		}
		_, got := splattest.ReadAll(t, Decode, data)
		splattest.Expect(t, got, splattest.Cut(want, degree), splattest.Tolerance{
			Position: 1e-4, Scale: 1e-3, Rotation: 1e-3, Opacity: 0.002, Color: 0.007, SH: []float32{0, 3e-4, 0.005}[level]})
	})
}

func TestErrorsNameTheCause(t *testing.T) {
	const section = 4096
	for cause, change := range map[string][2]int{
		"version 0.1":                 {0, 1},
		"header: the file ends early": {5, 1},
		"0: the file ends early":      {section + 7, 255},
		"SH degree is 4":              {section + 40, 4},
		"11 buckets, but 3 centres":   {section + 32, 9},
		"hold 4 of its 6 splats":      {section + 8, 1},
	} {
		data := encode(1, 1, splattest.Random(1, 6))
		data[change[0]] = byte(change[1])
		splattest.ExpectError(t, Decode, data, cause)
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	for level := range 3 {
		splattest.ExpectTruncationsFail(t, Decode, encode(level, 1, splattest.Random(1, 7), splattest.Random(2, 2)))
	}
}

// The headers' padding is put back after each change, which would mostly be wasted on it.
func FuzzDecode(f *testing.F) {
	const used = 44
	decode := func(data []byte) (*scenes.Scene, error) {
		data = append(slices.Clip(data), make([]byte, max(0, 2*used-len(data)))...)
		return Decode(slices.Concat(data[:used], make([]byte, 4096-used), data[used:2*used], make([]byte, 1024-used), data[2*used:]))
	}
	data := encode(2, 1, splattest.Random(1, 7))
	readtest.Fuzz(f, decode, slices.Concat(data[:used], data[4096:4096+used], data[5120:]))
}
