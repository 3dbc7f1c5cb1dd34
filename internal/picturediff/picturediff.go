// Package picturediff measures how far two pictures are apart.
package picturediff

import (
	"fmt"
	"image"
	"math"
)

// Difference is how two pictures differ.
type Difference struct {
	// Pixels counts those that differ in any channel, alpha included.
	Pixels int
	// PSNR is the peak signal-to-noise ratio in decibels, over red, green and
	// blue. It is +Inf if those are equal.
	PSNR float64
}

// Between compares two pictures, and panics if their sizes differ.
func Between(a, b *image.NRGBA) Difference {
	size := a.Rect.Size()
	if size != b.Rect.Size() {
		panic(fmt.Sprintf("comparing pictures of size %v and %v", size, b.Rect.Size()))
	}
	var pixels, squares int
	for y := range size.Y {
		rowA, rowB := a.Pix[y*a.Stride:], b.Pix[y*b.Stride:]
		for x := range size.X {
			pixelA, pixelB := [4]uint8(rowA[4*x:]), [4]uint8(rowB[4*x:])
			if pixelA == pixelB {
				continue
			}
			pixels++
			for channel := range 3 {
				difference := int(pixelA[channel]) - int(pixelB[channel])
				squares += difference * difference
			}
		}
	}
	return Difference{pixels, 10 * math.Log10(255*255*float64(3*size.X*size.Y)/float64(squares))}
}
