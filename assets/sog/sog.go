// Package sog reads PlayCanvas's SOG, versions 1 and 2: splats stored as the
// texels of lossless images, which a meta.json names and explains.
//
//  1. Read the JSON and the images' headers, and check them against each other.
//     A lod-meta.json leads to one meta.json for each part of the finest level.
//  2. Decode all images at once, on all cores.
//  3. Turn texels into splats, through tables, only as they are read.
package sog

import (
	"bytes"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/gauss"
	"driftview/assets/internal/text"
	"driftview/scenes"
)

const zipMagic = "PK\x03\x04"

// IndexNames are the files that describe a SOG folder, in order of preference.
var IndexNames = []string{"lod-meta.json", "meta.json"}

// Sniff reports whether data is a .sog bundle, a meta.json or a lod-meta.json.
func Sniff(data []byte) bool {
	if !bytes.HasPrefix(data, []byte(zipMagic)) {
		return text.StartsJSON(data, "{", "means", "codebook") || isLOD(data)
	}
	// The directory is at the end; a bundle that has lost it is known by its first name.
	const directorySize, firstEntrySize = 1 << 16, 64
	return bytes.Contains(data[max(0, len(data)-directorySize):], []byte("meta.json")) ||
		bytes.Contains(data[:min(len(data), firstEntrySize)], []byte(".webp"))
}

// Decode reads what [Sniff] recognises. The files that a JSON names are in the
// folder dir or below it. The result does not refer to data.
func Decode(data []byte, dir string) (*scenes.Scene, error) {
	l := &loader{files: disk(dir), images: map[string]*texels{}}
	if bytes.HasPrefix(data, []byte(zipMagic)) {
		var err error
		l.bundleSize = len(data)
		if l.files, data, err = openBundle(data); err != nil {
			return nil, fmt.Errorf("the SOG bundle: %w", err)
		}
	}
	plan := l.planLOD
	if !isLOD(data) {
		plan = func(data []byte) (part, error) { return l.planPart(data, ".") }
	}
	whole, err := plan(data)
	if err != nil {
		return nil, err
	}
	if err := l.decodeImages(); err != nil {
		return nil, err
	}
	whole.Antialiased = whole.model == "antialiased"
	return gauss.Capture{SplatCloud: whole.SplatCloud, Flat: whole.model == "2dgs"}.Scene(mgl32.Ident4()), nil
}
