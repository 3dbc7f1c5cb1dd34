package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	glbMagic        = "glTF"
	glbHeaderSize   = 12
	chunkHeaderSize = 8
	sniffLength     = 4096
)

// jsonStart matches an object that names one of glTF's top-level properties.
var jsonStart = regexp.MustCompile(`(?s)^\s*\{.*"(accessors|animations|asset|buffers|bufferViews|` +
	`extensions(Used|Required)?|extras|images|materials|meshes|nodes|samplers|scenes?|skins|textures)"\s*:`)

// exportedName matches the capital by which a field differs from its key.
var exportedName = regexp.MustCompile(`\b[A-Z][a-z]`)

// Sniff reports whether data starts like a .glb or .gltf file.
func Sniff(data []byte) bool {
	if bytes.HasPrefix(data, []byte(glbMagic)) {
		return true
	}
	text, err := toUTF8(data[:min(len(data), sniffLength)])
	return err == nil && jsonStart.Match(text)
}

func toUTF8(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// parse returns the document and, for a GLB, its binary chunk.
func parse(data []byte) (doc *document, bin []byte, err error) {
	if bytes.HasPrefix(data, []byte(glbMagic)) {
		if data, bin, err = splitGLB(data); err != nil {
			return nil, nil, err
		}
	}
	text, err := toUTF8(data)
	if err != nil {
		return nil, nil, err
	}
	// Some exporters pad the JSON chunk with zeros in place of spaces.
	text = bytes.TrimRight(text, "\x00")
	doc = &document{}
	err = json.Unmarshal(text, doc)
	// Another version is the cause of whatever else did not parse.
	if version := doc.Asset.Version; version != "" && version != "2" && !strings.HasPrefix(version, "2.") {
		return nil, nil, fmt.Errorf("glTF version %.20q is not supported, only 2.0", version)
	}
	if err != nil {
		return nil, nil, explainJSON(err, text)
	}
	if doc.Asset.Version == "" {
		return nil, nil, errors.New("not glTF: asset.version is missing")
	}
	return doc, bin, nil
}

func explainJSON(err error, text []byte) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:syntax.Offset], []byte("\n"))
		return fmt.Errorf("malformed or truncated JSON at line %d: %w", line, err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		key := exportedName.ReplaceAllStringFunc(mismatch.Field, strings.ToLower)
		return fmt.Errorf("property %q cannot be this JSON %.40s", key, mismatch.Value)
	}
	return err
}

// splitGLB finds the JSON and binary chunks (§4.4).
func splitGLB(data []byte) (text, bin []byte, err error) {
	if len(data) < glbHeaderSize {
		return nil, nil, errors.New("the file is truncated within its GLB header")
	}
	if version := binary.LittleEndian.Uint32(data[4:]); version != 2 {
		return nil, nil, fmt.Errorf("GLB version %d is not supported, only 2", version)
	}
	length := int(binary.LittleEndian.Uint32(data[8:]))
	if length > len(data) {
		return nil, nil, fmt.Errorf("the file is truncated: it has %d of %d bytes", len(data), length)
	}
	for at := glbHeaderSize; at+chunkHeaderSize <= length; {
		size, kind := int(binary.LittleEndian.Uint32(data[at:])), string(data[at+4:at+8])
		at += chunkHeaderSize
		if size > length-at {
			return nil, nil, fmt.Errorf("GLB chunk %q needs %d bytes, but %d are left", kind, size, length-at)
		}
		switch chunk := data[at : at+size]; {
		case kind == "JSON" && text == nil:
			text = chunk
		case kind == "BIN\x00" && bin == nil:
			bin = chunk
		}
		at += size
	}
	if text == nil {
		return nil, nil, errors.New("the GLB has no JSON chunk")
	}
	return text, bin, nil
}
