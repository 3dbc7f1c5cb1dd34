package spz

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"driftview/assets/internal/readtest"
	"driftview/assets/internal/splattest"
	"driftview/scenes"
)

var (
	le             = binary.LittleEndian
	zstdEncoder, _ = zstd.NewWriter(nil)
)

// testFile describes an SPZ file for the tests to write.
type testFile struct {
	version, count      uint32
	degree, bits, flags byte
	plain               bool // leaves out gzip
	arrays              [8][]byte
	extensions          []byte
}

func newFile(splats []scenes.Splat, version uint32, degree, bits byte) *testFile {
	f := &testFile{version: version, count: uint32(len(splats)), degree: degree, bits: bits}
	add := func(array int, value, least, most float32) {
		f.arrays[array] = append(f.arrays[array], byte(splattest.Quantize(value, least, most, 255)))
	}
	for _, s := range splats {
		add(1, s.Opacity, 0, 1)
		for c := range 3 {
			f.arrays[0] = append(f.arrays[0], le.AppendUint32(nil, uint32(int32(math.Round(math.Ldexp(float64(s.Position[c]), int(bits))))))[:3]...)
			add(2, s.SH[0][c]*0.15, -0.5, 0.5)
			add(3, (splattest.Log(s.Scale[c])+10)*16, 0, 255)
			if version == 2 {
				add(4, s.Rotation.V[c]*float32(math.Copysign(1, float64(s.Rotation.W))), -1, 1)
			}
		}
		if version > 2 {
			word, others := splattest.SmallestThree(s.Rotation.V.Vec4(s.Rotation.W))
			for _, component := range others {
				word = word<<10 | math.Float32bits(component)>>31<<9 | splattest.Quantize(mgl32.Abs(component), 0, math.Sqrt2/2, 511)
			}
			f.arrays[4] = le.AppendUint32(f.arrays[4], word)
		}
		for _, sh := range append(s.SH[:], make([]mgl32.Vec3, 9)...)[1:scenes.SHCount(int(degree))] {
			for _, k := range sh {
				add(5, k*128+128, 0, 255)
			}
		}
	}
	return f
}

func (f *testFile) extend(kind uint32, payload ...byte) *testFile {
	f.flags |= 2
	f.extensions = append(le.AppendUint32(le.AppendUint32(f.extensions, kind), uint32(len(payload))), payload...)
	return f
}

func (f *testFile) bytes() []byte {
	data := append(le.AppendUint32(le.AppendUint32([]byte("NGSP"), f.version), f.count), f.degree, f.bits, f.flags)
	if f.version == 4 {
		var table, streams []byte
		for _, array := range f.arrays {
			if len(array) > 0 {
				stream := zstdEncoder.EncodeAll(array, nil)
				table, streams = le.AppendUint64(le.AppendUint64(table, uint64(len(stream))), uint64(len(array))), append(streams, stream...)
			}
		}
		data = le.AppendUint32(append(data, byte(len(table)/16)), uint32(32+len(f.extensions)))
		return slices.Concat(data, make([]byte, 12), f.extensions, table, streams)
	}
	data = slices.Concat(data, []byte{0}, slices.Concat(f.arrays[:]...), f.extensions)
	if f.plain {
		return data
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(data)
	writer.Close()
	return packed.Bytes()
}

func small(version uint32) *testFile { return newFile(splattest.Random(1, 3), version, 1, 12) }

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, degree := splattest.Draw(t, 30), rapid.ByteMax(4).Draw(t, "degree")
		f := newFile(want, rapid.Uint32Range(2, 4).Draw(t, "version"), degree, rapid.ByteRange(10, 20).Draw(t, "bits"))
		f.plain, f.flags = rapid.Bool().Draw(t, "plain"), rapid.ByteMax(1).Draw(t, "flags")
		within := splattest.Tolerance{Position: 0.0005, Scale: 0.032, Rotation: 0.002, Opacity: 0.002, Color: 0.0131, SH: 0.004}
		if f.version == 2 {
			within.Rotation = 0.12 // a small W is the root of a difference
		}
		scene, got := splattest.ReadAll(t, Decode, f.bytes())
		splattest.Expect(t, got, splattest.Cut(want, int(degree)), within)
		if !Sniff(f.bytes()) || scene.Splats[0].Cloud.Antialiased != (f.flags == 1) || len(scene.Warnings) != int(degree/4) {
			t.Fatalf("sniffed %v, got %+v and warnings %q", Sniff(f.bytes()), scene.Splats[0].Cloud, scene.Warnings)
		}
	})
}

// Streams of many blocks with long matches take the decoder's other paths.
func TestLongStreams(t *testing.T) {
	splats := slices.Repeat(splattest.Random(1, 100), 100)
	_, got := splattest.ReadAll(t, Decode, newFile(splats, 4, 3, 12).bytes())
	if _, want := splattest.ReadAll(t, Decode, newFile(splats, 3, 3, 12).bytes()); !slices.Equal(got, want) {
		t.Error("versions 3 and 4 differ")
	}
}

func TestCheckValues(t *testing.T) {
	f := small(3)
	f.arrays[2][0], f.arrays[3][0] = 255, 160
	le.PutUint32(f.arrays[4], 0xC0000000)
	_, splats := splattest.ReadAll(t, Decode, f.bytes())
	s := splats[0]
	if mgl32.Abs(s.SH[0][0]-3.3333) > 1e-4 || mgl32.Abs(0.5+scenes.SHC0*s.SH[0][0]-1.4403) > 1e-4 || s.Scale[0] != 1 || s.Rotation != mgl32.QuatIdent() {
		t.Errorf("got %+v", s)
	}
}

func TestAxesLeadToTheTrainersFrame(t *testing.T) {
	for code, want := range map[byte]mgl32.Vec3{0: {1, -2, -3}, 4: {1, -2, -3}, 6: {1, 2, 3}, 7: {-1, -2, 3}, 12: {1, -3, 2}} {
		for _, version := range []uint32{3, 4} {
			scene, _ := splattest.ReadAll(t, Decode, small(version).extend(0xADBE0002, 1, 2, 3).extend(0xADBE0003, code, 0, 0, 0).bytes())
			if got := mgl32.TransformCoordinate(mgl32.Vec3{1, 2, 3}, scene.Splats[0].Transform); got != want || scene.Up[1] != -1 {
				t.Errorf("version %d, axes %d: got %v and up %v, want %v", version, code, got, scene.Up, want)
			}
		}
	}
}

func TestATreeGivesItsLeaves(t *testing.T) {
	f := small(3)
	f.arrays[1] = []byte{255, 51, 200}
	_, want := splattest.ReadAll(t, Decode, f.bytes())
	want[1].Opacity, want[2].Opacity = 0.4, 1
	f.flags, f.arrays[6], f.arrays[7] = 0x80, []byte{2, 0, 0, 0, 0, 0}, make([]byte, 12)
	_, got := splattest.ReadAll(t, Decode, f.bytes())
	splattest.Expect(t, got, want[1:], splattest.Exact)
}

func TestErrorsNameTheCause(t *testing.T) {
	for cause, change := range map[string]func(f *testFile){
		"version 5":           func(f *testFile) { f.version = 5 },
		"SH degree is 9":      func(f *testFile) { f.degree = 9 },
		"the limit for them":  func(f *testFile) { f.count = math.MaxUint32 },
		"4 splats need 36":    func(f *testFile) { f.count = 4 },
		"6 streams, not 5":    func(f *testFile) { f.degree = 0 },
		"coordinate system":   func(f *testFile) { f.extend(0xADBE0003, 17, 0, 0, 0) },
		"extension is trunca": func(f *testFile) { f.flags, f.extensions = 2, []byte{1} },
		"follow the splats":   func(f *testFile) { f.version, f.extensions = 3, make([]byte, 2<<20) },
	} {
		f := small(4)
		change(f)
		splattest.ExpectError(t, Decode, f.bytes(), cause)
	}
}

func TestAStreamMustBeAsLongAsItClaims(t *testing.T) {
	for _, size := range []int{26, 28, 1 << 20} {
		f := small(4)
		f.arrays[0] = make([]byte, size)
		data := f.bytes()
		le.PutUint64(data[40:], 27)
		splattest.ExpectError(t, Decode, data, "stream 0: ")
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	for version := range uint32(3) {
		splattest.ExpectTruncationsFail(t, Decode, small(2+version).bytes())
	}
}

func FuzzDecode(f *testing.F) {
	plain := small(3).extend(0xADBE0003, 6, 0, 0, 0)
	plain.plain = true
	readtest.Fuzz(f, Decode, small(2).bytes(), plain.bytes(), small(4).bytes())
}
