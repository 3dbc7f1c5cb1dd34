package ply

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
)

// scalar is the type of a property's values.
type scalar uint8

const (
	i8 scalar = iota + 1
	u8
	i16
	u16
	i32
	u32
	i64
	u64
	f32
	f64
)

var scalars = [...]struct {
	name, alias string
	size        int
	least, most float64
}{
	i8:  {"char", "int8", 1, math.MinInt8, math.MaxInt8},
	u8:  {"uchar", "uint8", 1, 0, math.MaxUint8},
	i16: {"short", "int16", 2, math.MinInt16, math.MaxInt16},
	u16: {"ushort", "uint16", 2, 0, math.MaxUint16},
	i32: {"int", "int32", 4, math.MinInt32, math.MaxInt32},
	u32: {"uint", "uint32", 4, 0, math.MaxUint32},
	// These two are not in the format, but NumPy's integers get written so.
	i64: {"int64", "int64", 8, math.MinInt64, math.MaxInt64 - 1023},
	u64: {"uint64", "uint64", 8, 0, math.MaxUint64 - 2047},
	f32: {name: "float", alias: "float32", size: 4},
	f64: {name: "double", alias: "float64", size: 8},
}

func parseScalar(name string) (scalar, error) {
	for s := i8; s <= f64; s++ {
		if name == scalars[s].name || name == scalars[s].alias {
			return s, nil
		}
	}
	return 0, fmt.Errorf("unknown type %.40q", name)
}

func (s scalar) size() int { return scalars[s].size }

// white is the value of a colour channel at full strength. Files use types
// wider than they need, so only ushort is taken to hold more than eight bits.
func (s scalar) white() float32 {
	switch s {
	case f32, f64:
		return 1
	case u16:
		return math.MaxUint16
	default:
		return math.MaxUint8
	}
}

// decode returns the value at the start of data.
func (s scalar) decode(data []byte, order binary.ByteOrder) float64 {
	switch s {
	case i8:
		return float64(int8(data[0]))
	case u8:
		return float64(data[0])
	case i16:
		return float64(int16(order.Uint16(data)))
	case u16:
		return float64(order.Uint16(data))
	case i32:
		return float64(int32(order.Uint32(data)))
	case u32:
		return float64(order.Uint32(data))
	case i64:
		return float64(int64(order.Uint64(data)))
	case u64:
		return float64(order.Uint64(data))
	case f32:
		return float64(math.Float32frombits(order.Uint32(data)))
	default:
		return math.Float64frombits(order.Uint64(data))
	}
}

// maxWordSize is enough for any double that is written without an exponent.
const maxWordSize = 2048

// parse reads a number written as text, which must fit the type.
func (s scalar) parse(word []byte) (float64, error) {
	if len(word) > maxWordSize {
		return 0, fmt.Errorf("%.40q is too long for a number", word[:maxWordSize])
	}
	value, err := strconv.ParseFloat(string(word), 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) { // an overflow is an infinity
		if !isCNaN(word) {
			return 0, fmt.Errorf("%.40q is not a number", word)
		}
		value = math.NaN()
	}
	if s >= f32 || value >= scalars[s].least && value <= scalars[s].most && value == math.Trunc(value) {
		return value, nil
	}
	return 0, fmt.Errorf("%.40q does not fit the type %s", word, scalars[s].name)
}

// appendText appends the little-endian form of a number written as text. It writes
// no further than that, since what follows out may be another goroutine's.
func (s scalar) appendText(out, word []byte) ([]byte, error) {
	value, err := s.parse(word)
	switch s {
	case f32:
		return binary.LittleEndian.AppendUint32(out, math.Float32bits(float32(value))), err
	case f64:
		return binary.LittleEndian.AppendUint64(out, math.Float64bits(value)), err
	case u64:
		return binary.LittleEndian.AppendUint64(out, uint64(value)), err
	}
	var encoded [8]byte
	binary.LittleEndian.PutUint64(encoded[:], uint64(int64(value)))
	return append(out, encoded[:s.size()]...), err
}

// isCNaN recognises the NaNs that C libraries print and Go does not read.
func isCNaN(word []byte) bool {
	return string(word) == "-nan" || string(word) == "-nan(ind)"
}
