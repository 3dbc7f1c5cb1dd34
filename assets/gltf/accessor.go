package gltf

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

const (
	// maxZeroNumbers bounds the accessors that have no buffer view, where their
	// counts have no bytes to be checked against.
	maxZeroNumbers = 1 << 23
	maxStride      = 1 << 16
)

// Component types (§3.6.2.2).
const (
	typeInt8    = 5120
	typeUint8   = 5121
	typeInt16   = 5122
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126
)

var (
	componentSizes  = map[integer]int{typeInt8: 1, typeUint8: 1, typeInt16: 2, typeUint16: 2, typeUint32: 4, typeFloat32: 4}
	componentMaxima = map[integer]float32{
		typeInt8: math.MaxInt8, typeUint8: math.MaxUint8,
		typeInt16: math.MaxInt16, typeUint16: math.MaxUint16, typeUint32: math.MaxUint32,
	}
	typeWidths = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
)

// An array is a run of elements that is known to lie within its bytes.
type array struct {
	data          []byte
	count, stride int
	componentType integer
	width, size   int // components in an element, and bytes in a component
	normalized    bool
	maximum       float32 // of an integer component
}

func (a *array) element(i int) []byte { return a.data[i*a.stride:][:a.width*a.size] }

// whole reads a component of any type but float.
func (a *array) whole(component []byte) int {
	switch a.componentType {
	case typeInt8:
		return int(int8(component[0]))
	case typeUint8:
		return int(component[0])
	case typeInt16:
		return int(int16(binary.LittleEndian.Uint16(component)))
	case typeUint16:
		return int(binary.LittleEndian.Uint16(component))
	default:
		return int(binary.LittleEndian.Uint32(component))
	}
}

// floats reads the components of element i, of which values must be as many.
func (a *array) floats(i int, values []float32) {
	element := a.data[i*a.stride:]
	if a.componentType == typeFloat32 {
		for c := range values {
			values[c] = math.Float32frombits(binary.LittleEndian.Uint32(element[4*c : 4*c+4]))
		}
		return
	}
	for c := range values {
		values[c] = float32(a.whole(element[c*a.size:]))
		if a.normalized {
			values[c] = max(values[c]/a.maximum, -1)
		}
	}
}

// array finds an accessor's elements, with its sparse values in place (§3.6.2).
func (d *decoder) array(source *accessorJSON) (array, error) {
	a, err := d.locate(source)
	if err != nil || source.Sparse == nil || source.decoded != nil {
		return a, err
	}
	places, values, err := d.replacements(a, source)
	if err != nil {
		return a, err
	}
	patched := a
	patched.stride = a.width * a.size
	patched.data = make([]byte, patched.count*patched.stride)
	for i := range a.count {
		copy(patched.element(i), a.element(i))
	}
	for i, place := range places {
		copy(patched.element(int(place)), values.element(i))
	}
	return patched, nil
}

// locate is array without the sparse values, and so without a copy.
func (d *decoder) locate(source *accessorJSON) (array, error) {
	if source.decoded != nil {
		d.longestAccessor = max(d.longestAccessor, source.decoded.count)
		return *source.decoded, nil
	}
	a := array{
		count:         int(source.Count),
		componentType: source.ComponentType,
		width:         typeWidths[source.Type],
		size:          componentSizes[source.ComponentType],
		normalized:    source.Normalized,
		maximum:       componentMaxima[source.ComponentType],
	}
	switch {
	case a.size == 0:
		return a, fmt.Errorf("component type %d is unknown", source.ComponentType)
	case a.width == 0:
		return a, fmt.Errorf("its type is %.20q, not a scalar, a vector or MAT4", source.Type)
	case source.BufferView.set:
		err := d.bind(&a, source.BufferView.index, source.ByteOffset)
		return a, err
	}
	// A face has hundreds of sparse morph targets, each as long as its positions.
	if a.count > d.longestAccessor && !source.counted {
		source.counted, d.zeroCount = true, d.zeroCount+a.count*a.width
	}
	if d.zeroCount > maxZeroNumbers {
		return a, fmt.Errorf("its %d elements have no buffer view, and the limit for those is %d numbers in all", a.count, maxZeroNumbers)
	}
	a.data = make([]byte, a.width*a.size) // a stride of zero repeats it
	return a, nil
}

// bind points a at the bytes of a buffer view.
func (d *decoder) bind(a *array, viewIndex, offset integer) error {
	view, err := d.view(viewIndex)
	if err != nil {
		return err
	}
	packed := a.width * a.size
	a.stride = cmp.Or(view.stride, packed)
	if a.stride < packed || a.stride > maxStride {
		return fmt.Errorf("buffer view %d has a stride of %d, for elements of %d bytes", viewIndex, a.stride, packed)
	}
	end := int(offset)
	if a.count > 0 {
		end += (a.count-1)*a.stride + packed
	}
	if end > len(view.data) {
		return fmt.Errorf("its %d elements end at byte %d, but buffer view %d has %d", a.count, end, viewIndex, len(view.data))
	}
	a.data, d.longestAccessor = view.data[offset:end], max(d.longestAccessor, a.count)
	return nil
}

// replacements gives an accessor's sparse values, if it has any, and their places in base.
func (d *decoder) replacements(base array, source *accessorJSON) (places []uint32, values array, err error) {
	sparse := source.Sparse
	if sparse == nil || source.decoded != nil {
		return nil, values, nil
	}
	if int(sparse.Count) > base.count {
		return nil, values, fmt.Errorf("sparse: it replaces %d of %d elements", sparse.Count, base.count)
	}
	places, err = d.readIndices(&accessorJSON{
		BufferView: ref{sparse.Indices.BufferView, true}, ByteOffset: sparse.Indices.ByteOffset,
		ComponentType: sparse.Indices.ComponentType, Count: sparse.Count, Type: "SCALAR",
	}, base.count)
	if values = base; err == nil {
		values.count = len(places)
		err = d.bind(&values, sparse.Values.BufferView, sparse.Values.ByteOffset)
	}
	if err != nil {
		return nil, values, fmt.Errorf("sparse: %w", err)
	}
	return places, values, nil
}

// readIndices reads whole numbers that must be below limit.
func (d *decoder) readIndices(source *accessorJSON, limit int) ([]uint32, error) {
	if source.Type != "SCALAR" || source.ComponentType == typeFloat32 {
		return nil, errors.New("indices must be scalar integers")
	}
	a, err := d.array(source)
	if err != nil {
		return nil, err
	}
	indices := make([]uint32, a.count)
	for i := range indices {
		index := a.whole(a.element(i))
		if index < 0 || index >= limit {
			return nil, fmt.Errorf("index %d is out of range for %d elements", index, limit)
		}
		indices[i] = uint32(index)
	}
	return indices, nil
}

type vector interface {
	~[2]float32 | ~[3]float32 | ~[4]float32
}

// readVectors reads an accessor as floats. It may be up to spare components
// narrower than V, and those are 1: a colour without alpha is opaque.
func readVectors[V vector](d *decoder, index integer, spare int) ([]V, error) {
	return follow(d.doc.Accessors, "accessor", index, func(source *accessorJSON) ([]V, error) {
		var blank V
		if width := typeWidths[source.Type]; width > len(blank) || width < len(blank)-spare {
			return nil, fmt.Errorf("its type is %.20q, not VEC%d", source.Type, len(blank))
		}
		a, err := d.locate(source)
		if err != nil {
			return nil, err
		}
		places, values, err := d.replacements(a, source)
		if err != nil {
			return nil, err
		}
		vectors, replaced := toVectors[V](&a), toVectors[V](&values)
		for i, place := range places {
			vectors[place] = replaced[i]
		}
		return vectors, nil
	})
}

func toVectors[V vector](a *array) []V {
	var blank V
	vectors := make([]V, a.count)
	if a.stride == 0 && a.width == len(blank) {
		return vectors // all zero, and pages that are never written take no memory
	}
	for c := a.width; c < len(blank); c++ {
		blank[c] = 1
	}
	var values [4]float32
	for i := range vectors {
		vectors[i] = blank
		a.floats(i, values[:a.width])
		for c := range a.width {
			vectors[i][c] = values[c]
		}
	}
	return vectors
}

// readNumbers reads an accessor of the given type as one run of finite floats.
func (d *decoder) readNumbers(index integer, kind string) ([]float32, error) {
	return follow(d.doc.Accessors, "accessor", index, func(source *accessorJSON) ([]float32, error) {
		if source.Type != kind {
			return nil, fmt.Errorf("its type is %.20q, not %s", source.Type, kind)
		}
		a, err := d.array(source)
		if err != nil {
			return nil, err
		}
		numbers := make([]float32, a.count*a.width)
		for i := range a.count {
			a.floats(i, numbers[i*a.width:][:a.width])
		}
		if slices.ContainsFunc(numbers, func(number float32) bool { return number*0 != 0 }) {
			return nil, errNotFinite
		}
		return numbers, nil
	})
}

var errNotFinite = errors.New("some of its numbers are not finite")

// finite reports whether v is free of NaNs and infinities.
func finite[V vector | ~[16]float32](v V) bool {
	var zero float32
	for c := range len(v) {
		zero += v[c] * 0
	}
	return zero == 0
}
