package gltf_test

import (
	"bytes"
	"math"
	"net/url"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"driftview/assets/gltf"
	"driftview/assets/internal/readtest"
	"driftview/scenes"
)

func TestEverySpellingReadsTheSame(t *testing.T) {
	m := textured(plainTexture, dataURI(pixelPNG()))
	m.binary = append(m.binary, 0) // so that its base64 has padding
	dir, text := t.TempDir(), m.gltf()
	writeFile(t, dir, "a.bin", m.binary)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	want := m.decode(t)
	for name, file := range map[string]string{
		"GLB":              m.glb(),
		"padded GLB":       m.glb() + "\x00\x00",
		"external buffer":  m.text("a.bin"),
		"BOM and CRLF":     "\uFEFF\r\n" + strings.ReplaceAll(text, "\n", "\r\n"),
		"UTF-16":           utf16,
		"decimal integers": strings.NewReplacer(`"count":3`, `"count":3.0`, `"mesh":0`, `"mesh":0e0`).Replace(text),
		"nulls":            strings.Replace(text, `"mesh":0`, `"mesh":0,"camera":null,"matrix":null`, 1),
		"unpadded base64":  strings.ReplaceAll(text, "=", ""),
		"escaped data":     m.text("data:," + url.PathEscape(string(m.binary))),
	} {
		got := decodeIn(t, dir, file)
		if (len(got.Sources) == 1) != (name == "external buffer") {
			t.Errorf("%s has the sources %q", name, got.Sources)
		}
		if got.Sources = nil; !reflect.DeepEqual(got, want) {
			t.Errorf("%s reads differently", name)
		}
	}
}

func TestPaths(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"model/a b/❤.PNG", "model/50%.png", "up.png"} {
		writeFile(t, dir, name, pixelPNG())
	}
	for _, uri := range []string{"a b/❤.PNG", "a%20b/%E2%9D%A4.PNG", `.\a b\❤.PNG`, "a b%5C❤.PNG", "50%.png", "../up.png", filepath.Join(dir, "up.png")} {
		scene := decodeIn(t, filepath.Join(dir, "model"), textured(plainTexture, uri).gltf())
		if got := scene.Instances[0].Material.BaseColorTexture.Image.Pix; !bytes.Equal(got, pixel) {
			t.Errorf("%s: pixels = %v", uri, got)
		}
	}
}

type badFile struct{ file, want string }

func badFiles() []badFile {
	m := textured(plainTexture, dataURI(pixelPNG()))
	edit := func(from, to string) string { return strings.Replace(m.gltf(), from, to, 1) }
	document := func(properties string) string { return `{"asset":{"version":"2.0"},` + properties + `}` }
	camera := func(text string) string { return document(`"nodes":[{"camera":0}],"cameras":[` + text + `]`) }
	light := func(text string) string {
		return document(`"nodes":[{"extensions":{"KHR_lights_punctual":{"light":0}}}],"extensions":{"KHR_lights_punctual":{"lights":[` + text + `]}}`)
	}
	image := func(uri string) string { return textured(plainTexture, uri).gltf() }
	drawn := func(primitive string, accessor func(*model) int) string {
		m := triangle()
		return m.draw(primitive, accessor(m)).gltf()
	}
	return []badFile{
		{"glTF\x02", "truncated within its GLB header"},
		{"glTF\x01\x00\x00\x00\x0c\x00\x00\x00", "GLB version 1"},
		{"glTF\x02\x00\x00\x00\x0c\x00\x00\x00", "no JSON chunk"},
		{"glTF\x02\x00\x00\x00\x14\x00\x00\x00\xff\x00\x00\x00JSON", "needs 255 bytes, but 0 are left"},
		{m.glb()[:100], "truncated: it has 100 of"},
		{document("\n\n,"), "JSON at line 3"},
		{`{"nodes":[]}`, "asset.version is missing"},
		{`{"asset":{"version":"1.0"},"nodes":{}}`, `version "1.0" is not supported`},
		{document(`"extensionsRequired":["EXT_new"]`), `not supported: "EXT_new"`},
		{document(`"nodes":[{"mesh":-1}]`), `mesh" cannot be this JSON value "-1"`},
		{document(`"nodes":[{"weights":"big"}]`), `line 1: property "weights" cannot be this JSON string`},
		{document(`"nodes":[{"scale":[1,null,1]}]`), `"nodes.scale" cannot be this JSON value "[1,null,1]"`},
		{document(`"nodes":[{"rotation":[0,90,0]}]`), `"nodes.rotation" cannot be this JSON value "[0,90,0]"`},
		{document(`"nodes":[{"translation":[1,2,3,1]}]`), `"nodes.translation" cannot be this JSON value "[1,2,3,1]"`},
		{document(`"scene":1,"scenes":[{}]`), "scene 1 does not exist"},
		{document(`"nodes":[{"children":[7]}]`), "node 7 does not exist"},
		{document(`"nodes":[{"children":[0]}]`), "cycle"},
		{document(`"scenes":[{"nodes":[0]}],"nodes":[{"children":[1]},{"children":[0]}]`), "node 0 is its own ancestor"},
		{document(`"nodes":[{"children":[1],"scale":[1e30,1,1]},{"scale":[1e30,1,1]}]`), "node 1: its transform is not finite"},
		{strings.Replace(camera(`{"type":"perspective","perspective":{"yfov":1}}`), `0}`, `0,"name":"eye","scale":[1,1,3e38]}`, 1), `the camera "eye" is not finite`},
		{strings.Replace(light(`{"type":"spot","name":"lamp"}`), `[{`, `[{"scale":[1,1,3e38],`, 1), `the light "lamp" is not finite`},
		{edit(`{"pbr`, `{"emissiveFactor":[9,9,9],"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":3e38}},"pbr`), "its emission is not finite"},
		{camera(`{"type":"fisheye"}`), `camera 0: type "fisheye"`},
		{camera(`{"type":"perspective","perspective":{"yfov":45}}`), "yfov is 45"},
		{camera(`{"type":"perspective","perspective":{"yfov":1,"znear":2,"zfar":1}}`), "znear 2 and zfar 1"},
		{camera(`{"type":"orthographic"}`), "ymag"},
		{light(`{"type":"area"}`), `light 0: type "area"`},
		{light(`{"type":"point","intensity":-1}`), "negative"},
		{edit(`"material":0`, `"material":0,"mode":7`), "mode 7"},
		{edit(`"material":0`, `"material":1`), "material 1 does not exist"},
		{edit(`"source":0`, `"source":1`), "image 1 does not exist"},
		{edit(`"source":0`, `"source":0,"sampler":0`), "sampler 0 does not exist"},
		{edit(`{"pbr`, `{"alphaMode":"GLASS","pbr`), `alphaMode "GLASS"`},
		{edit(`5126`, `5124`), "component type 5124"},
		{edit(`"VEC3"`, `"VEC2"`), `POSITION: accessor 0: its type is "VEC2", not VEC3`},
		{edit(`"VEC3"`, `"MAT3"`), `POSITION: accessor 0: its type is "MAT3", not a scalar`},
		{edit(`"count":3`, `"count":4`), "end at byte 48, but buffer view 0 has 36"},
		{edit(`"count":3`, `"count":1e12`), "buffer view 0 has 36"},
		{edit(`"count":3`, `"count":2`), "TEXCOORD has 3 elements, but POSITION has 2"},
		{edit(`"bufferView":0,"componentType":5126,"type":"VEC3","count":3`, `"componentType":5126,"type":"VEC3","count":1e9`), "no buffer view"},
		{edit(`"byteStride":0`, `"byteStride":4`), "stride of 4"},
		{edit(`"byteLength":36`, `"byteLength":61`), "ends at byte 61, but buffer 0 has 60"},
		{m.text(dataURI(m.binary[:8])), "the data URI is truncated: it has 8 of 60 bytes"},
		{m.text("data:;base64,!"), "illegal base64"},
		{m.text(""), "no URI"},
		{m.text("absent.bin"), `buffer 0: "absent.bin": no such file`},
		{m.text("pipe"), "not a regular file"},
		{image("pipe"), "not a regular file"},
		{image("https://models.invalid/a.png"), "URLs are not opened"},
		{image(`\\models.invalid\a.png`), "URLs are not opened"},
		{image("absent\n.png"), `image 0: "absent\n.png": no such file`},
		{image("cut.png"), `image 0: "cut.png": broken image`},
		{image(dataURI([]byte("text"))), "not a PNG, JPEG or WebP"},
		{drawn(`"attributes":{"POSITION":0},"indices":%d`, func(m *model) int { return m.indices(0, 1, 3) }), "index 3 is out of range for 3"},
		{drawn(`"attributes":{"POSITION":0},"indices":%d`, func(*model) int { return 0 }), "scalar integers"},
		{drawn(`"attributes":{"POSITION":%d}`, func(m *model) int { return m.floats(3, 0, float32(math.NaN()), 0) }), "element 0 is not finite"},
		{drawn(`"attributes":{"POSITION":%d}`, func(m *model) int {
			return m.add("accessors", `{"componentType":5126,"type":"VEC3","count":3,
				"sparse":{"count":1,"indices":{"bufferView":%d,"componentType":5121},"values":{"bufferView":0}}}`, m.view([]byte{3}, 0))
		}), "sparse: index 3 is out of range"},
	}
}

func TestBadFilesGiveOneClearLine(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "cut.png", pixelPNG()[:45])
	if err := syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range badFiles() {
		t.Run(c.want, func(t *testing.T) {
			_, err := gltf.Decode([]byte(c.file), dir, scenes.Selection{})
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
				t.Errorf("error = %v", err)
			}
		})
	}
}

func TestChangedDigitsNeverGiveAnUndrawableScene(t *testing.T) {
	m := textured(plainTexture, dataURI(pixelPNG()))
	m.draw(`"attributes":{"POSITION":0,"NORMAL":0,"COLOR_0":0},"mode":5,"indices":%d`, m.indices(0, 1, 2, 1))
	file, dir := []byte(m.glb()), t.TempDir()
	var digits []int
	for i, c := range file {
		if '0' <= c && c <= '9' {
			digits = append(digits, i)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		changed := bytes.Clone(file)
		for _, at := range rapid.SliceOfN(rapid.SampledFrom(digits), 1, 3).Draw(t, "places") {
			changed[at] = rapid.ByteRange('0', '9').Draw(t, "digit")
		}
		if scene, err := gltf.Decode(changed, dir, scenes.Selection{}); err == nil {
			readtest.Check(t, scene)
		}
	})
}
