package testkit

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"driftview/internal/picturediff"
)

// PSNR is the peak signal-to-noise ratio of two pictures in decibels, over red,
// green and blue. It is +Inf if they are equal, and panics if their sizes differ.
func PSNR(a, b *image.NRGBA) float64 { return picturediff.Between(a, b).PSNR }

// ReadPNG returns the picture in a PNG file, or fails the test.
func ReadPNG(tb testing.TB, path string) *image.NRGBA {
	tb.Helper()
	file, err := os.Open(path)
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	decoded, err := png.Decode(file)
	if err != nil {
		tb.Fatalf("%s: %v", path, err)
	}
	if img, ok := decoded.(*image.NRGBA); ok {
		return img
	}
	img := image.NewNRGBA(decoded.Bounds())
	draw.Draw(img, img.Rect, decoded, image.Point{}, draw.Src)
	return img
}

var unsafeInFileName = regexp.MustCompile(`[^\w.-]+`)

// SaveOnFailure writes img to the temporary folder, and logs its path, if the
// test has failed by its end. The file outlives the test.
func SaveOnFailure(tb testing.TB, name string, img image.Image) {
	tb.Helper()
	tb.Cleanup(func() {
		if !tb.Failed() {
			return
		}
		base := unsafeInFileName.ReplaceAllString("driftview-"+tb.Name()+"-"+name, "_")
		path := filepath.Join(os.TempDir(), base+".png")
		if err := writePNG(path, img); err != nil {
			tb.Logf("cannot save %s: %v", name, err)
			return
		}
		tb.Logf("saved %s as %s", name, path)
	})
}

func writePNG(path string, img image.Image) error {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, img); err != nil {
		return err
	}
	return os.WriteFile(path, encoded.Bytes(), 0o600)
}

// ExpectPSNR fails the test, and saves both pictures, unless they agree to floor dB.
func ExpectPSNR(t testing.TB, got, want *image.NRGBA, floor float64) {
	t.Helper()
	psnr := PSNR(got, want)
	t.Logf("%.1f dB", psnr)
	if psnr < floor {
		t.Errorf("the pictures agree to %.1f dB, and should to %v", psnr, floor)
		SaveOnFailure(t, "got", got)
		SaveOnFailure(t, "want", want)
	}
}
