package sog

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"maps"
	"math"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"driftview/assets/internal/splattest"
	"driftview/scenes"
)

type object = map[string]any

// testPart is a meta.json and the texels of its images, which are written as PNG
// since Go has no WebP encoder.
type testPart struct {
	meta          object
	texels        map[string][]byte
	centroidWidth int
}

func newPart(splats []scenes.Splat, version, degree int) *testPart {
	const maxLogPosition, maxLogit = 1.1, 4
	p := &testPart{texels: map[string][]byte{}, centroidWidth: 64 * (scenes.SHCount(degree) - 1)}
	add := func(name string, value uint32) { p.texels[name] = append(p.texels[name], byte(value)) }
	for i, s := range splats {
		omitted, others := splattest.SmallestThree(splattest.WXYZ(s))
		for c := range 3 {
			position := float64(s.Position[c])
			mean := splattest.Quantize(float32(math.Copysign(math.Log1p(math.Abs(position)), position)), -maxLogPosition, maxLogPosition, 65535)
			add("low", mean)
			add("high", mean>>8)
			add("quats", splattest.Quantize(others[c], -math.Sqrt2/2, math.Sqrt2/2, 255))
			add("scales", splattest.Quantize(splattest.Log(s.Scale[c]), splattest.MinLogScale, splattest.MaxLogScale, 255))
			add("sh0", splattest.Quantize(s.SH[0][c], -1, 1, 255))
			add("labels", uint32(len(splats)-1-i)>>(8*c))
		}
		for _, name := range []string{"low", "high", "scales", "labels"} {
			add(name, 255)
		}
		add("quats", 252+omitted)
		if version == 1 {
			add("sh0", splattest.Quantize(splattest.Log(s.Opacity/(1-s.Opacity)), -maxLogit, maxLogit, 255))
		} else {
			add("sh0", splattest.Quantize(s.Opacity, 0, 1, 255))
		}
		for _, sh := range splats[len(splats)-1-i].SH[1:scenes.SHCount(degree)] {
			for _, k := range sh.Vec4(1) {
				add("centroids", splattest.Quantize(k, -1, 1, 255))
			}
		}
	}

	three := func(value float64) []float64 { return []float64{value, value, value} }
	p.meta = object{
		"asset": object{"generator": "test"},
		"means": object{"mins": three(-maxLogPosition), "maxs": three(maxLogPosition), "files": []string{"low", "high"}},
		"quats": object{"files": []string{"quats"}}, "scales": object{"files": []string{"scales"}},
		"sh0": object{"files": []string{"sh0"}}, "shN": object{"files": []string{"centroids", "labels"}},
	}
	if version == 1 {
		p.set("means", "shape", []int{len(splats), 3})
		p.set("scales", "mins", three(splattest.MinLogScale)).set("scales", "maxs", three(splattest.MaxLogScale))
		p.set("sh0", "mins", append(three(-1), -maxLogit)).set("sh0", "maxs", append(three(1), maxLogit))
		p.set("shN", "mins", -1).set("shN", "maxs", 1)
	} else {
		p.meta["version"], p.meta["count"] = 2, len(splats)
		p.set("scales", "codebook", codebook(splattest.MinLogScale, splattest.MaxLogScale)).set("sh0", "codebook", codebook(-1, 1))
		p.set("shN", "codebook", codebook(-1, 1)).set("shN", "count", len(splats))
	}
	if degree == 0 {
		delete(p.meta, "shN")
	}
	return p
}

func codebook(least, most float32) (values []any) {
	for b := range 256 {
		values = append(values, least+(most-least)*float32(b)/255)
	}
	return values
}

func (p *testPart) set(property, key string, value any) *testPart {
	p.meta[property].(object)[key] = value
	return p
}

// A folder maps names to contents.
type folder map[string][]byte

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f folder) add(prefix string, p *testPart) folder {
	f[prefix+"meta.json"] = must(json.Marshal(p.meta))
	for name, texels := range p.texels {
		width := 5
		if name == "centroids" {
			width = p.centroidWidth
		}
		pixels := image.NewNRGBA(image.Rect(0, 0, width, (len(texels)/4+width-1)/width))
		copy(pixels.Pix, texels)
		var encoded bytes.Buffer
		must(0, (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&encoded, pixels))
		f[prefix+name] = encoded.Bytes()
	}
	return f
}

func (f folder) zip(method uint16) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		must(must(archive.CreateHeader(&zip.FileHeader{Name: name, Method: method})).Write(f[name]))
	}
	must(0, archive.Close())
	return data.Bytes()
}

func (p *testPart) bundle() []byte { return folder{}.add("", p).zip(zip.Store) }

// decoder writes the files, and reads a JSON that lies beside them.
func (f folder) decoder(t *testing.T) splattest.Decoder {
	dir, files := t.TempDir(), fstest.MapFS{}
	for name, data := range f {
		files[name] = &fstest.MapFile{Data: data}
	}
	must(0, os.CopyFS(dir, files))
	return func(data []byte) (*scenes.Scene, error) { return Decode(data, dir) }
}

func decodeBundle(data []byte) (*scenes.Scene, error) { return Decode(data, "") }
