package stl_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/readtest"
	"driftview/assets/stl"
)

func corners(facets int) (list []mgl32.Vec3) {
	for i := range 3 * facets {
		list = append(list, mgl32.Vec3{float32(i) / 7, float32(i % 3), -1e-7})
	}
	return list
}

func asText(list []mgl32.Vec3) string {
	var text strings.Builder
	for facet := range slices.Chunk(list, 3) {
		text.WriteString(" facet normal -1.#IND 0 0\n  outer loop\n")
		for _, corner := range facet {
			fmt.Fprintf(&text, "\tvertex %g %g %g\n", corner[0], corner[1], corner[2])
		}
		text.WriteString("  endloop\n endfacet\n")
	}
	return "solid vertex 1\n" + text.String() + "endsolid"
}

func asBinary(comment string, list []mgl32.Vec3) string {
	data := binary.LittleEndian.AppendUint32(fmt.Appendf(nil, "%-80s", comment), uint32(len(list)/3))
	for facet := range slices.Chunk(list, 3) {
		data, _ = binary.Append(data, binary.LittleEndian, append([]mgl32.Vec3{{0, 0, 1}}, facet...)) // they have a fixed size
		data = append(data, 0, 0)
	}
	return string(data)
}

func TestEverySpellingReadsTheSame(t *testing.T) {
	want := corners(3000) // enough for several pieces of text
	text := asText(want)
	for name, file := range map[string]string{
		"text":                   text,
		"capitals, BOM and CRLF": "\uFEFF" + strings.ToUpper(strings.ReplaceAll(text, "\n", "\r\n")),
		"CR":                     strings.ReplaceAll(text, "\n", "\r"),
		"two solids":             asText(want[:3]) + "\n" + asText(want[3:]),
		"binary":                 asBinary("", want),
		"binary that says solid": asBinary("solid part\nfacet count follows", want),
		"padded binary":          asBinary("solid part", want) + "\x00\n",
	} {
		scene, err := stl.Decode([]byte(file))
		if err != nil || !stl.Sniff([]byte(file)) || scene.Warnings != nil {
			t.Fatalf("%s: not read: %v", name, err)
		}
		if mesh := scene.Instances[0].Mesh; !slices.Equal(mesh.Positions, want) || mesh.TriangleCount() != 3000 {
			t.Errorf("%s reads differently", name)
		}
	}
}

func TestBrokenFiles(t *testing.T) {
	text, broken := asText(corners(2)), corners(2)
	broken[4][1] = float32(math.NaN())
	for want, file := range map[string]string{
		"it has 1 of 2 facets":         asBinary("solid", corners(2))[:150],
		"facet 1 has a corner":         asBinary("", broken),
		"5 vertices do not make whole": text[:strings.LastIndex(text, "vertex")],
		`line 4: "x" is not a number`:  strings.Replace(text, "vertex 0", "vertex x", 1),
		"line 4: it has 2 of 3":        strings.Replace(text, "vertex 0", "vertex", 1),
	} {
		if _, err := stl.Decode([]byte(file)); !stl.Sniff([]byte(file)) || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	list := corners(500_000)
	for name, file := range map[string][]byte{"text": []byte(asText(list)), "binary": []byte(asBinary("", list))} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			for b.Loop() {
				if _, err := stl.Decode(file); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func FuzzDecode(f *testing.F) {
	readtest.Fuzz(f, stl.Decode, []byte(asText(corners(2))), []byte(asBinary("solid COLOR=", corners(2))))
}
