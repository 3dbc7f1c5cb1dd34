package ply

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/gauss"
	"driftview/scenes"
)

// The fields of a splat. Colour comes last, as red, green and blue for each
// SH coefficient in turn.
const (
	fieldPosition = 0
	fieldScale    = 3
	fieldRotation = 6
	fieldOpacity  = 10
	fieldFilter   = 11
	fieldSH       = 12
	maxFields     = fieldSH + 3*len(scenes.Splat{}.SH)
)

// record holds one splat's stored values. Any byte is a valid index, which
// spares the inner loop its bounds checks.
type record [256]float32

// splatReader decodes the rows of a vertex table.
type splatReader struct {
	*positions
	shCount int
	// fields holds each field's column, or the zero column if the file lacks it.
	fields []column
	// slots gives each field's index in a record.
	slots [maxFields]uint8
	// verbatim says that a row's bytes are a record as they stand.
	verbatim bool
	// white is the stored value of full red, green or blue in a file that has
	// plain colours in place of SH, and otherwise zero.
	white float32
	// filtered marks Mip-Splatting's unfused 3D filter.
	filtered bool
}

func decodeSplats(f *file, style scenes.DataStyle) (*scenes.Scene, error) {
	tables, err := f.tables("vertex")
	if err != nil {
		return nil, err
	}
	t := tables["vertex"]
	degree, err := t.shDegree()
	if err != nil {
		return nil, err
	}
	r, err := newSplatReader(t, degree)
	if err != nil {
		return nil, err
	}
	cloud := scenes.SplatCloud{Count: t.count, SHDegree: degree, Read: r.read}
	if r.filtered {
		cloud.Antialiased, cloud.FilterVariance = true, narrowFilter
	}
	return colorSplats(f.splatScene(gauss.Capture{SplatCloud: cloud, Flat: !t.has("scale_2")}, r.transform()), t, style), nil
}

// restNames lists the higher SH that are read from a file of that degree, as red,
// green and blue for each coefficient in turn.
func restNames(storedDegree int) (names []string) {
	for i := range gauss.SHCount(storedDegree) - 1 {
		for channel := range 3 {
			names = append(names, "f_rest_"+strconv.Itoa(channel*(scenes.SHCount(storedDegree)-1)+i))
		}
	}
	return names
}

// shDegree infers the degree from the number of f_rest properties.
func (t *table) shDegree() (int, error) {
	count := 0
	for name := range t.columns {
		if strings.HasPrefix(name, "f_rest_") {
			count++
		}
	}
	degree := int(math.Sqrt(float64(count/3+1))) - 1
	if count != 3*(scenes.SHCount(degree)-1) {
		return 0, fmt.Errorf("the PLY splats have %d f_rest properties, which fits no SH degree (0, 9, 24 or 45 do)", count)
	}
	return degree, nil
}

func newSplatReader(t *table, storedDegree int) (*splatReader, error) {
	p, err := newPositions(t)
	if err != nil {
		return nil, err
	}
	r := &splatReader{positions: p, shCount: gauss.SHCount(storedDegree), filtered: t.has("filter_3D")}
	names := []string{"x", "y", "z", "scale_0", "scale_1", "scale_2", "rot_0", "rot_1", "rot_2", "rot_3", "opacity", "filter_3D"}
	if !t.has("f_dc_0") && t.has("red") {
		names = append(names, "red", "green", "blue")
		r.white = t.columns["red"].valueType.white()
	} else {
		names = append(names, "f_dc_0", "f_dc_1", "f_dc_2")
	}
	names = append(names, restNames(storedDegree)...)

	r.verbatim = t.order == binary.LittleEndian && t.stride <= int(unsafe.Sizeof(record{}))
	for _, name := range names {
		c, ok := t.columns[name]
		if !ok && name != "scale_2" && name != "filter_3D" {
			return nil, fmt.Errorf("the PLY splats lack the property %q", name)
		}
		r.verbatim = r.verbatim && (!ok || c.valueType == f32 && c.offset%4 == 0)
		r.fields = append(r.fields, c)
	}
	for field, c := range r.fields {
		r.slots[field] = uint8(field)
		if r.verbatim {
			r.slots[field] = uint8(c.offset / 4)
		}
	}
	return r, nil
}

func (r *splatReader) read(first int, chunk []scenes.Splat) {
	var values record
	// Like the GPU buffers, this view takes the machine to be little-endian.
	valueBytes := unsafe.Slice((*byte)(unsafe.Pointer(&values)), unsafe.Sizeof(values))
	for i := range chunk {
		row := r.row(first + i)
		if r.verbatim {
			copy(valueBytes, row)
		} else {
			for field, c := range r.fields {
				if c.valueType != 0 {
					values[field] = float32(r.value(row, c))
				}
			}
			if r.origin != (mgl32.Vec3{}) {
				r.set((*mgl32.Vec3)(values[fieldPosition:]), row)
			}
		}
		r.activate(&values, &chunk[i])
	}
}

// activate turns stored values into a splat. NaNs pass through, and a zero
// quaternion becomes NaNs.
func (r *splatReader) activate(values *record, splat *scenes.Splat) {
	field := func(index int) float32 { return values[r.slots[index]] }
	for axis := range 3 {
		splat.Position[axis] = field(fieldPosition + axis)
		splat.Scale[axis] = gauss.Exp(field(fieldScale + axis))
	}
	splat.Opacity = gauss.Sigmoid(field(fieldOpacity))
	gauss.SetRotation(splat, field(fieldRotation), field(fieldRotation+1), field(fieldRotation+2), field(fieldRotation+3))

	for i := range min(r.shCount, len(splat.SH)) {
		sh := &splat.SH[i]
		sh[0], sh[1], sh[2] = field(fieldSH+3*i), field(fieldSH+3*i+1), field(fieldSH+3*i+2)
	}

	if r.white != 0 {
		for channel, stored := range splat.SH[0] {
			splat.SH[0][channel] = gauss.ConstantSH(stored / r.white)
		}
	}
	if r.filtered {
		fuseFilter(splat, field(fieldFilter))
	}
}

// fuseFilter blurs the splat by a round Gaussian, keeping its total density.
func fuseFilter(splat *scenes.Splat, deviation float32) {
	if deviation == 0 {
		return // a flat splat would give 0/0
	}
	for axis, scale := range splat.Scale {
		splat.Scale[axis] = float32(math.Hypot(float64(scale), float64(deviation)))
		splat.Opacity *= scale / splat.Scale[axis]
	}
}
