package ibl

import (
	"github.com/x448/float16"

	"driftview/internal/parallel"
	"driftview/internal/scalar"
)

// The faces of a cube, in Vulkan's order.
const (
	positiveX = iota
	negativeX
	positiveY
	negativeY
	positiveZ
	negativeZ
	faceCount
)

// vec is a direction or a colour. Unlike an array such as mgl32.Vec3, a struct
// stays in registers.
type vec struct{ x, y, z float32 }

func (a vec) add(b vec) vec          { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) mul(k float32) vec      { return vec{a.x * k, a.y * k, a.z * k} }
func (a vec) dot(b vec) float32      { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vec) length() float32        { return scalar.Sqrt(a.dot(a)) }
func (a vec) unit() vec              { return a.mul(1 / a.length()) }
func (a vec) distance(b vec) float32 { return a.add(b.mul(-1)).length() }

// cube is a cube map of radiance. Its faces' rows follow one another.
type cube struct {
	size   int
	texels []vec
}

func newCube(size int) cube {
	return cube{size, make([]vec, faceCount*size*size)}
}

func texelIndex(size, face, x, y int) int { return (face*size+y)*size + x }

// faceCoordinate places the centre of texel i between −1 and 1.
func faceCoordinate(i, size int) float32 { return float32(2*i+1-size) / float32(size) }

// texelPoint is the centre of a texel, on the cube whose faces are at ±1.
func texelPoint(size, face, x, y int) vec {
	s, t := faceCoordinate(x, size), faceCoordinate(y, size)
	switch face {
	case positiveX:
		return vec{1, -t, -s}
	case negativeX:
		return vec{-1, -t, s}
	case positiveY:
		return vec{s, 1, t}
	case negativeY:
		return vec{s, -1, -t}
	case positiveZ:
		return vec{s, -t, 1}
	default:
		return vec{-s, -t, -1}
	}
}

// peak is the greatest value in any channel.
func (c cube) peak() (peak float32) {
	for _, texel := range c.texels {
		if texel.x > peak || texel.y > peak || texel.z > peak {
			peak = max(texel.x, texel.y, texel.z)
		}
	}
	return peak
}

// halves returns the texels over scale as RGBA half floats.
func (c cube) halves(scale float32) []uint16 {
	out := make([]uint16, 4*len(c.texels))
	opaque := half(1)
	parallel.For(faceCount*c.size, func(row int) {
		for i := row * c.size; i < (row+1)*c.size; i++ {
			texel := c.texels[i].mul(1 / scale)
			out[4*i], out[4*i+1], out[4*i+2], out[4*i+3] = half(texel.x), half(texel.y), half(texel.z), opaque
		}
	})
	return out
}

func half(x float32) uint16 { return float16.Fromfloat32(x).Bits() }
