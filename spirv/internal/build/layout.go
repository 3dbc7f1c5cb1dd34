package build

import (
	"fmt"
	"go/format"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// fieldType is a GLSL type's Go twin, and its size and alignment under std430.
type fieldType struct {
	goName      string
	size, align int
}

var fieldTypes = map[string]fieldType{
	"float": {"float32", 4, 4}, "uint": {"uint32", 4, 4}, "int": {"int32", 4, 4},
	"vec2": {"[2]float32", 8, 8}, "uvec2": {"[2]uint32", 8, 8}, "ivec2": {"[2]int32", 8, 8},
	"vec3": {"[3]float32", 12, 16}, "uvec3": {"[3]uint32", 12, 16},
	"vec4": {"[4]float32", 16, 16}, "uvec4": {"[4]uint32", 16, 16}, "ivec4": {"[4]int32", 16, 16},
	"mat4": {"[16]float32", 64, 16}, "uint64_t": {"uint64", 8, 8},
}

var (
	constantLine = regexp.MustCompile(`^const (?:uint|int|float) (\w+) = ([^;]+);`)
	structLine   = regexp.MustCompile(`^struct (\w+) \{`)
	fieldLine    = regexp.MustCompile(`^(\w+) (\w+)(?:\[(\d+)\])?;`)
	unsignedWord = regexp.MustCompile(`\b(\d+|0x[[:xdigit:]]+)u\b`)
)

func writeLayout(source, folder, out string) error {
	glsl, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	declarations, err := translateLayout(string(glsl))
	if err != nil {
		return fmt.Errorf("%s:%w", source, err)
	}
	code, err := format.Source(fmt.Appendf(nil,
		"// Code generated from shaders/glsl/%s/%s. DO NOT EDIT.\n\npackage spirv\n%s", folder, layoutFile, declarations))
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	return os.WriteFile(out, code, 0o644)
}

// translateLayout turns constants and structs, one declaration a line, into Go.
// It refuses a struct that std430 would pad, so that both languages lay it out alike.
func translateLayout(glsl string) (string, error) {
	var out strings.Builder
	var offset, align int
	for number, line := range strings.Split(glsl, "\n") {
		line = strings.TrimSpace(line)
		code, _, _ := strings.Cut(line, "//")
		comment := line[len(code):]
		constant, structure, member := constantLine.FindStringSubmatch(code), structLine.FindStringSubmatch(code), fieldLine.FindStringSubmatch(code)
		switch {
		case constant != nil:
			code = fmt.Sprintf("const %s = %s", constant[1], unsignedWord.ReplaceAllString(constant[2], "$1"))
		case structure != nil:
			code, offset, align = fmt.Sprintf("type %s struct {", structure[1]), 0, 4
		case member != nil:
			field, known := typeOf(member[1], member[3])
			if !known || offset%field.align != 0 {
				return "", fmt.Errorf("%d: %s has an unknown type or needs padding", number+1, member[2])
			}
			offset, align = offset+field.size, max(align, field.align)
			code = strings.ToUpper(member[2][:1]) + member[2][1:] + " " + field.goName
		case strings.HasPrefix(code, "};"):
			if offset%align != 0 {
				return "", fmt.Errorf("%d: the struct needs %d bytes of padding at its end", number+1, align-offset%align)
			}
			code = "}"
		case strings.HasPrefix(code, "#"):
			continue
		case code != "":
			return "", fmt.Errorf("%d: only constants and structs belong here", number+1)
		}
		fmt.Fprintln(&out, code, comment)
	}
	return out.String(), nil
}

// typeOf knows no array whose elements std430 would pad.
func typeOf(name, arrayLength string) (field fieldType, known bool) {
	field, known = fieldTypes[name]
	if count, err := strconv.Atoi(arrayLength); known && err == nil {
		return fieldType{fmt.Sprintf("[%d]%s", count, field.goName), field.size * count, field.align}, field.size%field.align == 0
	}
	return field, known
}
