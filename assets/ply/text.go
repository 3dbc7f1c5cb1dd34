package ply

import (
	"bytes"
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

// cutLine returns the next line that is not blank.
func cutLine(text []byte) (line, rest []byte) {
	for len(text) > 0 && isSpace(text[0]) {
		text = text[1:]
	}
	line, rest, _ = bytes.Cut(text, []byte("\n"))
	return line, rest
}

func isSpace(b byte) bool { return b == ' ' || b-'\t' <= '\r'-'\t' }

// appendWords is [bytes.Fields] without an allocation for each line.
func appendWords(words [][]byte, line []byte) [][]byte {
	for end := 0; end < len(line); end++ {
		start := end
		for end < len(line) && !isSpace(line[end]) {
			end++
		}
		if end > start {
			words = append(words, line[start:end])
		}
	}
	return words
}

// readText finds where the blocks start, which is quick, and then parses them on
// all cores, each into its own part of the rows.
func (t *table) readText(body []byte) (rest []byte, err error) {
	var blocks []block
	for row := range t.count {
		if row%blockRows == 0 {
			start := min(row*t.stride, cap(t.rows))
			blocks = append(blocks, block{text: body, rowData: rowData{rows: t.rows[start:start]}})
		}
		if len(body) == 0 {
			break // the last block will report it
		}
		_, body = cutLine(body)
	}
	parallel.For(len(blocks), func(i int) {
		b := blocks[i] // a copy, so that cores do not share a cache line
		b.err = t.parseBlock(&b, i*blockRows)
		blocks[i] = b
	})
	for _, b := range blocks {
		if b.err != nil {
			return nil, b.err
		}
		t.corners, t.sizes = append(t.corners, b.corners...), append(t.sizes, b.sizes...)
	}
	t.rows = t.rows[:t.count*t.stride]
	return body, nil
}

// parseBlock holds a row to one line, so that a missing or spare value is an
// error where it stands and does not shift all that follows.
func (t *table) parseBlock(b *block, first int) error {
	var line []byte
	var words [][]byte
	for row := first; row < min(first+blockRows, t.count); row++ {
		line, b.text = cutLine(b.text)
		words = appendWords(words[:0], line)
		err := b.appendTextRow(t.properties, words)
		if errors.Is(err, errTooFewValues) && len(b.text) == 0 {
			err = errTruncated
		}
		if err != nil {
			return t.rowError(row, err)
		}
	}
	return nil
}

func (d *rowData) appendTextRow(properties []property, words [][]byte) (err error) {
	for i := range properties {
		if len(words) == 0 {
			return errTooFewValues
		}
		if p := &properties[i]; p.isList() {
			words, err = d.appendTextList(p, words)
		} else {
			d.rows, err = p.valueType.appendText(d.rows, words[0])
			words = words[1:]
		}
		if err != nil {
			return err
		}
	}
	if len(words) > 0 {
		return errors.New("the line has more values than the header lists")
	}
	return nil
}

func (d *rowData) appendTextList(p *property, words [][]byte) (rest [][]byte, err error) {
	length, err := p.lengthType.parse(words[0])
	if err != nil {
		return nil, err
	}
	if err := checkLength(length, len(words)-1, errTooFewValues); err != nil {
		return nil, err
	}
	items, rest := words[1:1+int(length)], words[1+int(length):]
	if !p.corners {
		return rest, nil
	}
	d.sizes = append(d.sizes, uint32(length))
	for _, word := range items {
		index, err := p.valueType.parse(word)
		if err == nil {
			err = d.appendCorner(index)
		}
		if err != nil {
			return nil, err
		}
	}
	return rest, nil
}
