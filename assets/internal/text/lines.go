package text

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"driftview/assets/internal/limits"
	"driftview/assets/internal/mapped"
)

// pieceSize is enough text to be worth a core's while.
const pieceSize = 1 << 18

const (
	maxTextBytes = 8 << 30
	// maxLines keeps what a reader counts by the line, such as an OBJ's vertices, within an int32.
	maxLines = 1 << 29
)

// A Piece is whole lines of a file.
type Piece struct {
	text      []byte
	firstLine int
}

// Lines is [UTF8] for text whose lines may also end in a bare CR. The result may be data itself.
func Lines(data []byte) (text []byte, err error) {
	if err := limits.CheckSize("text", len(data), maxTextBytes); err != nil {
		return nil, err
	}
	// No mark starts in ASCII. Leaving out the copy saves a third of the memory for an OBJ file.
	if text = data; len(data) > 0 && data[0] >= utf8.RuneSelf {
		text, err = UTF8(data)
	}
	if bytes.IndexByte(text, '\n') < 0 {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return text, err
}

// Pieces cuts a text file into parts that can be read side by side.
func Pieces(data []byte) ([]Piece, error) {
	text, err := Lines(data)
	var pieces []Piece
	mayBeRefused := len(text) > maxLines
	for line := 1; len(text) > 0; {
		end := min(pieceSize, len(text))
		for end < len(text) && (text[end-1] != '\n' || continues(text[:end])) {
			end++
		}
		pieces = append(pieces, Piece{text[:end], line})
		last := line + bytes.Count(text[:end-1], []byte("\n"))
		if last > maxLines {
			return nil, fmt.Errorf("it has more than %d lines", maxLines)
		}
		if mayBeRefused {
			mapped.Evict(text[:end]) // so that a refusal takes little memory
		}
		text, line = text[end:], last+1
	}
	return pieces, err
}

func continues(line []byte) bool {
	for i := len(line) - 1; i >= max(0, len(line)-len("\\\r\n")); i-- {
		if line[i] != '\r' && line[i] != '\n' {
			return line[i] == '\\'
		}
	}
	return false
}

// Statements passes the first word and the rest of each line to read, and puts the
// line's number before its error. It skips blank lines and # comments, and joins a
// line that ends in a backslash to the next.
func (p Piece) Statements(read func(keyword []byte, rest Words) error) error {
	var joined Words
	number := p.firstLine - 1
	for line := range bytes.Lines(p.text) {
		number++
		rest := Words(line)
		if continues(line) && (joined != nil || len(new(rest).Next()) > 0) {
			joined = append(append(joined, bytes.TrimRight(line, "\\\r\n")...), ' ')
			continue
		}
		if joined != nil {
			joined = append(joined, line...)
			rest, joined = joined, nil
		}
		if keyword := rest.Next(); len(keyword) > 0 {
			if err := read(keyword, rest); err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
		}
	}
	return nil
}

// Words is what is left of a line.
type Words []byte

// Next is empty at the end of the line, and at a word that starts a comment.
func (w *Words) Next() []byte {
	rest, start := *w, 0
	for start < len(rest) && rest[start] <= ' ' {
		start++
	}
	end := start
	for end < len(rest) && rest[end] > ' ' && rest[start] != '#' {
		end++
	}
	*w = rest[end:]
	return rest[start:end]
}

// Name is all the rest, which may have spaces, up to the length of the longest path.
func (w Words) Name() string {
	const longest = 4096
	name := bytes.TrimSpace(w)
	return string(name[:min(len(name), longest)])
}

// Floats reads up to len(out) numbers, and counts them. There must be at least least.
func (w *Words) Floats(out []float32, least int) (count int, err error) {
	for ; count < len(out); count++ {
		word := w.Next()
		if len(word) == 0 {
			break
		}
		value, err := parseFloat(word)
		if err != nil {
			return count, fmt.Errorf("%.20q is not a number", word)
		}
		out[count] = float32(value)
	}
	if count < least {
		return count, fmt.Errorf("it has %d of %d numbers", count, least)
	}
	return count, nil
}

// parseFloat is short for plain decimals, which are most of a mesh file. Their digits
// and their power of ten are exact in a float64, so the quotient is rounded correctly.
func parseFloat(word []byte) (float64, error) {
	const exactDigits = 15
	digits, sign := word, 1.0
	if word[0] == '-' {
		digits, sign = word[1:], -1
	}
	whole, point := 0, len(digits)
	for i, c := range digits {
		switch {
		case c-'0' <= 9 && i < exactDigits:
			whole = 10*whole + int(c-'0')
		case c == '.' && point == len(digits) && i > 0:
			point = i
		default:
			return strconv.ParseFloat(string(word), 64)
		}
	}
	if len(digits) == 0 {
		return 0, strconv.ErrSyntax
	}
	return sign * float64(whole) / math.Pow10(max(len(digits)-point-1, 0)), nil
}
