package text

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"driftview/assets/internal/limits"
	"driftview/assets/internal/mapped"
)

const (
	maxJSONBytes = 2 << 30
	// UTF-16 must be converted whole before it can be held against the other limits.
	maxWideJSONBytes = 64 << 20
)

// exportedName matches the capital by which a field differs from its key.
var exportedName = regexp.MustCompile(`\b[A-Z]([a-z\d]|\b)`)

// StartsJSON reports whether data opens with the bracket and soon has one of the keys.
func StartsJSON(data []byte, bracket string, keys ...string) bool {
	start := Start(data)
	return bytes.HasPrefix(start, []byte(bracket)) && regexp.MustCompile(`"(`+strings.Join(keys, "|")+`)"\s*:`).Match(start)
}

// DecodeJSON is [json.Unmarshal] for a file. Its errors give the line, and keep
// Go's type names out.
func DecodeJSON(data []byte, target any) error { return DecodePreviewedJSON(data, target, nil) }

// DecodePreviewedJSON first shows the target's lists to preview, inner ones first,
// so that a format can refuse a file before the time and memory of decoding are spent.
func DecodePreviewedJSON(data []byte, target any, preview func(List) error) error {
	text, err := narrowJSON(data)
	if err != nil {
		return err
	}
	value := reflect.ValueOf(target).Elem()
	lengths, err := surveyJSON(text, value.Type(), preview)
	if err != nil {
		return err
	}
	// A list that grows as it is decoded takes twice the memory.
	for name, length := range lengths {
		if name == "" {
			value.Grow(length)
		} else {
			value.FieldByName(name).Grow(length)
		}
	}
	return unmarshal(snapshot(text), target)
}

// narrowJSON is [UTF8] without a copy of what is UTF-8 already.
func narrowJSON(data []byte) ([]byte, error) {
	if !bytes.HasPrefix(data, []byte("\xff\xfe")) && !bytes.HasPrefix(data, []byte("\xfe\xff")) {
		return bytes.TrimPrefix(data, []byte("\uFEFF")), limits.CheckSize("JSON", len(data), maxJSONBytes)
	}
	if err := limits.CheckSize("JSON in UTF-16", len(data), maxWideJSONBytes); err != nil {
		return nil, err
	}
	return UTF8(data)
}

// snapshot copies text, since encoding/json panics if another program changes it meanwhile.
func snapshot(text []byte) []byte {
	copied := make([]byte, 0, len(text))
	for window := range slices.Chunk(text, windowSize) {
		copied = append(copied, window...)
		mapped.Evict(window)
	}
	return copied
}

func unmarshal(text []byte, target any) error {
	err := json.Unmarshal(text, target)
	line := func(offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("malformed or truncated JSON at line %d: %w", line(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		key := exportedName.ReplaceAllStringFunc(mismatch.Field, strings.ToLower)
		place := ""
		if mismatch.Offset > 0 { // a type's own UnmarshalJSON does not know it
			place, key = fmt.Sprintf("line %d: ", line(mismatch.Offset)), key[strings.LastIndexByte(key, '.')+1:]
		}
		return fmt.Errorf("%sproperty %q cannot be this JSON %.60s", place, cmp.Or(key, "(top level)"), mismatch.Value)
	}
	return err
}
