package text

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"

	"driftview/assets/internal/mapped"
)

const (
	maxJSONDepth   = 10_000
	maxJSONValues  = 1 << 25
	maxJSONObjects = 1 << 23

	// windowSize is how much of a mapped file is in memory at a time.
	windowSize = 1 << 20
)

// memoryLimit leaves room for the densest real JSON, whose nodes take 17 times their text.
func memoryLimit(size int) int { return min(32<<20+32*size, 4<<30) }

// A List is a JSON list that will be decoded into a slice.
type List struct {
	// Field names the slice, and Top the field of the target that it is or lies in.
	Top, Field string
	// Item is the place in Top of what holds the list or, for Top itself, of its last item.
	Item int
	Text []byte
}

// A survey holds JSON against the limits before any of it is decoded. It follows only
// strings, brackets and commas, and leaves what is malformed to the decoder.
type survey struct {
	text    []byte
	preview func(List) error

	at          int
	inString    bool
	stringStart int
	lastString  []byte
	// open starts with a level around the whole text.
	open []level

	values, objects, memory, memoryLimit int
	// lengths has the target's lists by their fields, or by "" if it is one itself.
	lengths map[string]int
}

// A level is a list or an object that is not yet closed.
type level struct {
	field
	start, commas int
}

// Marks are the bytes that a survey stops at.
const stringMarks, structureMarks = `"\`, `",[]{}`

var isStringMark, isStructureMark = byteSet(stringMarks), byteSet(structureMarks)

func byteSet(members string) (set [256]bool) {
	for _, member := range []byte(members) {
		set[member] = true
	}
	return set
}

// surveyJSON returns the lengths of the lists at the top.
func surveyJSON(text []byte, target reflect.Type, preview func(List) error) (map[string]int, error) {
	s := &survey{text: text, preview: preview, memoryLimit: memoryLimit(len(text)), lengths: map[string]int{}}
	s.open = []level{{field: field{layout: &layout{item: layouts{}.of(target)}}}}
	for start := 0; start < len(text); start += windowSize {
		window := text[start:min(start+windowSize, len(text))]
		if s.hasMarks(window) {
			if err := s.scan(text[:start+len(window)]); err != nil {
				return nil, err
			}
		}
		if err := s.checkCounts(); err != nil {
			return nil, err
		}
		s.at = max(s.at, start+len(window))
		mapped.Evict(window)
	}
	return s.lengths, nil
}

// hasMarks gets through a data URI several times faster than scan.
func (s *survey) hasMarks(window []byte) bool {
	marks := structureMarks
	if s.inString {
		marks = stringMarks
	}
	return slices.ContainsFunc([]byte(marks), func(mark byte) bool { return bytes.IndexByte(window, mark) >= 0 })
}

func (s *survey) checkCounts() error {
	switch {
	case s.values > maxJSONValues || s.objects > maxJSONObjects:
		return fmt.Errorf("the JSON has more than %d objects or %d values", maxJSONObjects, maxJSONValues)
	case s.memory > s.memoryLimit:
		return fmt.Errorf("%d bytes of JSON would take more than %d MiB once decoded, which is the limit for them", len(s.text), s.memoryLimit>>20)
	}
	return nil
}

func skipTo(marks *[256]bool, text []byte, at int) int {
	for at < len(text) && !marks[text[at]] {
		at++
	}
	return at
}

// scan goes on to the end of text, or a byte further if that cuts an escape.
func (s *survey) scan(text []byte) (err error) {
	at := s.at
	for ; err == nil; at++ {
		marks := &isStructureMark
		if s.inString {
			marks = &isStringMark
		}
		if at = skipTo(marks, text, at); at >= len(text) {
			break
		}
		switch mark := text[at]; mark {
		case '\\':
			at++
		case '"':
			if s.inString = !s.inString; s.inString {
				s.stringStart = at
			} else {
				s.lastString = text[s.stringStart : at+1]
			}
		case ',':
			inside := &s.open[len(s.open)-1]
			inside.commas, s.values, s.memory = inside.commas+1, s.values+1, s.memory+inside.itemSize
		case '[', '{':
			err = s.enter(mark, at)
		default:
			err = s.leave(at)
		}
	}
	s.at = at
	return err
}

func (s *survey) enter(bracket byte, at int) error {
	if len(s.open) > maxJSONDepth {
		return fmt.Errorf("the JSON is nested more than %d deep", maxJSONDepth)
	}
	if bracket == '{' {
		s.objects++
	}
	inner := s.open[len(s.open)-1].inner(s.lastString, bracket)
	s.values, s.memory = s.values+1, s.memory+inner.size+inner.itemSize
	s.open = append(s.open, level{field: inner, start: at})
	return nil
}

func (s *survey) leave(at int) error {
	const root, top = 1, 2
	depth := len(s.open) - 1
	if depth < root {
		return nil
	}
	closed, levels := &s.open[depth], s.open
	if s.open = s.open[:depth]; closed.bracket != '[' {
		return nil
	}
	if closed.commas > 0 && (depth == root || depth == top && closed.name != "") {
		s.lengths[closed.name] = closed.commas + 1
	}
	if depth < top || s.preview == nil {
		return nil
	}
	return s.preview(List{levels[top].name, closed.name, levels[top].commas, s.text[closed.start : at+1]})
}
