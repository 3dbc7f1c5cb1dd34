package ply

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/gauss"
	"driftview/scenes"
)

// chunkSize is how many splats share a row of the chunk element.
const chunkSize = 256

// The ranges of a chunk, three of each.
const (
	rangePosition = 0
	rangeScale    = 3
	rangeColor    = 6
)

var rangeNames = strings.Fields("x y z scale_x scale_y scale_z r g b")

var compressedSH = gauss.NewTable(func(b float64) float64 {
	switch b {
	case 0:
		return -4
	case math.MaxUint8:
		return 4
	}
	return 8 * ((b+0.5)/256 - 0.5)
})

// A span is the range that a quantised value covers.
type span struct{ least, width float32 }

// at decodes the low bits of field, which mask selects.
func (s span) at(field, mask uint32) float32 {
	return s.least + s.width*(float32(field&mask)*(1/float32(mask)))
}

// compressedReader decodes four words a splat, each relative to its chunk's ranges.
type compressedReader struct {
	vertex, sh *table
	// words holds the columns of the position, rotation, scale and colour.
	words  []column
	chunks [][rangeColor + 3]span
	// shColumns has red, green and blue for each coefficient in turn.
	shColumns []column
}

func decodeCompressed(f *file, style scenes.DataStyle) (*scenes.Scene, error) {
	tables, err := f.tables("chunk", "vertex", "sh")
	if err != nil {
		return nil, err
	}
	r := &compressedReader{vertex: tables["vertex"], sh: tables["sh"]}
	if r.words, err = r.vertex.requireType(u32, "packed_position", "packed_rotation", "packed_scale", "packed_color"); err != nil {
		return nil, err
	}
	if err := r.readChunks(tables["chunk"]); err != nil {
		return nil, err
	}
	cloud := scenes.SplatCloud{Count: r.vertex.count, Read: r.read}
	if r.sh != nil {
		if r.sh.count != cloud.Count {
			return nil, fmt.Errorf("the compressed PLY has %d splats, but SH for %d", cloud.Count, r.sh.count)
		}
		if cloud.SHDegree, err = r.sh.shDegree(); err != nil {
			return nil, err
		}
		if r.shColumns, err = r.sh.requireType(u8, restNames(cloud.SHDegree)...); err != nil {
			return nil, err
		}
	}
	return colorSplats(f.splatScene(gauss.Capture{SplatCloud: cloud}, mgl32.Ident4()), r.vertex, style), nil
}

func (t *table) requireType(valueType scalar, names ...string) ([]column, error) {
	columns, err := t.require(names...)
	if i := slices.IndexFunc(columns, func(c column) bool { return c.valueType != valueType }); i >= 0 {
		return nil, fmt.Errorf("the PLY property %q must be a %s", names[i], scalars[valueType].name)
	}
	return columns, err
}

func (r *compressedReader) readChunks(t *table) error {
	if t == nil {
		return errors.New("the compressed PLY has no chunk element")
	}
	needed := (r.vertex.count + chunkSize - 1) / chunkSize
	if t.count < needed {
		return fmt.Errorf("the compressed PLY has %d chunks, but its %d splats need %d", t.count, r.vertex.count, needed)
	}
	r.chunks = make([][rangeColor + 3]span, needed)
	for i, name := range rangeNames {
		ends, err := t.require("min_"+name, "max_"+name)
		if err != nil && i < rangeColor {
			return err
		}
		for chunk := range r.chunks {
			least, most := 0.0, 1.0 // older files have no colour ranges
			if ends != nil {
				least, most = t.value(t.row(chunk), ends[0]), t.value(t.row(chunk), ends[1])
			}
			r.chunks[chunk][i] = span{float32(least), float32(most - least)}
		}
	}
	return nil
}

func (r *compressedReader) read(first int, chunk []scenes.Splat) {
	component := span{-math.Sqrt2 / 2, math.Sqrt2}
	for i := range chunk {
		splat, ranges, row := &chunk[i], &r.chunks[(first+i)/chunkSize], r.vertex.row(first+i)
		word := func(index int) uint32 { return r.vertex.order.Uint32(row[r.words[index].offset:]) }
		position, rotation, scale, color := word(0), word(1), word(2), word(3)
		unpackVector(&splat.Position, position, ranges[rangePosition:])
		unpackVector(&splat.Scale, scale, ranges[rangeScale:])
		for c := range 3 {
			splat.Scale[c] = gauss.Exp(splat.Scale[c])
			splat.SH[0][c] = gauss.ConstantSH(ranges[rangeColor+c].at(color>>(24-8*c), 0xff))
		}
		splat.Opacity = gauss.Unit[uint8(color)]
		w, x, y, z := gauss.Complete(rotation>>30, component.at(rotation>>20, 0x3ff), component.at(rotation>>10, 0x3ff), component.at(rotation, 0x3ff))
		gauss.SetRotation(splat, w, x, y, z)
	}
	if r.sh != nil {
		r.readSH(first, chunk)
	}
}

// unpackVector splits a word into 11, 10 and 11 bits.
func unpackVector(v *mgl32.Vec3, word uint32, ranges []span) {
	v[2], v[1], v[0] = ranges[2].at(word, 0x7ff), ranges[1].at(word>>11, 0x3ff), ranges[0].at(word>>21, 0x7ff)
}

func (r *compressedReader) readSH(first int, chunk []scenes.Splat) {
	table := compressedSH
	for i := range chunk {
		higher, row := chunk[i].SH[1:1+len(r.shColumns)/3], r.sh.row(first+i)
		for k := range higher {
			sh, at := &higher[k], r.shColumns[3*k:3*k+3]
			sh[0], sh[1], sh[2] = table[row[at[0].offset]], table[row[at[1].offset]], table[row[at[2].offset]]
		}
	}
}
