// Package pngenc writes PNG files on all cores.
//
// The picture is cut into bands of rows. Each band is filtered and deflated by
// itself, ends on a byte boundary and becomes one IDAT chunk, so the bands join
// into a single zlib stream whose checksum is combined from theirs. The cuts
// depend on the picture alone, and so do the bytes.
//
// The format is specified at https://www.w3.org/TR/png-3/.
package pngenc

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/adler32"
	"hash/crc32"
	"image"
	"io"
	"runtime"
	"sync/atomic"

	"github.com/klauspost/compress/flate"
	"golang.org/x/sync/errgroup"
)

const (
	// bandPixels keeps a band in cache, and gives 16 cores work at 1080p.
	bandPixels = 1 << 16
	// On rendered captures, levels 3 to 6 save under 8% and take up to twice as long.
	compressionLevel = 2
)

const (
	signature  = "\x89PNG\r\n\x1a\n"
	zlibHeader = "\x78\x5e" // deflate with a 32 KiB window, compressed for speed

	colorTypeRGB     = 2
	colorTypeRGBA    = 6
	perceptualIntent = 0
)

// band is the compressed form of a run of rows.
type band struct {
	chunk []byte
	// size and checksum are those of the bytes before compression.
	size     int
	checksum uint32
}

// Encode writes img as an 8-bit sRGB PNG, without alpha if every pixel is opaque.
func Encode(w io.Writer, img *image.NRGBA) error {
	size := img.Rect.Size()
	if img.Rect.Empty() {
		return fmt.Errorf("a PNG cannot be %d×%d pixels", size.X, size.Y)
	}
	channels, colorType := 4, byte(colorTypeRGBA)
	if img.Opaque() {
		channels, colorType = 3, colorTypeRGB
	}
	bands, err := compressBands(img, channels)
	if err != nil {
		return err
	}

	header := binary.BigEndian.AppendUint32(nil, uint32(size.X))
	header = binary.BigEndian.AppendUint32(header, uint32(size.Y))
	header = append(header, 8, colorType, 0, 0, 0) // deflated, filtered, not interlaced
	parts := [][]byte{[]byte(signature), chunk("IHDR", header), chunk("sRGB", []byte{perceptualIntent})}
	checksum := adler32.Checksum(nil)
	for _, b := range bands {
		parts = append(parts, b.chunk)
		checksum = joinAdler(checksum, b.checksum, b.size)
	}
	parts = append(parts, chunk("IDAT", binary.BigEndian.AppendUint32(nil, checksum)), chunk("IEND", nil))
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

func compressBands(img *image.NRGBA, channels int) ([]band, error) {
	height, bandHeight := img.Rect.Dy(), max(1, bandPixels/img.Rect.Dx())
	bands := make([]band, (height+bandHeight-1)/bandHeight)
	var taken atomic.Int64
	var workers errgroup.Group
	for range min(len(bands), runtime.GOMAXPROCS(0)) {
		workers.Go(func() error {
			deflater, err := flate.NewWriter(nil, compressionLevel)
			if err != nil {
				return err
			}
			c := compressor{filter: newRowFilter(img, channels), deflater: deflater}
			for i := int(taken.Add(1)) - 1; i < len(bands) && err == nil; i = int(taken.Add(1)) - 1 {
				bands[i], err = c.compress(i*bandHeight, min((i+1)*bandHeight, height))
			}
			return err
		})
	}
	return bands, workers.Wait()
}

// compressor holds what one goroutine reuses from band to band.
type compressor struct {
	filter   *rowFilter
	deflater *flate.Writer
	deflated bytes.Buffer
}

// compress makes a band of the rows from top up to bottom.
func (c *compressor) compress(top, bottom int) (band, error) {
	c.deflated.Reset()
	c.deflater.Reset(&c.deflated)
	if top == 0 {
		c.deflated.WriteString(zlibHeader)
	}
	filtered := c.filter.rows(top, bottom)
	if _, err := c.deflater.Write(filtered); err != nil {
		return band{}, err
	}
	finish := c.deflater.Flush
	if bottom == c.filter.img.Rect.Dy() {
		finish = c.deflater.Close
	}
	if err := finish(); err != nil {
		return band{}, err
	}
	return band{chunk("IDAT", c.deflated.Bytes()), len(filtered), adler32.Checksum(filtered)}, nil
}

func chunk(name string, data []byte) []byte {
	out := binary.BigEndian.AppendUint32(make([]byte, 0, len(data)+12), uint32(len(data)))
	out = append(append(out, name...), data...)
	return binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out[4:]))
}

// joinAdler returns the Adler-32 of two runs of bytes, given that of each. The
// low half is 1 plus the bytes' sum, and the high half sums the low at each byte.
func joinAdler(first, second uint32, secondSize int) uint32 {
	const modulus = 65521
	firstSum := uint64(first&0xffff) + modulus - 1
	low := firstSum + uint64(second&0xffff)
	high := uint64(first>>16) + uint64(second>>16) + firstSum*uint64(secondSize)
	return uint32(high%modulus<<16 | low%modulus)
}
