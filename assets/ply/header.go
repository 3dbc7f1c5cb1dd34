package ply

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxHeaderSize keeps a file without end_header from being read to its end.
const maxHeaderSize = 1 << 20

var magic = regexp.MustCompile(`^\x{FEFF}?(?i:ply)[ \t]*(\r*\n|\r)`)

// The encodings of a body, as the format line names them.
const (
	ascii        = "ascii"
	littleEndian = "binary_little_endian"
	bigEndian    = "binary_big_endian"
)

// file is a parsed header and the bytes after it.
type file struct {
	encoding string
	// lineEnd is a line feed, or a carriage return in a file that has only those.
	lineEnd byte
	// comments have their runs of white space reduced to one space.
	comments []string
	elements []*element
	body     []byte
}

// element is a run of count rows with the same properties.
type element struct {
	name       string
	count      int
	properties []property
}

// property is one value of a row, or a list of values after their number.
type property struct {
	name       string
	valueType  scalar
	lengthType scalar // zero unless the property is a list
	corners    bool   // marks the list of a face's or a line's vertices
}

func (p property) isList() bool { return p.lengthType != 0 }

// element returns the first element of that name, or nil.
func (f *file) element(name string) *element {
	if i := slices.IndexFunc(f.elements, func(e *element) bool { return e.name == name }); i >= 0 {
		return f.elements[i]
	}
	return nil
}

func (e *element) has(name string) bool {
	return slices.ContainsFunc(e.properties, func(p property) bool { return p.name == name })
}

func parseHeader(data []byte) (*file, error) {
	if !Sniff(data) {
		return nil, errors.New(`not a PLY file: the first line is not "ply"`)
	}
	firstLine := magic.Find(data)
	f := &file{lineEnd: firstLine[len(firstLine)-1]}
	size, number := 0, 0
	for line := range bytes.SplitAfterSeq(data[:min(len(data), maxHeaderSize)], []byte{f.lineEnd}) {
		size += len(line)
		number++
		words := strings.Fields(string(line))
		if len(words) == 0 {
			continue
		}
		if words[0] == "end_header" && (size < maxHeaderSize || line[len(line)-1] == f.lineEnd) {
			if f.encoding == "" {
				return nil, errors.New("the PLY header has no format line")
			}
			f.body = data[size:]
			return f, nil
		}
		if err := f.parseLine(words[0], words[1:]); err != nil {
			return nil, fmt.Errorf("PLY header line %d: %w", number, err)
		}
	}
	if len(data) > maxHeaderSize {
		return nil, fmt.Errorf("the PLY header has no end_header line within its limit of %d MiB", maxHeaderSize>>20)
	}
	return nil, errors.New("the PLY header has no end_header line")
}

// parseLine skips unknown keywords, since some exporters write bare remarks.
func (f *file) parseLine(keyword string, args []string) error {
	switch keyword {
	case "comment":
		f.comments = append(f.comments, strings.Join(args, " "))
	case "format":
		if len(args) == 0 || !slices.Contains([]string{ascii, littleEndian, bigEndian}, args[0]) {
			return fmt.Errorf("unknown format %.40q", strings.Join(args, " "))
		}
		f.encoding = args[0]
	case "element":
		if len(args) != 2 {
			return errors.New("an element needs a name and a count")
		}
		count, err := strconv.Atoi(args[1])
		if err != nil || count < 0 {
			return fmt.Errorf("%.40q is not a count", args[1])
		}
		f.elements = append(f.elements, &element{name: args[0], count: count})
	case "property":
		if len(f.elements) == 0 {
			return errors.New("a property comes before any element")
		}
		p, err := parseProperty(args)
		if err != nil {
			return err
		}
		last := f.elements[len(f.elements)-1]
		p.corners = (last.name == "face" || slices.Contains(edgeElements, last.name)) && p.isList() && (p.name == "vertex_indices" || p.name == "vertex_index")
		last.properties = append(last.properties, p)
	}
	return nil
}

func parseProperty(args []string) (p property, err error) {
	if len(args) >= 4 && args[0] == "list" {
		if p.lengthType, err = parseScalar(args[1]); err != nil {
			return p, err
		}
		args = args[2:]
	}
	if len(args) < 2 {
		return p, errors.New("a property needs a type and a name")
	}
	p.name = strings.Join(args[1:], " ")
	p.valueType, err = parseScalar(args[0])
	return p, err
}
