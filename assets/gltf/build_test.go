package gltf_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/gltf"
	"driftview/scenes"
)

// A model is a file in the making: the JSON text of each top-level list's items.
type model struct {
	lists  map[string][]string
	binary []byte
	more   string // further top-level properties, each followed by a comma
}

func newModel() *model { return &model{lists: map[string][]string{}} }

// add appends to a list and returns the new item's index.
func (m *model) add(list, format string, args ...any) int {
	m.lists[list] = append(m.lists[list], fmt.Sprintf(format, args...))
	return len(m.lists[list]) - 1
}

func (m *model) view(values any, stride int) int {
	start := len(m.binary)
	var err error
	if m.binary, err = binary.Append(m.binary, binary.LittleEndian, values); err != nil {
		panic(err)
	}
	return m.add("bufferViews", `{"buffer":0,"byteOffset":%d,"byteLength":%d,"byteStride":%d}`, start, len(m.binary)-start, stride)
}

// floats adds an accessor of vectors of the given width.
func (m *model) floats(width int, values ...float32) int {
	return m.add("accessors", `{"bufferView":%d,"componentType":5126,"type":"VEC%d","count":%d}`, m.view(values, 0), width, len(values)/width)
}

func (m *model) indices(values ...uint16) int {
	return m.add("accessors", `{"bufferView":%d,"componentType":5123,"type":"SCALAR","count":%d}`, m.view(values, 0), len(values))
}

// draw adds a node with a mesh of one primitive.
func (m *model) draw(primitive string, args ...any) *model {
	m.add("nodes", `{"mesh":%d}`, m.add("meshes", `{"primitives":[{`+primitive+`}]}`, args...))
	return m
}

// triangle starts a model whose accessor 0 is a triangle that faces +Z.
func triangle() *model {
	m := newModel()
	m.floats(3, 0, 0, 0, 1, 0, 0, 0, 1, 0)
	return m
}

// textured is a triangle with the given material, whose texture 0 reads uri.
func textured(material, uri string) *model {
	m := triangle()
	m.add("images", `{"uri":%q}`, uri)
	m.add("textures", `{"source":0}`)
	m.add("materials", "%s", material)
	return m.draw(`"attributes":{"POSITION":0,"TEXCOORD_0":%d},"material":0`, m.floats(2, 0, 0, 1, 0, 0, 1))
}

const plainTexture = `{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}`

func (m *model) text(uri string) string {
	var text strings.Builder
	fmt.Fprintf(&text, `{"asset":{"version":"2.0"},%s`, m.more)
	for _, name := range slices.Sorted(maps.Keys(m.lists)) {
		fmt.Fprintf(&text, "%q:[%s],\n", name, strings.Join(m.lists[name], ","))
	}
	fmt.Fprintf(&text, `"buffers":[{"byteLength":%d,"uri":%q}]}`, len(m.binary), uri)
	return text.String()
}

func (m *model) gltf() string { return m.text(dataURI(m.binary)) }

func (m *model) glb() string { return glb(m.text(""), m.binary) }

func glb(text string, buffer []byte) string {
	le := binary.LittleEndian
	chunk := func(kind, content string) string {
		return string(le.AppendUint32(nil, uint32(len(content)))) + kind + content
	}
	body := chunk("JSON", text+"\x00") + chunk("MORE", "skip") + chunk("BIN\x00", string(buffer))
	return string(le.AppendUint32([]byte("glTF\x02\x00\x00\x00"), uint32(12+len(body)))) + body
}

func dataURI(data []byte) string {
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(data)
}

var pixel = []byte{10, 20, 30, 40}

func pixelPNG() []byte {
	var out bytes.Buffer
	if err := png.Encode(&out, &image.NRGBA{Pix: pixel, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}); err != nil {
		panic(err)
	}
	return out.Bytes()
}

func writeFile(t *testing.T, dir, name string, content []byte) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

// A failer is a testing.T or a rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func decodeIn(t failer, dir, file string) *scenes.Scene {
	t.Helper()
	scene, err := gltf.Decode([]byte(file), dir, scenes.Selection{})
	if err != nil || !gltf.Sniff([]byte(file)) {
		t.Fatalf("not read: %v", err)
	}
	return scene
}

func (m *model) decode(t failer) *scenes.Scene {
	t.Helper()
	return decodeIn(t, "", m.gltf())
}

func (m *model) mesh(t failer) *scenes.Mesh {
	t.Helper()
	return m.decode(t).Instances[0].Mesh
}

func near(a, b mgl32.Vec3) bool { return a.Sub(b).Len() < 1e-3 }

func wantWarning(t *testing.T, scene *scenes.Scene, text string) {
	t.Helper()
	if len(scene.Warnings) != 1 || !strings.Contains(scene.Warnings[0], text) {
		t.Errorf("warnings = %q, want one about %q", scene.Warnings, text)
	}
}
