package draco

import (
	"os"
	"slices"
	"strings"
	"testing"

	"driftview/assets/internal/readtest"
)

// The streams are a grid of 3×3 squares with positions, normals and UVs, which
// Draco 1.5.5 encoded by each of its methods.
func streams(t testing.TB) map[string][]byte {
	all := map[string][]byte{}
	for _, name := range []string{"sequential", "edgebreaker", "edgebreaker-best", "points", "points-kd"} {
		data, err := os.ReadFile("testdata/" + name + ".drc")
		if err != nil {
			t.Fatal(err)
		}
		all[name] = data
	}
	return all
}

func TestEveryMethod(t *testing.T) {
	for name, data := range streams(t) {
		geometry, err := Decode(data)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		uvs, err := geometry.Attribute(2)
		if vertices, triangles := geometry.Size(); err != nil || vertices != 16 || len(uvs.Data) != 16*8 || (triangles == 18) == strings.HasPrefix(name, "points") {
			t.Errorf("%s: %d vertices, %d triangles, %d bytes of UVs, error %v", name, vertices, triangles, len(uvs.Data), err)
		}
		geometry.Close()
	}
}

func TestMeasureReadsTheHeader(t *testing.T) {
	const flagsAt, withMetadata = 9, "\x00\x80" + "\x00\x01\x01k\x01v\x00"
	for name, data := range streams(t) {
		wantTriangles := 18
		if strings.HasPrefix(name, "points") {
			wantTriangles = 0
		}
		for _, data := range [][]byte{data, slices.Concat(data[:flagsAt], []byte(withMetadata), data[flagsAt+2:])} {
			if vertices, triangles := Measure(data); vertices != 16 || triangles != wantTriangles {
				t.Errorf("%s: %d vertices and %d triangles", name, vertices, triangles)
			}
		}
	}
}

func TestCountsInTheStreamAreNotTrusted(t *testing.T) {
	const countsAt, fiftyMillion = 12, "\x80\xe1\xeb\x17"
	data := streams(t)["edgebreaker"] // whose counts of vertices, faces, attributes and symbols take a byte each
	data = slices.Concat(data[:countsAt], []byte(fiftyMillion+fiftyMillion+"\x00"+fiftyMillion), data[countsAt+4:])
	readtest.ExpectCheapRefusal(t, "more than 130 MiB to decode", Decode, data)
}

func FuzzDecode(f *testing.F) {
	for _, data := range streams(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		Measure(data)
		geometry, err := Decode(data)
		if err != nil {
			return
		}
		defer geometry.Close()
		vertices, triangles := geometry.Size()
		if 16*vertices > Allowance(len(data)) { // which the glTF reader refuses
			return
		}
		if got := len(geometry.Indices().Data); got != 12*triangles {
			t.Errorf("%d bytes for %d triangles", got, triangles)
		}
		sizes := map[Type]int{Int8: 1, Uint8: 1, Int16: 2, Uint16: 2, Uint32: 4, Float32: 4}
		for id := range uint32(3) {
			if a, err := geometry.Attribute(id); err == nil && sizes[a.Type] > 0 && len(a.Data) != vertices*a.Width*sizes[a.Type] {
				t.Errorf("%d bytes for %d elements of %d of type %d", len(a.Data), vertices, a.Width, a.Type)
			}
		}
	})
}
