package text

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"driftview/assets/internal/limits"
)

// Each value takes memory once it is decoded, and an item of a few bytes may take hundreds.
const (
	maxJSONBytes  = 2 << 30
	maxJSONValues = 1 << 25
	maxJSONItems  = 1 << 23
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
func DecodeJSON(data []byte, target any) error {
	if err := limits.CheckSize("JSON", len(data), maxJSONBytes); err != nil {
		return err
	}
	text, err := UTF8(data)
	if err = cmp.Or(err, checkCounts(text)); err != nil {
		return err
	}
	err = json.Unmarshal(text, target)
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

// checkCounts counts values by their commas. Items are objects, and whatever else
// stands in the lists at the top, where objects are expected.
func checkCounts(text []byte) error {
	if bytes.Count(text, []byte(","))+bytes.Count(text, []byte("{")) <= maxJSONItems {
		return nil
	}
	var values, objects, listed, depth int
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{':
			depth, objects = depth+1, objects+1
		case '[':
			depth++
		case '}', ']':
			depth--
		case ',':
			if values++; depth <= 2 {
				listed++
			}
		}
		if values > maxJSONValues || max(objects, listed) > maxJSONItems {
			return fmt.Errorf("the JSON has more than %d objects or %d values", maxJSONItems, maxJSONValues)
		}
	}
	return nil
}
