package testkit

import (
	"image"
	"math"
	"path/filepath"
	"slices"
	"testing"
)

func TestPSNRIgnoresAlphaAndOrigin(t *testing.T) {
	a := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	b := image.NewNRGBA(image.Rect(0, 0, 5, 5)).SubImage(image.Rect(1, 1, 3, 3)).(*image.NRGBA)
	b.Pix[3] = 9
	if got := PSNR(a, b); !math.IsInf(got, 1) {
		t.Errorf("equal colours give %v dB", got)
	}
	b.Pix[b.PixOffset(2, 2)] = 255
	if got, want := PSNR(a, b), 10*math.Log10(12); math.Abs(got-want) > 1e-9 {
		t.Errorf("one value in twelve fully wrong gives %v dB, want %v", got, want)
	}
}

// failedTest claims to have failed, without failing the real test.
type failedTest struct{ testing.TB }

func (failedTest) Failed() bool { return true }

func TestOnlyAFailureSavesItsPicture(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	img := &image.NRGBA{Pix: []byte{1, 2, 3, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	t.Run("passes", func(t *testing.T) { SaveOnFailure(t, "got", img) })
	t.Run("fails", func(t *testing.T) { SaveOnFailure(failedTest{t}, "got", img) })
	saved, err := filepath.Glob(filepath.Join(folder, "*"))
	if err != nil || len(saved) != 1 {
		t.Fatalf("saved %q, error %v", saved, err)
	}
	if got := ReadPNG(t, saved[0]); !slices.Equal(got.Pix, img.Pix) {
		t.Errorf("read back %v", got.Pix)
	}
}
