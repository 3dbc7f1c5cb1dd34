package scenefile

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const (
	bulb = `[[light]]|type = "point"|position = [0, 2, 0]|`
	spot = `[[light]]|type = "spot"|position = [0, 2, 0]|`
)

// faults are files with | for a line end, which follow the version line unless
// they start with ^, and the start of their errors after the file's name.
var faults = []struct{ text, want string }{
	{`^`, `1: version: missing`},
	{`^[renderer]|version = 1`, `1: version: missing; put version = 1 at the top`},
	{`^future = 1|version = 2`, `2: version: this file is version 2`},
	{`^version = "1"`, `1: version: expected the number 1, found "1"`},
	{`^version = 0`, `1: version: expected the number 1`},

	{`[[lights]]`, `2: lights: unknown key; did you mean "light"?`},
	{`[[light]]|tpye = "spot"|cone_angle = 9`, `3: light.tpye: unknown key; did you mean "type"?`},
	{`[[camera]]|fov = 40`, `3: camera.fov: unknown key; choose from position, name, view_angle`},
	{`[material.a]|Colour = 1`, `3: material.a.Colour: unknown key; did you mean "color"?`},
	{`[environment]|"a\nb" = 1`, `3: environment."a\nb": unknown key`},
	{`[light]|type = "point"`, `2: light: expected a list of tables, each written [[light]]`},
	{`light = [|1]`, `3: light: expected a table, found 1`},
	{`[[environment]]`, `2: environment: expected a table, written [environment]`},
	{`[[material]]|name = "a"`, `2: material: expected a table for each material`},
	{`[material]|color = "#ffffff"`, `3: material.color: expected a table for each material`},

	{`[[asset]]|path = "a"||[[asset]]|up = "z"`, `5: asset.path: missing`},
	{`[[asset]]|path = "a"|[[asset]]|path = "absent1"|[[asset]]|path = "absent2"`, `5: asset.path: absent1: file does not exist`},
	{`[[asset]]|path = "a"|splat_blend = "aditive"`, `4: asset.splat_blend: unknown splat_blend "aditive"; did you mean "additive"?`},
	{`[[asset]]|path = "a"|captured_light = 2`, `4: asset.captured_light: expected a number from 0 to 1`},
	{`[[asset]]|path = "a"|scalar = "heat"`, `4: asset.scalar: a: there is no scalar "heat"`},
	{`[[asset]]|path = "a"|scalar_range = [1, 1]`, `4: asset.scalar_range: expected [low, high]`},
	{`[[asset]]|path = "a"|colormap = "grey"`, `4: asset.colormap: unknown colormap "grey"; did you mean "gray"?`},
	{`[[line]]|points = [[1e12, 0, 0]]|scale = 1e9`, `3: line.points: once scaled, it reaches beyond`},
	{`[[shape]]|type = "box"|size = 1e12|scale = 1e9`, `5: shape.scale: once scaled, it reaches beyond`},
	{`[[line]]|width = 1`, `2: line.points: missing`},
	{`[[line]]|points = [0, 0, 0]`, `3: line.points: expected a point, [x, y, z], found 0`},
	{`[[line]]|points = []`, `3: line.points: expected a list of points`},
	{`[[line]]|points = [[0, 0, 0], [1, 0, 0]]|colors = ["#ffffff"]`, `4: line.colors: expected a list of 2 colours`},
	{`[[asset]]|path = ""`, `3: asset.path: the path is empty`},
	{`[[asset]]|path = "models\table.glb"`, `3: asset.path: a backslash in double quotes`},
	{`[[asset]]|path = "a"|up = "w"`, `4: asset.up: expected an axis`},
	{`[[asset]]|path = "a"|scale = [1, 0, 1]`, `4: asset.scale: a scale of 0`},
	{`[[asset]]|path = "a"|rotation = 90`, `4: asset.rotation: expected [x, y, z], found 90`},
	{`[[asset]]|path = "a"|position = [|1,|-nan,|3]`, `6: asset.position: expected a number, found -nan`},
	{`[[asset]]|path = "a"|position = [[], 2, 3]`, `4: asset.position: expected a number, found a list of 0`},
	{`[[asset]]|path = "a"|scale = 1e40`, `4: asset.scale: 1e40 is too large`},

	{`[[shape]]|type = "cilinder"`, `3: shape.type: unknown type "cilinder"; did you mean "cylinder"?`},
	{`[[shape]]|type = "box"|segments = 8`, `4: shape.segments: only round shapes`},
	{`[[shape]]|type = "cone"|segments = 8.5`, `4: shape.segments: expected a whole number`},
	{`[[shape]]|type = "cone"|segments = 1000000000`, `4: shape.segments: expected a whole number`},
	{`[[shape]]|type = "torus"|size = [1, -1, 1]`, `4: shape.size: expected a number above 0`},
	{`[[shape]]|type = "plane"|size = [1, 1, 1]`, `4: shape.size: expected a number or [x, z]`},
	{`[[shape]]|type = "box"|material = "oak"`, `4: shape.material: unknown material "oak"; define it as [material.oak]`},
	{`[[shape]]|type = "box"|material = "bras"|[material.brass]`, `4: shape.material: unknown material "bras"; did you mean "brass"?`},
	{`[[shape]]|type = "box"|material.metallic = 1|material.unlit = 1`, `5: shape.material.unlit: expected true or false`},
	{`[[shape]]|type = "box"|[[shape]]|type = "box"|[shape.material]|opacity = 2`, `7: shape.material.opacity: expected a number from 0 to 1`},
	{`shape = [|{type = "box"},|{type = "box", material = {color = "red"}},|]`, `4: shape.material.color: expected a colour`},
	{`material."old oak".color = [255, 0, 0]`, `2: material."old oak".color: expected a linear value`},
	{`[material.a]|emissive_intensity = 5`, `2: material.a.emissive: missing`},

	{`[[light]]|intensity = 1`, `2: light.type: missing; choose from point, spot, directional`},
	{`light = [|{type = "directional"},|{type = "spot"}]`, `4: light.position: missing`},
	{`[[light]]|type = "point"|intensity = inf`, `4: light.intensity: expected a number that is 0 or more, found inf`},
	{`[[light]]|type = "point"|range = 1e-60`, `4: light.range: expected a number above 0`},
	{`[[light]]|type = "point"|position = [0, 0, 0]|direction = "x"`, `5: light.direction: a point light shines every way`},
	{`[[light]]|type = "directional"|range = 1`, `4: light.range: a directional light does not fade`},
	{`[[light]]|type = "directional"|position = [0, 1, 0]`, `4: light.position: a directional light uses`},
	{`[[light]]|type = "directional"|cone_angle = 1`, `4: light.cone_angle: only a spot`},
	{`[[light]]|type = "directional"|direction = [0, 0, 0]`, `4: light.direction: a vector of no length`},
	{`[[light]]|type = "spot"|position = [0, 1, 0]|target = [0, 1, 0]`, `5: light.target: the target is at the position`},
	{`[[light]]|type = "spot"|position = [0, 1, 0]|cone_angle = 181`, `5: light.cone_angle: expected degrees`},
	{`[[light]]|type = "spot"|position = [0, 1, 0]|inner_cone_angle = 91`, `5: light.inner_cone_angle: 91 is wider`},
	{`[[light]]|type = "directional"|lumens = 5`, `4: light.lumens: a directional light has no total flux`},
	{`[[light]]|type = "directional"|ies = "a.ies"`, `4: light.ies: only point and spot lights`},
	{`[[light]]|type = "directional"|count = 2`, `4: light.count: only point and spot lights`},
	{`[[light]]|type = "directional"|kelvin = 30`, `4: light.kelvin: expected a temperature from 1000 to 15000`},
	{`[[light]]|type = "directional"|weight = 2`, `4: light.weight: expected a number from 0 to 1`},
	{`[[light]]|type = "directional"|shadow = "off"`, `4: light.shadow: expected true or false`},
	{bulb + `intensity = 1|lumens = 5`, `6: light.lumens: give either intensity or lumens`},
	{bulb + `cookie = "a.png"`, `5: light.cookie: only a spot light`},
	{bulb + `azimuth = 90`, `5: light.azimuth: only a light with an ies file or a cookie`},
	{bulb + `ies = "a.ies"|azimuth = true`, `6: light.azimuth: expected degrees, [x, y, z] or an axis`},
	{bulb + `ies = "absent.ies"`, `5: light.ies: absent.ies: no such file`},
	{bulb + `ies = "gallery.toml"`, `5: light.ies: gallery.toml: unknown file format (expected IES`},
	{spot + `cookie = "gallery.toml"`, `5: light.cookie: gallery.toml: not a PNG, JPEG or WebP image`},
	{spot + `cookie = "a.png"|cone_angle = 180`, `6: light.cone_angle: expected degrees above 0 and up to 179`},
	{spot + `cone_angle = 1e-9|lumens = 1`, `6: light.lumens: the cone lets out too little`},
	{spot + `count = 3|step = [0, -1, 0]|target = [0, 0, 0]`, `7: light.target: the target is at the position`},
	{bulb + `step = [1, 0, 0]`, `5: light.step: only a light with a count`},
	{bulb + `count = 3`, `2: light.step: missing`},
	{bulb + `count = 3|spacing = 1`, `6: light.spacing: a row takes a step`},
	{bulb + `count = 2.5|step = [1, 0, 0]`, `5: light.count: expected a whole number from 1 to 1048576`},
	{bulb + `count = [2, 2]|spacing = 1`, `5: light.count: expected a number or [x, y, z]`},
	{bulb + `count = [2, 0, 2]|spacing = 1`, `5: light.count: expected a whole number from 1`},
	{bulb + `count = [2, 1, 2]`, `2: light.spacing: missing`},
	{bulb + `count = [2, 1, 2]|step = [1, 0, 0]`, `6: light.step: a grid takes a spacing`},
	{bulb + `count = [1e6, 1e6, 1e6]|spacing = 1`, `5: light.count: this makes 1000000000000000000 lights; the limit`},
	{bulb + `count = [1024, 1, 1024]|spacing = 1|` + bulb, `7: light: this makes 1048577 lights`},

	{`[[camera]]|position = [0, 0, 0]`, `2: camera.target: missing`},
	{`[[camera]]|position = [0, 0, 1]|target = [0, 0, 0]|direction = "x"`, `5: camera.direction: give either`},
	{`[[camera]]|position = [0, 0, 1]|view_angle = 9|orthographic_height = 1`, `4: camera.view_angle: give either`},
	{`[[camera]]|position = [0, 0, 1]|near = 2|far = 2`, `5: camera.far: 2 is not beyond near`},
	{`[[camera]]|position = [0, 0, 1]|name = 2026-01-01`, `4: camera.name: expected text in quotes`},

	{`[environment]|source = "stduio"`, `3: environment.source: expected "studio", "none" or a file`},
	{`[environment]|intensity = -1`, `3: environment.intensity: expected a number that is 0 or more`},
	{`environment.source = "none"|renderer.env = "studio"`, `3: renderer.env: [environment] already sets this`},
	{`[renderer]|exposure = nan`, `3: renderer.exposure: expected text, a finite number`},
	{`[renderer]|camera.index = 1`, `3: renderer.camera: expected text`},
	{`[renderer]|"lighting mode" = 1`, `3: renderer."lighting mode": a setting's key`},
}

// syntaxFaults have a cause from the TOML library between these two parts.
var syntaxFaults = []struct{ text, start, end string }{
	{`[[light]]|range = 1|# again|range = 2`, `5: light.range: `, `already defined`},
	{`[[light]]|type = "a\\b"|[[light]]|type = "a\\b"|type = "a\\b"`, `6: light.type: `, `already defined`},
	{`[renderer]|[environment]|[renderer]`, `4: renderer: `, `already exists`},
	{`[renderer]|[[light]|type = 1`, `3: light: `, ``},
	{`[[light]]|position = [1, 2, 3|range = 1`, `4: light.position: `, `(the value starts on line 3)`},
	{`[[light]]|name = "key|range = 1`, `3: light.name: `, ``},
	{`[[light]]|range 1`, `3: light.range: `, ``},
	{`[[light]]|range = 99999999999999999999`, `3: light.range: `, ``},
	{`[[light]]|type = spot`, `3: light.type: `, `put text in "straight quotes"`},
	{`[[light]]|color = #FF0000`, `3: light.color: `, `put text in "straight quotes"`},
	{`[[light]]|position = [1, .5, 0]`, `3: light.position: `, `write 0.5, not .5`},
	{`[[light]]|range = 1,5`, `3: light.range: `, `lists as [1, 2, 3]`},
	{`[material.a] # oak|unlit = True`, `3: material.a.unlit: `, `in lower case`},
	{`[[asset]]|path = "models\chair.glb"`, `3: asset.path: `, backslashHint},
	{`light = [|{range = 1},|{range = 1, range = 2},|]`, `4: light.range: `, ``},
	{`light = [|{range = 1},|{range = 99999999999999999999},|]`, `4: light`, ``},
	{`[[shape]]|material = {|opacity = 1,|opacity = 2}`, `5: shape.material.opacity: `, ``},
	{`light = []|[light.a]`, `3: light.a: `, ``},
	{"[[light]]|range =\u00a01", `3: light.range: `, `with a plain one`},
	{`???`, `2: syntax: `, ``},
}

func expand(text, lineEnd string) string {
	text, whole := strings.CutPrefix(text, "^")
	if !whole {
		text = "version = 1|" + text
	}
	return strings.ReplaceAll(text, "|", lineEnd)
}

func TestErrorsGiveLineKeyAndCause(t *testing.T) {
	t.Chdir(t.TempDir())
	check := func(text, start, end string) {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			_, err := load(t, expand(text, lineEnd))
			if got := fmt.Sprint(err); !strings.HasPrefix(got, "gallery.toml:"+start) || !strings.HasSuffix(got, end) {
				t.Errorf("%s\n got %v\nwant gallery.toml:%s...%s", text, err, start, end)
			}
		}
	}
	for _, fault := range faults {
		check(fault.text, fault.want, "")
	}
	for _, fault := range syntaxFaults {
		check(fault.text, fault.start, fault.end)
	}
}

func TestAnAssetsErrorIsWrapped(t *testing.T) {
	t.Chdir(t.TempDir())
	if _, err := load(t, header+`asset = [{path = "absent"}]`); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestAnyBadValueIsBlamedOnItsOwnLine(t *testing.T) {
	_, example := manual(t)
	t.Chdir(t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		lines := strings.Split(example, "\n")
		i := rapid.IntRange(0, len(lines)-1).Filter(func(i int) bool { return strings.Contains(lines[i], "=") }).Draw(t, "line")
		key, _, _ := strings.Cut(lines[i], " =")
		lines[i] = key + " = " + rapid.SampledFrom([]string{"nan", "-inf", "12:00:00", "[[1]]", "", "?", `"open`}).Draw(t, "value")
		_, err := load(t, strings.Join(lines, "\n"))
		if !regexp.MustCompile(fmt.Sprintf(`^gallery.toml:%d: (\w+\.)*%s: .+$`, i+1, key)).MatchString(fmt.Sprint(err)) {
			t.Fatalf("line %d, %s, gives %v", i+1, lines[i], err)
		}
	})
}
