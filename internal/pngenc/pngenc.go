// Package pngenc writes PNG files on all cores.
//
// The picture is cut into bands of rows. Each band is filtered and deflated by
// itself, ends on a byte boundary and becomes one IDAT chunk, so the bands join
// into a single zlib stream whose checksum is combined from theirs. The cuts
// depend only on the picture and on the strips that it arrives in, and so do the bytes.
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
	return NewWriter(w, img.Rect.Size(), img.Opaque()).Write(img)
}

// Writer is [Encode] for a picture that arrives in strips, of which it keeps only the last row.
type Writer struct {
	out      io.Writer
	size     image.Point
	channels int

	rowsWritten int
	lastRow     []byte
	checksum    uint32
}

// NewWriter begins a picture. An opaque one is written without alpha.
func NewWriter(w io.Writer, size image.Point, opaque bool) *Writer {
	writer := &Writer{out: w, size: size, channels: 4, lastRow: make([]byte, 4*size.X), checksum: adler32.Checksum(nil)}
	if opaque {
		writer.channels = 3
	}
	return writer
}

// Write adds the next rows, which must have the picture's width. Its last row ends the file.
func (w *Writer) Write(strip *image.NRGBA) error {
	size, rowsLeft := strip.Rect.Size(), w.size.Y-w.rowsWritten
	if strip.Rect.Empty() || size.X != w.size.X || size.Y > rowsLeft {
		return fmt.Errorf("%d×%d pixels cannot be the next rows of a PNG that lacks %d×%d", size.X, size.Y, w.size.X, rowsLeft)
	}
	bands, err := w.compressBands(strip)
	if err != nil {
		return err
	}
	var parts [][]byte
	if w.rowsWritten == 0 {
		parts = append(parts, []byte(signature), chunk("IHDR", w.header()), chunk("sRGB", []byte{perceptualIntent}))
	}
	for _, b := range bands {
		parts = append(parts, b.chunk)
		w.checksum = joinAdler(w.checksum, b.checksum, b.size)
	}
	if size.Y == rowsLeft {
		parts = append(parts, chunk("IDAT", binary.BigEndian.AppendUint32(nil, w.checksum)), chunk("IEND", nil))
	}
	w.rowsWritten += size.Y
	copy(w.lastRow, rowOf(strip, size.Y-1))
	for _, part := range parts {
		if _, err := w.out.Write(part); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) header() []byte {
	colorType := byte(colorTypeRGBA)
	if w.channels == 3 {
		colorType = colorTypeRGB
	}
	header := binary.BigEndian.AppendUint32(nil, uint32(w.size.X))
	header = binary.BigEndian.AppendUint32(header, uint32(w.size.Y))
	return append(header, 8, colorType, 0, 0, 0) // deflated, filtered, not interlaced
}

func (w *Writer) compressBands(strip *image.NRGBA) ([]band, error) {
	height, bandHeight := strip.Rect.Dy(), max(1, bandPixels/w.size.X)
	bands := make([]band, (height+bandHeight-1)/bandHeight)
	var taken atomic.Int64
	var workers errgroup.Group
	for range min(len(bands), runtime.GOMAXPROCS(0)) {
		workers.Go(func() error {
			deflater, err := flate.NewWriter(nil, compressionLevel)
			if err != nil {
				return err
			}
			c := compressor{filter: newRowFilter(strip, w.lastRow, w.channels), deflater: deflater}
			for i := int(taken.Add(1)) - 1; i < len(bands) && err == nil; i = int(taken.Add(1)) - 1 {
				top, bottom := i*bandHeight, min((i+1)*bandHeight, height)
				bands[i], err = c.compress(top, bottom, w.rowsWritten+top == 0, w.rowsWritten+bottom == w.size.Y)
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

// compress makes a band of the rows from top up to bottom, which may be the picture's first or last.
func (c *compressor) compress(top, bottom int, first, last bool) (band, error) {
	c.deflated.Reset()
	c.deflater.Reset(&c.deflated)
	if first {
		c.deflated.WriteString(zlibHeader)
	}
	filtered := c.filter.rows(top, bottom)
	if _, err := c.deflater.Write(filtered); err != nil {
		return band{}, err
	}
	finish := c.deflater.Flush
	if last {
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
