package picture

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"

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
func TestLossyWebPHasVideoRange(t *testing.T) {
	const frame = "VlA4IDYAAABQAgCdASoFAAMAAIAIJaACdLoB+AH6AfwAB5AA/u89b/+Gyr6puj/xJT/+MkR7tef/xfQAAAA="
	for header, alpha := range map[string]uint8{
		"UklGRkIAAABXRUJQ": 255,
		"UklGRmYAAABXRUJQVlA4WAoAAAAQAAAABAAAAgAAQUxQSAoAAAABB9C/iAhERP8D": 127,
	} {
		encoded, err := base64.StdEncoding.DecodeString(header + frame)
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
