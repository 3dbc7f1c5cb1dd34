package ply

import (
	"bytes"
	"cmp"
	"errors"

	"driftview/internal/parallel"
)

// blockRows is how many lines one core parses at a time.
const blockRows = 1024

var errTooFewValues = errors.New("the line has fewer values than the header lists")

// A block is a run of lines, and what they hold once parsed.
type block struct {
	rowData
	text []byte // from the block's first line to the end of the file
	err  error
}

func isSpace(b byte) bool { return b == ' ' || b-'\t' <= '\r'-'\t' }

func skipSpace(text []byte) []byte {
	for len(text) > 0 && isSpace(text[0]) {
		text = text[1:]
	}
	return text
}

// cutLine returns the next line that is not blank.
func cutLine(text []byte, lineEnd byte) (line, rest []byte) {
	line, rest, _ = bytes.Cut(skipSpace(text), []byte{lineEnd})
	return line, rest
}

// words is what is left of a line.
type words []byte

func (w *words) next() ([]byte, error) {
	line, end := skipSpace(*w), 0
	for end < len(line) && !isSpace(line[end]) {
		end++
	}
	if *w = line[end:]; end == 0 {
		return nil, errTooFewValues
	}
	return line[:end], nil
}

// readText finds where the blocks start, which is quick, and then parses them on
// all cores, each into its own part of the rows.
func (t *table) readText(body []byte, lineEnd byte) (rest []byte, err error) {
	var blocks []block
	rest = body
	for row := 0; row < t.count && err == nil; row++ {
		if row%blockRows == 0 {
			blocks = append(blocks, block{text: rest})
		}
		var line []byte
		if line, rest = cutLine(rest, lineEnd); len(line) == 0 {
			err = t.rowError(row, errTruncated)
		}
	}
	if err == nil {
		// A value takes a digit and a space, but for the file's last.
		err = t.checkRoom(len(body)-len(rest)+1, 2*len(t.properties))
	}
	if err != nil {
		// If the first lines are wrong too, that says more.
		return nil, cmp.Or(t.parseBlock(&block{text: body}, 0, lineEnd), err)
	}
	t.rows = make([]byte, t.count*t.stride)
	parallel.For(len(blocks), func(i int) {
		b := blocks[i] // a copy, so that cores do not share a cache line
		b.rows = t.rows[i*blockRows*t.stride:][:0]
		b.err = t.parseBlock(&b, i*blockRows, lineEnd)
		blocks[i] = b
	})
	for _, b := range blocks {
		if b.err != nil {
			return nil, b.err
		}
		t.corners, t.sizes = append(t.corners, b.corners...), append(t.sizes, b.sizes...)
	}
	return rest, nil
}

// parseBlock holds a row to one line, so that a missing or spare value is an
// error where it stands and does not shift all that follows.
func (t *table) parseBlock(b *block, first int, lineEnd byte) error {
	var line []byte
	for row := first; row < min(first+blockRows, t.count); row++ {
		line, b.text = cutLine(b.text, lineEnd)
		err := b.appendTextRow(t.properties, line)
		if errors.Is(err, errTooFewValues) && len(b.text) == 0 {
			err = errTruncated
		}
		if err != nil {
			return t.rowError(row, err)
		}
	}
	return nil
}

func (d *rowData) appendTextRow(properties []property, line words) error {
	for i := range properties {
		word, err := line.next()
		if err != nil {
			return err
		}
		if p := &properties[i]; p.isList() {
			err = d.appendTextList(p, word, &line)
		} else {
			d.rows, err = p.valueType.appendText(d.rows, word)
		}
		if err != nil {
			return err
		}
	}
	if len(skipSpace(line)) > 0 {
		return errors.New("the line has more values than the header lists")
	}
	return nil
}

func (d *rowData) appendTextList(p *property, first []byte, line *words) error {
	length, err := p.lengthType.parse(first)
	if err != nil {
		return err
	}
	if err := checkLength(length, len(*line)/2, errTooFewValues); err != nil {
		return err
	}
	if p.corners {
		d.sizes = append(d.sizes, uint32(length))
	}
	for range int(length) {
		word, err := line.next()
		if err != nil {
			return err
		}
		if !p.corners {
			continue
		}
		index, err := p.valueType.parse(word)
		if err != nil {
			return err
		}
		if err := d.appendCorner(index); err != nil {
			return err
		}
	}
	return nil
}
