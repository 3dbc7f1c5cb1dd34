package scenefile

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"driftview/internal/testkit"
	"driftview/scenes"
)

var seeds = []string{
	`[[line]]|points = [[0, 0, 0], [1, 0, 0], [1, 2, 3]]|closed = true|scale = 2|colors = ["#FF0000", [0, 1, 0], [0, 0, 1]]|relight = true`,
	`[[asset]]|path = "a"|up = [1, 2, 3]|scale = [1, 2, 3]|line_width = 2|scalar_range = [0, 1]|colormap = "gray"|splat_blend = "max"`,
	`shape = [{type = "torus", size = [2, 1, 3], segments = 8, scale = 5, rotation = [1, 2, 3]}]`,
	spot + `lumens = 9|kelvin = 3000|cone_angle = 20|target = [0, 0, 1]|count = [2, 1, 3]|spacing = 1`,
	`[[camera]]|position = [1, 2, 3]|direction = [0, 1, 1]|up = [0, 1, 2]|near = 1|far = 5`,
}

var (
	numeral        = regexp.MustCompile(`-?\b\d[\d.]*\b`)
	awkwardNumbers = strings.Fields("0 -0.0 1 -1 2 3 0.5 90 179 180 1e-12 1e-30 1e-45 1e6 1e12 -1e12 1e13 0x10 nan")
)

// FuzzLoad also exchanges whole numbers, since few changes of bytes leave a text well-formed.
func FuzzLoad(f *testing.F) {
	_, example := manual(f)
	f.Add(example, []byte{})
	for _, seed := range seeds {
		f.Add(expand(seed, "\n"), []byte{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0})
	}
	for _, fault := range faults {
		f.Add(expand(fault.text, "\n"), []byte{})
	}
	for _, fault := range syntaxFaults {
		f.Add(expand(fault.text, "\n"), []byte{})
	}
	path := filepath.Join(f.TempDir(), "scene.toml")
	oneLine := regexp.MustCompile(`^` + regexp.QuoteMeta(path) + `:\d+: .+: .+$`)
	f.Fuzz(func(t *testing.T, text string, edits []byte) {
		index := -1
		text = numeral.ReplaceAllStringFunc(text, func(number string) string {
			if index++; index < len(edits) && edits[index] > 0 {
				return awkwardNumbers[int(edits[index])%len(awkwardNumbers)]
			}
			return number
		})
		file, err := Load(write(t, path, text), scenes.DataStyle{}, openSample)
		if err == nil {
			checkFinite(t, file.Scene)
		} else if !oneLine.MatchString(err.Error()) {
			t.Fatalf("got %q", err)
		}
	})
}

func checkFinite(t *testing.T, scene *scenes.Scene) {
	check := func(what any, values ...[]float32) {
		if slices.ContainsFunc(slices.Concat(values...), func(x float32) bool { return x*0 != 0 }) {
			t.Fatalf("not finite: %+v", what)
		}
	}
	for _, instance := range scene.Instances {
		check(instance, instance.Transform[:], []float32{instance.Bounds().Radius()})
	}
	for _, object := range scene.Splats {
		check(object, []float32{object.Bounds().Radius()})
	}
	for _, l := range scene.Lights[:min(len(scene.Lights), 100)] {
		check(l, l.Position[:], l.Direction[:], l.Color[:], l.Azimuth[:], []float32{l.Intensity, l.Range})
	}
	for _, c := range scene.Cameras {
		check(c, c.Position[:], c.Forward[:], c.Up[:])
	}
}

func repeated(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

func TestLimitsAreRefusedInLittleMemory(t *testing.T) {
	t.Chdir(t.TempDir())
	crowd := &scenes.Scene{Instances: make([]scenes.Instance, 1<<12)}
	refused := func(want string) {
		var err error
		used := testkit.Allocated(func() {
			_, err = Load("a.toml", scenes.DataStyle{}, func(string, scenes.DataStyle) (*scenes.Scene, error) { return crowd, nil })
		})
		if err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 1000 || used > 50<<20 {
			t.Errorf("got %.2000v after %d MiB, want %q", err, used>>20, want)
		}
	}
	for _, c := range [][2]string{
		{"a" + strings.Repeat(".a", 16) + " = 1", "more than 16 deep"},
		{"a" + strings.Repeat(".a", 1<<20) + " = 1", "more than 16 deep"},
		{"a = [" + strings.Repeat("1,", 1<<21+1) + "]", "commas"},
		{"a = " + strings.Repeat("[", 5000) + strings.Repeat("]", 5000), "more than 16 deep"},
		{"a = " + strings.Repeat("{a = ", 100_000), "nested"},
		{repeated(100_000, "key%d = 1\n"), "at most 256 keys"},
		{repeated(5000, "[material.m%d]\n"), "at most 4096 keys"},
		{repeated(1000, "[[shape]]\ntype = 'torus'\nsegments = 512\nsize = [9000, %d, 9000]\n"), "facets"},
		{repeated(1025, "[[asset]]\npath = 'a'\nname = '%d'\n"), "4198400 objects"},
		{"[[light]]\ntype = '" + strings.Repeat("x", 1<<20) + "'", "unknown type"},
	} {
		write(t, "a.toml", header+c[0])
		refused(c[1])
	}
	if err := os.Truncate("a.toml", 1<<30); err != nil {
		t.Fatal(err)
	}
	refused("bytes of text")
}
