package app

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftview/scenes"
)

func TestPicturesThatInputsReferToAreNotOverwritten(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for name, text := range map[string]string{
		"used.png":   picture.String(),
		"unused.png": picture.String(),
		"a.mtl":      "newmtl m\nmap_Kd used.png\n",
		"a.obj":      "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
		"a.bin":      strings.Repeat("\x00", 36),
		"a.gltf": `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
			"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
			"materials": [{"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}}],
			"textures": [{"source": 0}], "images": [{"uri": "used.png"}],
			"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
				{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"}],
			"bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "a.bin", "byteLength": 36}]}`,
		"cookie.toml": "version = 1\n[[light]]\ntype = \"spot\"\nposition = [0, 3, 0]\ncookie = \"used.png\"\n",
		"nested.toml": "version = 1\n[[asset]]\npath = \"a.obj\"\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"a.obj", "a.gltf", "cookie.toml", "nested.toml"} {
		reader := &inputReader{}
		if _, err := reader.read(filepath.Join(dir, name), scenes.DataStyle{}, nil); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if CheckOutput(filepath.Join(dir, "used.png"), reader.opened) == nil {
			t.Errorf("%s: its picture would be overwritten", name)
		}
		if err := CheckOutput(filepath.Join(dir, "unused.png"), reader.opened); err != nil {
			t.Errorf("%s: another picture is refused: %v", name, err)
		}
	}
}

func TestSceneFilesCannotMultiplyWithoutEnd(t *testing.T) {
	for _, c := range []struct {
		levels     int
		last, want string
	}{
		{15, "", "scene files; the limit"},
		{3, "light = [{type = 'point', position = [0, 0, 0], count = 200000, step = [1, 0, 0]}]", "lights; the limit"},
	} {
		files := map[string]string{}
		for level := range c.levels + 1 {
			text := fmt.Sprintf("asset = [{path = 'a%d.toml'}, {path = 'b%[1]d.toml'}, {path = 'c%[1]d.toml'}]", level+1)
			if level == c.levels {
				text = c.last
			}
			for _, name := range "abc" {
				files[fmt.Sprintf("%c%d.toml", name, level)] = "version = 1\n" + text
			}
		}
		inFolderWith(t, files)
		if _, err := requestFor("a0.toml").Load(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%d levels: got %v, want %q", c.levels, err, c.want)
		}
	}
}
