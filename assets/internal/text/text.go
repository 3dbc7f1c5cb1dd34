// Package text reads the text and JSON that several formats are written in.
package text

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// startSize is enough to hold a file's first keys, however it is indented.
const startSize = 4096

// UTF8 converts data as its byte order mark says, and drops the mark. The result is a copy.
func UTF8(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// Start is the first few thousand bytes as UTF-8, to recognise a file by.
func Start(data []byte) []byte {
	start, _ := UTF8(data[:min(len(data), startSize)]) // what did not convert is not recognised
	return bytes.TrimSpace(start)
}
