package ply

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

var (
	errTruncated    = errors.New("the file ends early")
	errTooFewValues = errors.New("the line has fewer values than the header lists")
)

// table holds an element's rows in binary at a fixed stride, without its lists.
type table struct {
	rows    []byte
	stride  int
	order   binary.ByteOrder
	columns map[string]column
}

// column says where in a row a property is.
type column struct {
	offset    int
	valueType scalar
}

func (t *table) has(name string) bool {
	_, ok := t.columns[name]
	return ok
}

func (t *table) row(index int) []byte {
	return t.rows[index*t.stride:][:t.stride]
}

func (t *table) value(row []byte, c column) float64 {
	return c.valueType.decode(row[c.offset:], t.order)
}

// table reads one of the file's elements. Those after it are not looked at.
func (f *file) table(wanted *element) (*table, error) {
	body := f.body
	for i := 0; ; i++ {
		t, rest, err := f.readElement(f.elements[i], body)
		if err != nil || f.elements[i] == wanted {
			return t, err
		}
		body = rest
	}
}

// readElement reads e from the start of body, and returns what follows it.
func (f *file) readElement(e *element, body []byte) (*table, []byte, error) {
	t := &table{order: binary.LittleEndian, columns: map[string]column{}}
	if f.encoding == bigEndian {
		t.order = binary.BigEndian
	}
	hasList := false
	for _, p := range e.properties {
		if p.isList() {
			hasList = true
			continue
		}
		t.columns[p.name] = column{t.stride, p.valueType}
		t.stride += p.valueType.size()
	}

	appendRow := t.appendBinaryRow
	switch {
	case len(e.properties) == 0:
		return t, body, nil
	case f.encoding == ascii:
		appendRow = t.appendTextRow
	case !hasList:
		if present := len(body) / t.stride; present < e.count {
			return nil, nil, e.rowError(present, errTruncated)
		}
		t.rows = body[:e.count*t.stride]
		return t, body[len(t.rows):], nil
	}
	// Every value takes at least a byte, whatever count the header claims.
	t.rows = make([]byte, 0, min(e.count, len(body)/len(e.properties))*t.stride)
	for row := range e.count {
		var err error
		if body, err = appendRow(e.properties, body); err != nil {
			return nil, nil, e.rowError(row, err)
		}
	}
	return t, body, nil
}

func (e *element) rowError(row int, err error) error {
	return fmt.Errorf("PLY element %.40q, row %d of %d: %w", e.name, row+1, e.count, err)
}

func (t *table) appendBinaryRow(properties []property, body []byte) (rest []byte, err error) {
	for _, p := range properties {
		length := 1.0
		if p.isList() {
			if len(body) < p.lengthType.size() {
				return nil, errTruncated
			}
			length = p.lengthType.decode(body, t.order)
			body = body[p.lengthType.size():]
		}
		if err := checkLength(length, len(body)/p.valueType.size(), errTruncated); err != nil {
			return nil, err
		}
		size := int(length) * p.valueType.size()
		if !p.isList() {
			t.rows = append(t.rows, body[:size]...)
		}
		body = body[size:]
	}
	return body, nil
}

// appendTextRow holds a row to one line, so that a missing or spare value is an
// error where it stands and does not shift all that follows.
func (t *table) appendTextRow(properties []property, body []byte) (rest []byte, err error) {
	line, rest, _ := bytes.Cut(bytes.TrimLeft(body, " \t\r\n"), []byte("\n"))
	words := bytes.Fields(line)
	errShort := errTruncated
	if len(rest) > 0 {
		errShort = errTooFewValues
	}
	for _, p := range properties {
		if len(words) == 0 {
			return nil, errShort
		}
		word := words[0]
		words = words[1:]
		if !p.isList() {
			if t.rows, err = p.valueType.appendText(t.rows, word); err != nil {
				return nil, err
			}
			continue
		}
		encoded, err := p.lengthType.appendText(nil, word)
		if err != nil {
			return nil, err
		}
		length := p.lengthType.decode(encoded, t.order)
		if err := checkLength(length, len(words), errShort); err != nil {
			return nil, err
		}
		words = words[int(length):]
	}
	if len(words) > 0 {
		return nil, errors.New("the line has more values than the header lists")
	}
	return rest, nil
}

// checkLength returns errShort if a list is longer than the values available.
func checkLength(length float64, available int, errShort error) error {
	switch {
	case length > float64(available):
		return errShort
	case length >= 0:
		return nil
	default:
		return fmt.Errorf("a list has length %v", length)
	}
}
