// Package picture decodes PNG, JPEG and WebP to 8-bit RGBA with straight alpha.
// Transparent pixels keep their colour, since a texture's alpha may mean anything.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format

	_ "golang.org/x/image/webp" // registers the format
)

// maxSide is the largest texture that desktop GPUs have in common.
const maxSide = 16384

// A Total is the size of all of a model's images.
type Total struct{ Pixels, Bytes int }

// Add counts an image by its header.
func (t *Total) Add(encoded []byte) error {
	size, err := Size(encoded)
	if err == nil {
		t.Pixels, t.Bytes = t.Pixels+size.X*size.Y, t.Bytes+len(encoded)
	}
	return err
}

// Check refuses more than 8 GiB of pixels. Beyond one image of the largest size, it also
// refuses what is denser than a PNG can be, since a flat WebP of any size takes 36 bytes.
func (t *Total) Check() error {
	if limit := min(1<<31, maxSide*maxSide+mostPixelsPerByte["png"]*t.Bytes); t.Pixels > limit {
		return fmt.Errorf("the images together have %d pixels in %d bytes, and the limit for them is %d pixels", t.Pixels, t.Bytes, limit)
	}
	return nil
}

// Size reads the header alone, and refuses a picture that is too large.
func Size(encoded []byte) (image.Point, error) {
	config, _, err := readHeader(encoded)
	return image.Pt(config.Width, config.Height), err
}

func readHeader(encoded []byte) (config image.Config, format string, err error) {
	config, format, err = image.DecodeConfig(bytes.NewReader(encoded))
	switch {
	case errors.Is(err, image.ErrFormat):
		err = errors.New("not a PNG, JPEG or WebP image")
	case err != nil:
		err = fmt.Errorf("broken image: %w", err)
	case min(config.Width, config.Height) < 1 || max(config.Width, config.Height) > maxSide:
		err = fmt.Errorf("size %d×%d is outside the limit of 1 to %d a side", config.Width, config.Height, maxSide)
	}
	return config, format, err
}

// Decode returns pixels that start at (0, 0) and have no row padding.
func Decode(encoded []byte) (*image.NRGBA, error) { return decode(encoded, true) }

// DecodeLossless is [Decode] for texels that are data, which lossy compression ruins.
func DecodeLossless(encoded []byte) (*image.NRGBA, error) { return decode(encoded, false) }

// mostPixelsPerByte follows from each format's coding: deflate packs 1,032 bytes of
// one-bit pixels into a byte, and a JPEG needs a bit for each block. WebP has no such bound.
var mostPixelsPerByte = map[string]int{"png": 1032 * 8, "jpeg": 8 * 64}

func decode(encoded []byte, allowLossy bool) (*image.NRGBA, error) {
	config, format, err := readHeader(encoded)
	switch most, bounded := mostPixelsPerByte[format]; {
	case err != nil:
		return nil, err
	case bounded && config.Width*config.Height > most*len(encoded):
		return nil, fmt.Errorf("broken image: %d bytes cannot hold %d×%d pixels", len(encoded), config.Width, config.Height)
	case format == "jpeg" && countScans(encoded) > maxScans:
		return nil, fmt.Errorf("the JPEG has more than %d scans", maxScans)
	case format == "jpeg" && config.ColorModel != color.CMYKModel && allowLossy:
		return decodeJPEG(encoded, config.Width, config.Height)
	}
	decoded, _, err := image.Decode(bytes.NewReader(encoded))
	if err != nil {
		return nil, fmt.Errorf("broken image: %w", err)
	}
	if _, lossy := decoded.(interface{ YCbCrAt(x, y int) color.YCbCr }); lossy && !allowLossy {
		return nil, errors.New("the image was saved with lossy compression, which ruins its data")
	}
	switch source := decoded.(type) {
	case *image.NRGBA:
		return source, nil
	case *image.RGBA: // the decoders use this type only for opaque pictures
		return (*image.NRGBA)(source), nil
	case *image.NRGBA64:
		return fromDeep(source), nil
	case *image.Paletted:
		return fromPalette(source), nil
	case *image.NYCbCrA:
		pixels := fromYCbCr(&source.YCbCr, videoRange)
		for y := range source.Rect.Dy() {
			for x := range source.Rect.Dx() {
				pixels.Pix[y*pixels.Stride+4*x+3] = source.A[y*source.AStride+x]
			}
		}
		return pixels, nil
	case *image.YCbCr:
		return fromYCbCr(source, videoRange), nil
	}
	// What is left is opaque, and draw has its fast paths only into RGBA.
	opaque := image.NewRGBA(decoded.Bounds())
	draw.Draw(opaque, opaque.Rect, decoded, image.Point{}, draw.Src)
	return (*image.NRGBA)(opaque), nil
}

func fromDeep(source *image.NRGBA64) *image.NRGBA {
	pixels := image.NewNRGBA(source.Rect)
	for i := range pixels.Pix {
		pixels.Pix[i] = source.Pix[2*i]
	}
	return pixels
}

func fromPalette(source *image.Paletted) *image.NRGBA {
	var palette [256][4]byte
	for i, entry := range source.Palette {
		c := color.NRGBAModel.Convert(entry).(color.NRGBA)
		palette[i] = [4]byte{c.R, c.G, c.B, c.A}
	}
	pixels := image.NewNRGBA(source.Rect)
	for i, index := range source.Pix {
		*(*[4]byte)(pixels.Pix[4*i:]) = palette[index]
	}
	return pixels
}
