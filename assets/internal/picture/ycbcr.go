package picture

import (
	"encoding/binary"
	"image"
)

// A coding holds the BT.601 conversion to RGB, with 16 fractional bits.
type coding struct {
	black, luma                     int32
	redCr, greenCb, greenCr, blueCb int32
}

var (
	// fullRange is JPEG's: luma spans 0 to 255.
	fullRange = coding{0, 65536, 91881, 22554, 46802, 116130}
	// videoRange is WebP's: luma spans 16 to 235. The image package takes all
	// YCbCr to be JPEG's, which would wash these out.
	videoRange = coding{16, 76309, 104597, 25675, 53279, 132201}
)

func fromYCbCr(source *image.YCbCr, c coding) *image.NRGBA {
	pixels := image.NewNRGBA(source.Rect)
	width := source.Rect.Dx()
	shift := chromaShift(source.SubsampleRatio)
	for y := range source.Rect.Dy() {
		chroma := source.COffset(0, y)
		c.convertRow(pixels.Pix[y*pixels.Stride:], source.Y[y*source.YStride:][:width], source.Cb[chroma:], source.Cr[chroma:], shift)
	}
	return pixels
}

// chromaShift is log₂ of the pixels in a row that share a chroma sample.
func chromaShift(ratio image.YCbCrSubsampleRatio) uint {
	switch ratio {
	case image.YCbCrSubsampleRatio422, image.YCbCrSubsampleRatio420:
		return 1
	case image.YCbCrSubsampleRatio411, image.YCbCrSubsampleRatio410:
		return 2
	default:
		return 0
	}
}

func (c *coding) convertRow(out, lumas, cbs, crs []byte, shift uint) {
	for x, luma := range lumas {
		y := (int32(luma)-c.black)*c.luma + 1<<15
		cb, cr := int32(cbs[x>>(shift&3)])-128, int32(crs[x>>(shift&3)])-128
		r, g, b := toByte(y+c.redCr*cr), toByte(y-c.greenCb*cb-c.greenCr*cr), toByte(y+c.blueCb*cb)
		binary.LittleEndian.PutUint32(out[4*x:], r|g<<8|b<<16|0xff<<24)
	}
}

func toByte(fixed int32) uint32 { return uint32(min(max(fixed>>16, 0), 255)) }
