package ibl

import (
	"math"

	"driftview/internal/parallel"
	"driftview/internal/scalar"
	"driftview/scenes"
)

const (
	// maxRadiance is far above any sun, and keeps every sum within float32.
	maxRadiance = 1e20
	// subsamples along each side of a cube texel come at least two to a pixel
	// of the map, so that a sun of one pixel keeps its energy.
	subsamples = 3
)

// equirect is a map laid out as [scenes.Environment] is, with only usable values.
type equirect struct {
	width, height int
	pixels        []vec
}

// shrink box-filters env to no more than the given size.
func shrink(env *scenes.Environment, width, height int) equirect {
	width, height = min(width, env.Width), min(height, env.Height)
	out := equirect{width, height, make([]vec, width*height)}
	columns, rows := boxFilter(env.Width, width), boxFilter(env.Height, height)
	parallel.For(height, func(y int) {
		for _, row := range rows[y] {
			source := env.Radiance[row.index*env.Width:]
			for x, taps := range columns {
				sum := out.pixels[y*width+x]
				for _, column := range taps {
					pixel := &source[column.index]
					sum = sum.add(vec{usable(pixel[0]), usable(pixel[1]), usable(pixel[2])}.mul(row.weight * column.weight))
				}
				out.pixels[y*width+x] = sum
			}
		}
	})
	return out
}

func usable(radiance float32) float32 {
	switch {
	case radiance > maxRadiance:
		return maxRadiance
	case radiance > 0:
		return radiance
	default:
		return 0
	}
}

// tap is one source pixel's share in a filtered one.
type tap struct {
	index  int
	weight float32
}

// boxFilter lists, for each of to equal intervals, its overlaps with from others.
func boxFilter(from, to int) [][]tap {
	taps := make([][]tap, to)
	for i := range taps {
		start, end := i*from, (i+1)*from
		for j := start / to; j*to < end; j++ {
			overlap := min(end, (j+1)*to) - max(start, j*to)
			taps[i] = append(taps[i], tap{j, float32(overlap) / float32(from)})
		}
	}
	return taps
}

// at interpolates the map at u in [0, 2) and v in [0, 1]. It wraps round in u.
func (e *equirect) at(u, v float32) vec {
	// Adding a half finds the pixel after the point, and keeps both positive.
	x, y := u*float32(e.width)+0.5, v*float32(e.height)+0.5
	right, below := int(x), int(y)
	fx, fy := x-float32(right), y-float32(below)
	for right >= e.width {
		right -= e.width
	}
	left := right - 1
	if left < 0 {
		left += e.width
	}
	top, bottom := max(below-1, 0)*e.width, min(below, e.height-1)*e.width
	upper := e.pixels[top+left].mul(1 - fx).add(e.pixels[top+right].mul(fx))
	lower := e.pixels[bottom+left].mul(1 - fx).add(e.pixels[bottom+right].mul(fx))
	return upper.mul(1 - fy).add(lower.mul(fy))
}

// cubeOf resamples the map. The four side faces differ only by quarter turns
// and the other two are mirror images, so all six share their arctangents.
func cubeOf(e equirect, size int) cube {
	fine := size * subsamples
	sideTurns := make([]float32, fine)
	for i := range sideTurns {
		sideTurns[i] = turns(faceCoordinate(i, fine), 1)
	}
	c := newCube(size)
	parallel.For(size, func(y int) {
		for j := y * subsamples; j < (y+1)*subsamples; j++ {
			t := faceCoordinate(j, fine)
			for i, sideU := range sideTurns {
				s := faceCoordinate(i, fine)
				sideV := 0.5 + 2*turns(t, scalar.Sqrt(1+s*s))
				poleU, poleV := turns(s, -t), 2*turns(scalar.Sqrt(s*s+t*t), 1)
				add := func(face int, u, v float32) {
					texel := &c.texels[texelIndex(size, face, i/subsamples, y)]
					*texel = texel.add(e.at(u, v).mul(1.0 / (subsamples * subsamples)))
				}
				add(negativeX, 0.25-sideU, sideV)
				add(negativeZ, 0.5-sideU, sideV)
				add(positiveX, 0.75-sideU, sideV)
				add(positiveZ, 1-sideU, sideV)
				add(positiveY, 0.5+poleU, poleV)
				add(negativeY, 1-poleU, 1-poleV)
			}
		}
	})
	return c
}

// turns is the angle of (x, y) as a fraction of a full turn.
func turns(y, x float32) float32 {
	return float32(math.Atan2(float64(y), float64(x)) * (0.5 / math.Pi))
}
