package text

import (
	"bytes"
	"cmp"
	"reflect"
	"strconv"
	"strings"
)

// A layout is the memory that a Go type takes for a JSON list or object.
type layout struct {
	bracket byte
	// size is taken once, and itemSize for each item of a list or a map.
	size, itemSize int
	item           *layout
	fields         []field
}

// A field is a property of a struct that holds a list or an object.
type field struct {
	name string
	key  []byte
	*layout
}

// skipped is the layout of all that takes no memory of its own.
var skipped = &layout{}

// layouts holds each type's layout, which lets a type contain itself.
type layouts map[reflect.Type]*layout

func (known layouts) of(t reflect.Type) *layout {
	if l := known[t]; l != nil {
		return l
	}
	l, pointee := &layout{bracket: '{', item: skipped}, 0
	known[t] = l
	if t.Kind() == reflect.Pointer {
		t, pointee = t.Elem(), int(t.Elem().Size())
	}
	switch l.size = pointee; t.Kind() {
	case reflect.Slice:
		l.bracket, l.item, l.itemSize = '[', known.of(t.Elem()), int(t.Elem().Size())
	case reflect.Map:
		const leastSlots, slotsPerItem = 8, 2
		slot := int(t.Key().Size() + t.Elem().Size())
		l.size, l.item, l.itemSize = leastSlots*slot, known.of(t.Elem()), slotsPerItem*slot
	case reflect.Struct:
		for _, f := range reflect.VisibleFields(t) {
			if key, _, _ := strings.Cut(f.Tag.Get("json"), ","); f.IsExported() && known.of(f.Type).bracket != 0 {
				l.fields = append(l.fields, field{f.Name, []byte(cmp.Or(key, f.Name)), known.of(f.Type)})
			}
		}
	default:
		l.bracket = 0
	}
	return l
}

// inner finds what a bracket opens, as encoding/json would. The key has its quotes.
func (l *layout) inner(key []byte, bracket byte) field {
	found := field{layout: cmp.Or(l.item, skipped)}
	const longestKey = 512
	if len(l.fields) > 0 && len(key) >= len(`""`) && len(key) <= longestKey {
		name := key[1 : len(key)-1]
		if bytes.IndexByte(name, '\\') >= 0 {
			unescaped, _ := strconv.Unquote(string(key)) // no field has an escape that Go lacks
			name = []byte(unescaped)
		}
		for i := range l.fields {
			if bytes.EqualFold(name, l.fields[i].key) {
				found = l.fields[i]
				break
			}
		}
	}
	if found.bracket != bracket {
		return field{layout: skipped}
	}
	return found
}
