package picturediff

import (
	"image"
	"slices"
)

// TileSize is the side of the squares in which a [Tally] looks for a local fault.
const TileSize = 16

// fullError is the error between black and white: a channel times alpha.
const fullError = 255 * 255

// Tally sums the errors of a picture that may arrive in parts. A pixel's error is
// the greatest difference in alpha or in a channel times alpha, from 0 to 1, so
// colour that cannot be seen does not count.
type Tally struct {
	size    image.Point
	columns int
	tiles   []uint32
}

// NewTally is for pictures of a size, with their corner at the origin.
func NewTally(size image.Point) *Tally {
	columns, rows := (size.X+TileSize-1)/TileSize, (size.Y+TileSize-1)/TileSize
	return &Tally{size, columns, make([]uint32, columns*rows)}
}

// Add compares a part of the picture with the same pixels of reference, and
// replaces those by the difference picture: the reference in dim grey where the
// two agree, and else from dark red for the least error through yellow to white.
func (t *Tally) Add(part, reference *image.NRGBA) {
	for y := part.Rect.Min.Y; y < part.Rect.Max.Y; y++ {
		got, want := part.Pix[part.PixOffset(part.Rect.Min.X, y):], reference.Pix[reference.PixOffset(part.Rect.Min.X, y):]
		tiles := t.tiles[y/TileSize*t.columns:]
		for i := range part.Rect.Dx() {
			wanted := (*[4]uint8)(want[4*i:])
			amount := errorBetween([4]uint8(got[4*i:]), *wanted)
			tiles[(part.Rect.Min.X+i)/TileSize] += uint32(amount)
			*wanted = colorOf(amount, *wanted)
		}
	}
}

func errorBetween(a, b [4]uint8) int {
	if a == b {
		return 0
	}
	greatest := 255 * (int(a[3]) - int(b[3]))
	greatest = max(greatest, -greatest)
	for channel := range 3 {
		difference := int(a[channel])*int(a[3]) - int(b[channel])*int(b[3])
		greatest = max(greatest, difference, -difference)
	}
	return greatest
}

func colorOf(amount int, reference [4]uint8) [4]uint8 {
	if amount == 0 {
		grey := uint8((int(reference[0]) + int(reference[1]) + int(reference[2])) * int(reference[3]) / (3 * 255 * 4))
		return [4]uint8{grey, grey, grey, 255}
	}
	// Red is full at 16 levels of 255, green at 80 and blue at 208.
	levels := amount / 255
	ramp := func(start, step int) uint8 { return uint8(min(max((levels-start)*step, 0), 255)) }
	return [4]uint8{ramp(-16, 8), ramp(16, 4), ramp(80, 2), 255}
}

// Mean is the mean error of all pixels.
func (t *Tally) Mean() float64 {
	var sum uint64
	for _, tile := range t.tiles {
		sum += uint64(tile)
	}
	return float64(sum) / float64(fullError*t.size.X*t.size.Y)
}

// WorstTile is the greatest mean error of a tile, and that tile's top left corner. One
// that the picture's edge cuts short counts as whole, so that a pixel weighs the same everywhere.
func (t *Tally) WorstTile() (mean float64, corner image.Point) {
	worst := slices.Max(t.tiles)
	i := slices.Index(t.tiles, worst)
	return float64(worst) / float64(fullError*min(t.size.X, TileSize)*min(t.size.Y, TileSize)), image.Pt(i%t.columns, i/t.columns).Mul(TileSize)
}
