package ply

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

var errTruncated = errors.New("the file ends early")

// table holds an element's rows in binary at a fixed stride. Of its lists, it
// keeps only a face's corners.
type table struct {
	*element
	rowData
	stride  int
	order   binary.ByteOrder
	columns map[string]column
}

// rowData is what a run of rows holds.
type rowData struct {
	rows []byte
	// corners holds the vertex indices of one face after another, and sizes how many each has.
	corners, sizes []uint32
}

// column says where in a row a property is.
type column struct {
	offset    int
	valueType scalar
}

func (t *table) row(index int) []byte {
	return t.rows[index*t.stride:][:t.stride]
}

func (t *table) value(row []byte, c column) float64 {
	return c.valueType.decode(row[c.offset:], t.order)
}

func (t *table) has(name string) bool {
	_, ok := t.columns[name]
	return ok
}

// require returns the columns of all the names.
func (t *table) require(names ...string) ([]column, error) {
	columns := make([]column, len(names))
	for i, name := range names {
		if !t.has(name) {
			return nil, fmt.Errorf("the PLY element %q lacks the property %q", t.name, name)
		}
		columns[i] = t.columns[name]
	}
	return columns, nil
}

// find returns the columns of the first spelling that is whole, or nil.
func (t *table) find(spellings ...[]string) []column {
	for _, names := range spellings {
		if columns, err := t.require(names...); err == nil {
			return columns
		}
	}
	return nil
}

// tables reads those of the named elements that the file has. Elements after
// the last of them are not looked at.
func (f *file) tables(names ...string) (map[string]*table, error) {
	wanted := slices.DeleteFunc(names, func(name string) bool { return f.element(name) == nil })
	tables, body := map[string]*table{}, f.body
	for i := 0; len(tables) < len(wanted); i++ {
		t, rest, err := f.readElement(f.elements[i], body)
		if err != nil {
			return nil, err
		}
		if slices.Contains(wanted, t.name) && tables[t.name] == nil {
			tables[t.name] = t
		}
		body = rest
	}
	return tables, nil
}

// readElement reads e from the start of body, and returns what follows it.
func (f *file) readElement(e *element, body []byte) (t *table, rest []byte, err error) {
	t = &table{element: e, order: binary.LittleEndian, columns: map[string]column{}}
	if f.encoding == bigEndian {
		t.order = binary.BigEndian
	}
	for _, p := range e.properties {
		if !p.isList() {
			t.columns[p.name] = column{t.stride, p.valueType}
			t.stride += p.valueType.size()
		}
	}
	switch {
	case len(e.properties) == 0:
		return t, body, nil
	case f.encoding != ascii && !slices.ContainsFunc(e.properties, property.isList):
		if present := len(body) / t.stride; present < e.count {
			return nil, nil, e.rowError(present, errTruncated)
		}
		t.rows = body[:e.count*t.stride]
		return t, body[len(t.rows):], nil
	}
	if f.encoding == ascii {
		rest, err = t.readText(body, f.lineEnd)
		return t, rest, err
	}
	if err := e.checkRoom(len(body), t.stride+1); err != nil {
		return nil, nil, err
	}
	t.rows = make([]byte, 0, e.count*t.stride)
	for row := range e.count {
		if body, err = t.appendBinaryRow(body); err != nil {
			return nil, nil, e.rowError(row, err)
		}
	}
	return t, body, nil
}

// checkRoom refuses a count that size bytes cannot hold, before any memory is taken for it.
func (e *element) checkRoom(size, leastRowSize int) error {
	if e.count > size/leastRowSize {
		return fmt.Errorf("PLY element %.40q: %w for its %d rows", e.name, errTruncated, e.count)
	}
	return nil
}

func (e *element) rowError(row int, err error) error {
	return fmt.Errorf("PLY element %.40q, row %d of %d: %w", e.name, row+1, e.count, err)
}

func (t *table) appendBinaryRow(body []byte) (rest []byte, err error) {
	for _, p := range t.properties {
		length, size := 1.0, p.valueType.size()
		if p.isList() {
			if len(body) < p.lengthType.size() {
				return nil, errTruncated
			}
			length = p.lengthType.decode(body, t.order)
			body = body[p.lengthType.size():]
		}
		if err := checkLength(length, len(body)/size, errTruncated); err != nil {
			return nil, err
		}
		switch {
		case !p.isList():
			t.rows = append(t.rows, body[:size]...)
		case p.corners:
			t.sizes = append(t.sizes, uint32(length))
			for i := range int(length) {
				if err := t.appendCorner(p.valueType.decode(body[i*size:], t.order)); err != nil {
					return nil, err
				}
			}
		}
		body = body[int(length)*size:]
	}
	return body, nil
}

func (d *rowData) appendCorner(index float64) error {
	if index < 0 || index > math.MaxUint32 || index != math.Trunc(index) {
		return fmt.Errorf("%v is not the index of a vertex", index)
	}
	d.corners = append(d.corners, uint32(index))
	return nil
}

// checkLength returns errShort if a list is longer than the values available.
func checkLength(length float64, available int, errShort error) error {
	switch {
	case length > float64(available):
		return errShort
	case length >= 0 && length == math.Trunc(length):
		return nil
	default:
		return fmt.Errorf("a list has length %v", length)
	}
}
