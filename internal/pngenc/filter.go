package pngenc

import (
	"encoding/binary"
	"image"
	"slices"
)

// The filters in use, by their numbers in the format. Each predicts a byte from
// its neighbours, and the difference is stored.
const (
	filterSub = iota + 1
	filterUp
	filterAverage
	filterPaeth
)

const (
	// wordSize bytes are filtered at once. Rows have that much room on both sides.
	wordSize = 8
	// trialStep is the distance in bytes between the words that choose a row's filter.
	trialStep = 8 * wordSize
)

// rowFilter turns rows of a picture into the bytes that are deflated.
type rowFilter struct {
	img *image.NRGBA
	// before is the pixels of the row above img.
	before            []byte
	channels, rowSize int
	// above and row hold packed pixels, after wordSize zeros.
	above, row []byte
	out        []byte
}

func newRowFilter(img *image.NRGBA, before []byte, channels int) *rowFilter {
	rowSize := channels * img.Rect.Dx()
	return &rowFilter{
		img: img, before: before, channels: channels, rowSize: rowSize,
		above: make([]byte, rowSize+2*wordSize), row: make([]byte, rowSize+2*wordSize),
	}
}

// rows filters the rows from top up to bottom. The next call reuses the result.
func (f *rowFilter) rows(top, bottom int) []byte {
	size := (bottom - top) * (1 + f.rowSize)
	f.out = slices.Grow(f.out[:0], size+wordSize)[:size+wordSize]
	if top > 0 {
		f.advance(rowOf(f.img, top-1))
	} else {
		f.advance(f.before)
	}
	for y := top; y < bottom; y++ {
		f.advance(rowOf(f.img, y))
		out := f.out[(y-top)*(1+f.rowSize):]
		out[0] = f.choose()
		f.apply(out[0], out[1:])
	}
	return f.out[:size]
}

func rowOf(img *image.NRGBA, y int) []byte { return img.Pix[y*img.Stride:][:4*img.Rect.Dx()] }

// advance makes the current row the one above, and packs the pixels in its place.
func (f *rowFilter) advance(pixels []byte) {
	f.above, f.row = f.row, f.above
	packed := f.row[wordSize:]
	for f.channels == 3 && len(pixels) >= 8 {
		pair := binary.LittleEndian.Uint64(pixels)
		binary.LittleEndian.PutUint64(packed, pair&0xffffff|pair>>32&0xffffff<<24)
		pixels, packed = pixels[8:], packed[6:]
	}
	copy(packed, pixels[:len(pixels)/4*f.channels])
}

// choose returns the filter that leaves the smallest differences in a sample of the row.
func (f *rowFilter) choose() byte {
	var costs [filterPaeth + 1]int
	for i := wordSize; i <= f.rowSize; i += trialStep {
		value, left, up, corner := word(f.row, i), word(f.row, i-f.channels), word(f.above, i), word(f.above, i-f.channels)
		costs[filterSub] += sumOfBytes(distance(value, left))
		costs[filterUp] += sumOfBytes(distance(value, up))
		costs[filterAverage] += sumOfBytes(distance(value, average(left, up)))
		costs[filterPaeth] += sumOfBytes(distance(value, paeth(left, up, corner)))
	}
	return byte(filterSub + slices.Index(costs[filterSub:], slices.Min(costs[filterSub:])))
}

// apply filters the row into out, and may write up to a word past its end.
func (f *rowFilter) apply(filter byte, out []byte) {
	row, above, channels := f.row, f.above, f.channels
	for i := wordSize; i < wordSize+f.rowSize; i += wordSize {
		left, up := word(row, i-channels), word(above, i)
		prediction := left
		switch filter {
		case filterUp:
			prediction = up
		case filterAverage:
			prediction = average(left, up)
		case filterPaeth:
			prediction = paeth(left, up, word(above, i-channels))
		}
		binary.LittleEndian.PutUint64(out[i-wordSize:i], subtract(word(row, i), prediction))
	}
}

func word(data []byte, offset int) uint64 {
	return binary.LittleEndian.Uint64(data[offset : offset+wordSize])
}
