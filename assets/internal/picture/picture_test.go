package picture

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"

	"driftview/assets/internal/readtest"
	"driftview/internal/testkit"

	"pgregory.net/rapid"
)

func closeTo(a, b color.NRGBA, tolerance int) bool {
	return slices.EqualFunc([]uint8{a.R, a.G, a.B, a.A}, []uint8{b.R, b.G, b.B, b.A}, func(x, y uint8) bool {
		return int(max(x, y)-min(x, y)) <= tolerance
	})
}

// checkFlat decodes a picture of 5×3 pixels of one colour.
func checkFlat(t *testing.T, encoded []byte, want color.NRGBA, tolerance int) {
	t.Helper()
	got, err := Decode(encoded)
	if err != nil {
		t.Fatal(err)
	}
	if got.Rect != image.Rect(0, 0, 5, 3) || got.Stride != 4*5 || len(got.Pix) != 4*5*3 {
		t.Fatalf("bounds %v, stride %d and %d bytes", got.Rect, got.Stride, len(got.Pix))
	}
	if !closeTo(got.NRGBAAt(0, 0), want, tolerance) || !closeTo(got.NRGBAAt(4, 2), want, tolerance) {
		t.Errorf("pixels = %v, want %v", got.Pix, want)
	}
}

func TestEveryPixelLayout(t *testing.T) {
	box := image.Rect(0, 0, 5, 3)
	fill := func(pixel ...byte) []byte { return bytes.Repeat(pixel, 5*3) }
	orange, clearOrange, grey := color.NRGBA{230, 120, 40, 255}, color.NRGBA{230, 120, 40, 0}, color.NRGBA{99, 99, 99, 255}
	for name, c := range map[string]struct {
		source image.Image
		want   color.NRGBA
	}{
		"RGB":         {&image.RGBA{Pix: fill(230, 120, 40, 255), Stride: 20, Rect: box}, orange},
		"RGBA":        {&image.NRGBA{Pix: fill(230, 120, 40, 0), Stride: 20, Rect: box}, clearOrange},
		"16-bit RGB":  {&image.RGBA64{Pix: fill(230, 9, 120, 9, 40, 9, 255, 255), Stride: 40, Rect: box}, orange},
		"16-bit RGBA": {&image.NRGBA64{Pix: fill(230, 9, 120, 9, 40, 9, 0, 0), Stride: 40, Rect: box}, clearOrange},
		"grey":        {&image.Gray{Pix: fill(99), Stride: 5, Rect: box}, grey},
		"16-bit grey": {&image.Gray16{Pix: fill(99, 9), Stride: 10, Rect: box}, grey},
		"palette":     {&image.Paletted{Pix: fill(1), Stride: 5, Rect: box, Palette: color.Palette{grey, clearOrange}}, clearOrange},
	} {
		t.Run(name, func(t *testing.T) {
			var asPNG, asJPEG bytes.Buffer
			if png.Encode(&asPNG, c.source) != nil || jpeg.Encode(&asJPEG, c.source, &jpeg.Options{Quality: 100}) != nil {
				t.Fatal("cannot encode")
			}
			checkFlat(t, asPNG.Bytes(), c.want, 0)
			if c.want.A == 255 {
				checkFlat(t, asJPEG.Bytes(), c.want, 1)
			}
		})
	}
}

// The pictures were encoded, and their colours read back, by libwebp.
const (
	lossyFrame  = "VlA4IDYAAABQAgCdASoFAAMAAIAIJaACdLoB+AH6AfwAB5AA/u89b/+Gyr6puj/xJT/+MkR7tef/xfQAAAA="
	alphaHeader = "UklGRmYAAABXRUJQVlA4WAoAAAAQAAAABAAAAgAAQUxQSAoAAAABB9C/iAhERP8D"
)

func TestLossyWebPHasVideoRange(t *testing.T) {
	for header, alpha := range map[string]uint8{
		"UklGRkIAAABXRUJQ": 255,
		alphaHeader:        127,
	} {
		encoded, err := base64.StdEncoding.DecodeString(header + lossyFrame)
		if err != nil {
			t.Fatal(err)
		}
		checkFlat(t, encoded, color.NRGBA{231, 121, 39, alpha}, 1)
	}
}

func TestYCbCrMatchesTheImagePackage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		box := image.Rect(0, 0, rapid.IntRange(1, 9).Draw(t, "width"), rapid.IntRange(1, 5).Draw(t, "height"))
		source := image.NewYCbCr(box, image.YCbCrSubsampleRatio420)
		for _, plane := range [][]byte{source.Y, source.Cb, source.Cr} {
			copy(plane, rapid.SliceOfN(rapid.Byte(), len(plane), len(plane)).Draw(t, "plane"))
		}
		got := fromYCbCr(source, newCoding(0, 255, 255))
		for y := range box.Dy() {
			for x := range box.Dx() {
				if want := color.NRGBAModel.Convert(source.At(x, y)).(color.NRGBA); !closeTo(got.NRGBAAt(x, y), want, 1) {
					t.Fatalf("(%d, %d) = %v, want %v", x, y, got.NRGBAAt(x, y), want)
				}
			}
		}
	})
}

func TestSizeLimit(t *testing.T) {
	for width, fits := range map[int]bool{maxSide: true, maxSide + 1: false} {
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, 1))); err != nil {
			t.Fatal(err)
		}
		size, err := Size(encoded.Bytes())
		if fits && size != image.Pt(width, 1) || !fits && (err == nil || !strings.Contains(err.Error(), "16385×1")) {
			t.Errorf("width %d: %v, %v", width, size, err)
		}
	}
}

func TestTruncatedJPEGIsAnError(t *testing.T) {
	source := image.NewGray(image.Rect(0, 0, 32, 32))
	for i := range source.Pix {
		source.Pix[i] = uint8(i * i)
	}
	var encoded bytes.Buffer
	if err := jpeg.Encode(&encoded, source, nil); err != nil {
		t.Fatal(err)
	}
	const endMarker = 2 // which holds no pixels, and which some cameras leave out
	for length := 0; length <= encoded.Len(); length++ {
		_, err := Decode(encoded.Bytes()[:length])
		if whole := length >= encoded.Len()-endMarker; whole != (err == nil) && length != encoded.Len()-1 {
			t.Errorf("%d of %d bytes: error = %v", length, encoded.Len(), err)
		}
	}
}

func encodeGray(t testing.TB) (asPNG, asJPEG []byte) {
	var p, j bytes.Buffer
	if source := image.NewGray(image.Rect(0, 0, 9, 9)); png.Encode(&p, source) != nil || jpeg.Encode(&j, source, nil) != nil {
		t.Fatal("cannot encode")
	}
	return p.Bytes(), j.Bytes()
}

// signPNG corrects the checksum of each chunk.
func signPNG(data []byte) {
	for rest := data[8:]; len(rest) >= 12 && int(binary.BigEndian.Uint32(rest)) <= len(rest)-12; {
		end := 8 + binary.BigEndian.Uint32(rest)
		binary.BigEndian.PutUint32(rest[end:], crc32.ChecksumIEEE(rest[4:end]))
		rest = rest[end+4:]
	}
}

func TestSizeInTheHeaderIsNotTrusted(t *testing.T) {
	asPNG, asJPEG := encodeGray(t)
	copy(asPNG[16:], "\x00\x00\x40\x00\x00\x00\x40\x00")
	signPNG(asPNG)
	copy(asJPEG[bytes.Index(asJPEG, []byte("\xff\xc0"))+5:], "\x40\x00\x40\x00")
	for _, encoded := range [][]byte{asPNG, asJPEG} {
		readtest.ExpectCheapRefusal(t, "cannot hold 16384×16384 pixels", Decode, encoded)
	}
}

func TestScansAreCounted(t *testing.T) {
	_, plain := encodeGray(t)
	start, end := bytes.Index(plain, []byte("\xff\xda")), len(plain)-2
	scans := bytes.Repeat(plain[start:end], maxScans)
	readtest.ExpectCheapRefusal(t, "more than 100 scans", Decode, slices.Concat(plain[:end], scans, plain[end:]))
	// Within a comment, or after the end, they are not scans.
	comment := binary.BigEndian.AppendUint16([]byte("\xff\xfe"), uint16(2+len(scans)))
	if _, err := Decode(slices.Concat(plain[:start], comment, scans, plain[start:], scans)); err != nil {
		t.Error(err)
	}
}

func FuzzDecode(f *testing.F) {
	asPNG, asJPEG := encodeGray(f)
	lossy, _ := base64.StdEncoding.DecodeString(alphaHeader + lossyFrame) // which its own test checks
	for _, seed := range [][]byte{asPNG, asJPEG, lossy, readtest.FlatWebP(5, 3, 9)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, encoded []byte) {
		if encoded = bytes.Clone(encoded); bytes.HasPrefix(encoded, asPNG[:8]) {
			signPNG(encoded)
		}
		size, err := Size(encoded)
		if err != nil || size.X*size.Y > 1<<16 {
			return
		}
		var pixels *image.NRGBA
		if used := testkit.Allocated(func() { pixels, err = Decode(encoded) }); used > 200<<20 {
			t.Fatalf("%v pixels took %d MiB", size, used>>20)
		}
		if err != nil {
			readtest.CheckLine(t, err.Error())
		} else if readtest.CheckImage(t, pixels); pixels.Rect.Size() != size {
			t.Fatalf("the header says %v, and the content %v", size, pixels.Rect)
		}
	})
}

func TestTotalLimit(t *testing.T) {
	for bytes, limit := range map[int]int{0: 1 << 28, 1000: 1<<28 + 8_256_000, 1 << 30: 1 << 31} {
		if (&Total{limit, bytes}).Check() != nil || (&Total{limit + 1, bytes}).Check() == nil {
			t.Errorf("the limit for %d bytes is not %d pixels", bytes, limit)
		}
	}
}
