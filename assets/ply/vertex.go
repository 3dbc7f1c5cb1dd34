package ply

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// farFromOrigin is where a float32 stops resolving half a millimetre.
const farFromOrigin = 4096

// positions reads a vertex table's coordinates, as offsets from an origin.
type positions struct {
	*table
	axes   []column
	origin mgl32.Vec3
}

// newPositions takes the origin to the middle of coordinates that are far away and
// have more digits than a float32, as those of a survey are.
func newPositions(t *table) (*positions, error) {
	axes, err := t.require("x", "y", "z")
	if err != nil {
		return nil, err
	}
	p := &positions{table: t, axes: axes}
	for axis, c := range axes {
		if middle := t.median(c); c.valueType == f64 && math.Abs(middle) >= farFromOrigin {
			p.origin[axis] = float32(math.Round(middle))
		}
	}
	return p, nil
}

// median is that of a sample of the column's values that a float32 can hold, or zero.
func (t *table) median(c column) float64 {
	const sampleSize = 33
	var sample []float64
	for row := 0; row < t.count; row += t.count/sampleSize + 1 {
		if value := t.value(t.row(row), c); math.Abs(value) < math.MaxFloat32 {
			sample = append(sample, value)
		}
	}
	if len(sample) == 0 {
		return 0
	}
	slices.Sort(sample)
	return sample[len(sample)/2]
}

func (p *positions) set(position *mgl32.Vec3, row []byte) {
	for axis, c := range p.axes {
		position[axis] = float32(p.value(row, c) - float64(p.origin[axis]))
	}
}

// transform puts the offsets back where the file has them.
func (p *positions) transform() mgl32.Mat4 { return mgl32.Translate3D(p.origin.Elem()) }

// colorColumns finds red, green and blue, or returns nil.
func (t *table) colorColumns() []column {
	return t.find([]string{"red", "green", "blue"}, []string{"diffuse_red", "diffuse_green", "diffuse_blue"}, []string{"r", "g", "b"})
}

// channel reads a colour channel, with 1 for full strength.
func (t *table) channel(row []byte, c column) float32 {
	return float32(t.value(row, c)) / c.valueType.white()
}
