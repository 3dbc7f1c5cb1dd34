package gltf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"driftview/assets/internal/text"
)

const (
	glbMagic        = "glTF"
	glbHeaderSize   = 12
	chunkHeaderSize = 8
)

// jsonStart matches an object that names one of glTF's top-level properties.
var jsonStart = regexp.MustCompile(`(?s)^\s*\{.*"(accessors|animations|asset|buffers|bufferViews|` +
	`extensions(Used|Required)?|extras|images|materials|meshes|nodes|samplers|scenes?|skins|textures)"\s*:`)

// Sniff reports whether data starts like a .glb or .gltf file.
func Sniff(data []byte) bool {
	return bytes.HasPrefix(data, []byte(glbMagic)) || jsonStart.Match(text.Start(data))
}

// parse returns the document and, for a GLB, its binary chunk.
func parse(data []byte) (doc *document, bin []byte, err error) {
	if bytes.HasPrefix(data, []byte(glbMagic)) {
		if data, bin, err = splitGLB(data); err != nil {
			return nil, nil, err
		}
		// Some exporters pad the JSON chunk with zeros in place of spaces.
		data = bytes.TrimRight(data, "\x00")
	}
	doc = &document{}
	err = text.DecodePreviewedJSON(data, doc, new(hierarchy).preview)
	// Another version is the cause of whatever else did not parse.
	if version := doc.Asset.Version; version != "" && version != "2" && !strings.HasPrefix(version, "2.") {
		return nil, nil, fmt.Errorf("glTF version %.20q is not supported, only 2.0", version)
	}
	if err != nil {
		return nil, nil, err
	}
	if doc.Asset.Version == "" {
		return nil, nil, errors.New("not glTF: asset.version is missing")
	}
	return doc, bin, nil
}

// splitGLB finds the JSON and binary chunks (§4.4).
func splitGLB(data []byte) (json, bin []byte, err error) {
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
		case kind == "JSON" && json == nil:
			json = chunk
		case kind == "BIN\x00" && bin == nil:
			bin = chunk
		}
		at += size
	}
	if json == nil {
		return nil, nil, errors.New("the GLB has no JSON chunk")
	}
	return json, bin, nil
}
