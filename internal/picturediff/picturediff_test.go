package picturediff

import (
	"image"
	"math"
	"testing"
)

func TestAlphaCountsAsADifferingPixelButNotInPSNR(t *testing.T) {
	a, b := image.NewNRGBA(image.Rect(0, 0, 3, 1)), image.NewNRGBA(image.Rect(0, 0, 3, 1))
	copy(b.Pix, []uint8{255, 255, 255, 0, 0, 0, 0, 1})
	if got := Between(a, b); got.Pixels != 2 || math.Abs(got.PSNR-10*math.Log10(3)) > 1e-9 {
		t.Errorf("got %+v", got)
	}
}
