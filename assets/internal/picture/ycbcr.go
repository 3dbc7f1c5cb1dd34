package picture

import (
	"encoding/binary"
	"image"
	"math"
)

// Red, green and blue are summed at once, in three lanes of a uint64. Each holds
// a fixed-point value, raised by laneBias so that the sum is never negative.
const (
	laneBits     = 20
	fractionBits = 10
	laneRange    = 1 << (laneBits - fractionBits)
	laneBias     = 384
)

// A coding holds what each value of Y, Cb and Cr adds to the lanes.
type coding struct {
	luma, cb, cr [256]uint64
	clamp        [laneRange]uint8
}

// videoRange is WebP's. The image package takes all YCbCr to be JPEG's, which would wash these out.
var videoRange = newCoding(16, 219, 224)

// newCoding tabulates BT.601 for the given black level and spans.
func newCoding(black, lumaSpan, chromaSpan float64) *coding {
	c := &coding{}
	for i := range 256 {
		luma := (float64(i)-black)*255/lumaSpan + laneBias + 0.5
		chroma := (float64(i) - 128) * 255 / chromaSpan
		c.luma[i] = lanes(luma, luma, luma)
		c.cb[i] = lanes(0, -0.344136*chroma, 1.772*chroma)
		c.cr[i] = lanes(1.402*chroma, -0.714136*chroma, 0)
	}
	for i := range c.clamp {
		c.clamp[i] = uint8(min(max(i-laneBias, 0), 255))
	}
	return c
}

func lanes(red, green, blue float64) uint64 {
	fixed := func(value float64) int64 { return int64(math.Round(value * (1 << fractionBits))) }
	return uint64(fixed(red) + fixed(green)<<laneBits + fixed(blue)<<(2*laneBits))
}

// fromYCbCr takes 4:2:0, the only layout that WebP has.
func fromYCbCr(source *image.YCbCr, c *coding) *image.NRGBA {
	pixels := image.NewNRGBA(source.Rect)
	width := source.Rect.Dx()
	for y := range source.Rect.Dy() {
		chroma := source.COffset(0, y)
		c.convertRow(pixels.Pix[y*pixels.Stride:], source.Y[y*source.YStride:][:width], source.Cb[chroma:], source.Cr[chroma:])
	}
	return pixels
}

func (c *coding) convertRow(out, lumas, cbs, crs []byte) {
	crs = crs[:len(cbs)]
	for x, luma := range lumas {
		at := x / 2
		sum := (c.luma[luma] + c.cb[cbs[at]] + c.cr[crs[at]]) >> fractionBits
		red, green, blue := c.clamp[sum%laneRange], c.clamp[sum>>laneBits%laneRange], c.clamp[sum>>(2*laneBits)%laneRange]
		binary.LittleEndian.PutUint32(out[4*x:4*x+4], uint32(red)|uint32(green)<<8|uint32(blue)<<16|0xff<<24)
	}
}
