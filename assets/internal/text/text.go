// Package text reads the text and JSON that several formats are written in.
package text

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// startSize is enough to hold a file's first keys, however it is indented.
const startSize = 4096

// exportedName matches the capital by which a field differs from its key.
var exportedName = regexp.MustCompile(`\b[A-Z][a-z]`)

// UTF8 converts data as its byte order mark says, and drops the mark.
func UTF8(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// Start is the first few thousand bytes as UTF-8, to recognise a file by.
func Start(data []byte) []byte {
	start, _ := UTF8(data[:min(len(data), startSize)]) // what did not convert is not recognised
	return bytes.TrimSpace(start)
}

// StartsJSON reports whether data opens with the bracket and soon has one of the keys.
func StartsJSON(data []byte, bracket string, keys ...string) bool {
	start := Start(data)
	return bytes.HasPrefix(start, []byte(bracket)) && regexp.MustCompile(`"(`+strings.Join(keys, "|")+`)"\s*:`).Match(start)
}

// DecodeJSON is [json.Unmarshal] for a file. Its errors give the line, and keep
// Go's type names out.
func DecodeJSON(data []byte, target any) error {
	text, err := UTF8(data)
	if err != nil {
		return err
	}
	err = json.Unmarshal(text, target)
	line := func(offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("malformed or truncated JSON at line %d: %w", line(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		key := exportedName.ReplaceAllStringFunc(mismatch.Field, strings.ToLower)
		err = fmt.Errorf("property %q cannot be this JSON %.40s", cmp.Or(key, "(top level)"), mismatch.Value)
		if mismatch.Offset > 0 { // a type's own UnmarshalJSON does not know it
			err = fmt.Errorf("line %d: %w", line(mismatch.Offset), err)
		}
	}
	return err
}
