// Package scenefile reads the TOML scene file that docs/scene-file.md describes.
//
//  1. The text becomes a tree of nodes that know their place in the file.
//  2. Each section asks its table for its keys. A bad value is recorded and
//     reading goes on with a stand-in, so sections handle no errors.
//  3. A key that nobody asked for is unknown. That is reported first, since a
//     misspelt key also looks like a missing one.
//  4. If the text has no fault, the files that it names are opened, its lights
//     are made and its assets are placed.
package scenefile

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"driftview/scenes"
)

// formatVersion is the newest version of the format that can be read.
const formatVersion = 1

// File is a loaded scene file.
type File struct {
	// Scene has +Y up. The file's own cameras and lights precede its assets'.
	Scene *scenes.Scene
	// Settings holds [environment] as env, env_intensity and env_rotation, and
	// then the keys of [renderer] in file order, unchecked.
	Settings []Setting
}

// An Opener loads an asset, given its resolved path or "builtin:NAME". The asset and
// the style's sizes are in the asset's own coordinates. It is called once for each
// distinct pair, from several goroutines, and what it returns is not modified.
type Opener func(path string, style scenes.DataStyle) (*scenes.Scene, error)

// Load reads the scene file at path. A fault in it is one line of the form
// "FILE:LINE: KEY: cause".
//
// style is for the assets and lines that have none of their own.
func Load(path string, style scenes.DataStyle, open Opener) (*File, error) {
	return (&Budget{isOwn: true}).Load(path, style, open)
}

// Load is the package's [Load] for a scene file that is an asset of another.
func (b *Budget) Load(path string, style scenes.DataStyle, open Opener) (*File, error) {
	text, err := b.readText(path)
	if err != nil {
		return nil, err
	}
	doc := &document{path: path, text: text, budget: b}
	tree, err := doc.parse()
	if err != nil {
		return nil, err
	}
	root := tree.table()
	if checkVersion(root); doc.fault != nil {
		return nil, doc.fault
	}

	placements := readEach(root, "asset", readAsset)
	shapes := newShapeReader(readMaterials(root))
	instances := readEach(root, "shape", shapes.read)
	lines := readEach(root, "line", readLine)
	fixtures := readEach(root, "light", readFixture)
	file := &File{
		Scene:    &scenes.Scene{Instances: instances, Cameras: readEach(root, "camera", readCamera)},
		Settings: readSettings(root),
	}
	root.rejectUnknownKeys()
	if err := cmp.Or(doc.unknownKey, doc.fault); err != nil {
		return nil, err
	}
	if err := countLights(fixtures); err != nil {
		return nil, err
	}
	assets, err := openAssets(placements, style, open)
	if err != nil {
		return nil, err
	}
	if err := installFixtures(file.Scene, fixtures); err != nil {
		return nil, err
	}
	shapes.makeMeshes()
	file.Scene.Splats = drawLines(lines, style.LineWidth)
	if err := placeAssets(file.Scene, placements, assets); err != nil {
		return nil, err
	}
	return file, nil
}

func (b *Budget) readText(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(b.spend(fileCount, 1), b.spend(textBytes, int(info.Size()))); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if data, err = toUTF8(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

func checkVersion(root *table) {
	switch version := root.get("version"); {
	case version == nil:
		root.failf("version", "missing; put version = %d at the top of the file, before any table", formatVersion)
	case !version.isNumber() || version.number(anyNumber) < formatVersion:
		version.want(fmt.Sprintf("the number %d", formatVersion))
	case version.number(anyNumber) > formatVersion:
		version.failf("this file is version %s, but this driftview reads up to version %d; update driftview",
			version.text, formatVersion)
	}
}

const sectionNames = `asset|shape|line|material|light|camera|environment|renderer`

var telltaleLine = regexp.MustCompile(
	`(?im)^[ \t]*(["']?(version|` + sectionNames + `)["']?(\.\S+)?[ \t]*=|\[[\[ \t]*(` + sectionNames + `)s?[ \t]*[\].])`)

// headBytes is as much of a file, or of a statement, as is searched for patterns.
const headBytes = 64 << 10

// Sniff reports whether data, a file or its start, looks like an attempt at a
// scene file: text with a line that sets the version or opens a section.
func Sniff(data []byte) bool {
	head, err := toUTF8(data[:min(len(data), headBytes)])
	return err == nil && bytes.IndexByte(head, 0) < 0 && telltaleLine.Match(head)
}

func toUTF8(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}
