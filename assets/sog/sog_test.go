package sog

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/jpeg"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/assets/internal/readtest"
	"driftview/assets/internal/splattest"
	"driftview/scenes"
)

var tolerance = splattest.Tolerance{Position: 6e-5, Scale: 0.01, Rotation: 0.009, Opacity: 0.004, Color: 0.004, SH: 0.004}

func small() *testPart { return newPart(splattest.Random(1, 3), 2, 1) }

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, degree := splattest.Draw(t, 300), rapid.IntRange(0, 3).Draw(t, "degree")
		part := newPart(want, rapid.IntRange(1, 2).Draw(t, "version"), degree)
		data := folder{}.add(rapid.SampledFrom([]string{"", "scan/", `scan\`}).Draw(t, "folder"), part).
			zip(rapid.SampledFrom([]uint16{zip.Store, zip.Deflate}).Draw(t, "method"))
		scene, got := splattest.ReadAll(t, decodeBundle, data)
		splattest.Expect(t, got, splattest.Cut(want, degree), tolerance)
		if !Sniff(data) || scene.Splats[0].Cloud.SHDegree != degree {
			t.Fatalf("sniffed %v, got degree %d", Sniff(data), scene.Splats[0].Cloud.SHDegree)
		}
	})
}

func TestSpecialValues(t *testing.T) {
	part, scales := small(), codebook(0, 1)[:2]
	scales[0] = nil
	part.set("scales", "codebook", scales).set("shN", "count", 2)
	copy(part.texels["scales"], []byte{0, 1, 1, 255, 1, 1, 1, 255, 2, 1, 1})
	copy(part.texels["quats"], []byte{128, 128, 128, 252, 9, 9, 9, 251})
	_, got := splattest.ReadAll(t, decodeBundle, part.bundle())
	if q := got[0].Rotation; q.Sub(mgl32.QuatIdent()).Len() > 0.005 || got[1].Rotation != mgl32.QuatIdent() {
		t.Errorf("the nearest to identity gives %v, and an invalid mode %v", q, got[1].Rotation)
	}
	if got[0].Scale[0] != 0 || !got[0].Valid(1) || got[2].Valid(1) {
		t.Errorf("a null scale gives %v, and one past the codebook %v", got[0].Scale, got[2].Scale)
	}
	if got[0].SH[1] != (mgl32.Vec3{}) || got[1].SH[1] == (mgl32.Vec3{}) {
		t.Errorf("a label past the palette gives %v, and the last within it %v", got[0].SH[1], got[1].SH[1])
	}
}

func TestModelTags(t *testing.T) {
	for _, model := range []string{"", "antialiased", "2dgs"} {
		part := small()
		part.meta["model"] = model
		scene, got := splattest.ReadAll(t, decodeBundle, part.bundle())
		if scene.Splats[0].Cloud.Antialiased != (model == "antialiased") || (got[0].Scale[2] == 0) != (model == "2dgs") {
			t.Errorf("%q: got %+v and scale %v", model, scene.Splats[0].Cloud, got[0].Scale)
		}
	}
}

const lodText = `{"lodLevels": 2, "model": "antialiased", "environment": "env/meta.json",
"filenames": ["absent/meta.json", "b\\meta.json", "./a/meta.json"], "tree": {"children": [
  {"lods": {"0": {"file": 2, "offset": 4, "count": 6}, "1": {"file": 0, "offset": 0, "count": 1}}},
  {"children": [{"lods": {"1": {"file": 0, "offset": 1, "count": 1}}}, {"lods": {"0": {"file": 1, "offset": 0, "count": 5}}}]},
  {"lods": {"0": {"file": 2, "offset": 0, "count": 4}}}]}}`

func TestLODJoinsTheFinestLevel(t *testing.T) {
	a, b, sky := splattest.Cut(splattest.Random(1, 10), 2), splattest.Cut(splattest.Random(2, 5), 2), splattest.Cut(splattest.Random(3, 2), 0)
	decode := folder{}.add("a/", newPart(a, 2, 2)).add("b/", newPart(b, 2, 2)).add("env/", newPart(sky, 2, 0)).decoder(t)
	scene, got := splattest.ReadAll(t, decode, []byte("\uFEFF"+lodText))
	splattest.Expect(t, got, slices.Concat(a[4:], b, a[:4], sky), tolerance)
	if !scene.Splats[0].Cloud.Antialiased {
		t.Error("the model's tag is lost")
	}
	for _, c := range [][3]string{
		{`"file": 1`, `"file": 3`, `file 3, but "filenames" has 3`},
		{`"file": 1`, `"file": 0`, `"absent/meta.json": no such file`},
		{`"count": 6`, `"count": 7`, "up to splat 11, but it has 10"},
		{`"count": 4`, `"count": 9`, "more than once"},
		{`"offset": 4`, `"offset": -4`, "line 3"},
		{"env/", "../", "leads out of the folder"},
		{"env/meta.json", "env", "is a folder"},
	} {
		splattest.ExpectError(t, decode, []byte(strings.Replace(lodText, c[0], c[1], 1)), c[2])
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for cause, change := range map[string]func(p *testPart){
		"version 3":                   func(p *testPart) { p.meta["version"] = 3 },
		"means.shape":                 func(p *testPart) { delete(p.meta, "version") },
		"cannot hold 6 splats":        func(p *testPart) { p.meta["count"] = 6 },
		`three "mins"`:                func(p *testPart) { p.set("means", "mins", []int{1}) },
		`"sh0" needs a "codebook"`:    func(p *testPart) { p.set("sh0", "codebook", nil) },
		`"quats.files" has 0 names`:   func(p *testPart) { delete(p.meta, "quats") },
		`"high": file does not exist`: func(p *testPart) { delete(p.texels, "high") },
		"wide, not 100":               func(p *testPart) { p.centroidWidth = 100 },
	} {
		part := small()
		change(part)
		splattest.ExpectError(t, decodeBundle, part.bundle(), cause)
	}
	splattest.ExpectError(t, decodeBundle, folder{"photo.webp": nil}.zip(zip.Store), "no meta.json")
}

func TestUnsuitableImages(t *testing.T) {
	files := folder{}.add("", small())
	var lossy bytes.Buffer
	must(0, jpeg.Encode(&lossy, image.NewRGBA(image.Rect(0, 0, 2, 2)), nil))
	huge := slices.Clone(files["sh0"])
	copy(huge[16:], "\x00\x00\x40\x00\x00\x00\x40\x00")
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for cause, data := range map[string][]byte{"lossy": lossy.Bytes(), "the limit for them": huge, `"sh0": broken image`: files["sh0"][:50]} {
		files["sh0"] = data
		splattest.ExpectError(t, decodeBundle, files.zip(zip.Store), cause)
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	files := folder{}.add("", newPart(splattest.Random(1, 3), 1, 1))
	splattest.ExpectTruncationsFail(t, decodeBundle, files.zip(zip.Store))
	splattest.ExpectTruncationsFail(t, files.decoder(t), files["meta.json"])
}

func TestAnIndexCannotNameItself(t *testing.T) {
	const index = `{"lodLevels": 1, "filenames": ["lod-meta.json"], "tree": {"lods": {"0": {"file": 0, "count": 1}}}}`
	readtest.ExpectCheapRefusal(t, "a part of another, or of itself", decodeBundle, folder{"lod-meta.json": []byte(index)}.zip(zip.Store))
}

func TestPartsCannotMultiplyTheirImages(t *testing.T) {
	files := folder{}.add("", small())
	files["low"] = readtest.FlatWebP(2048, 1024, 0)
	var names, leaves []string
	for i := range 100 {
		files[fmt.Sprint(i)] = files["meta.json"]
		names, leaves = append(names, fmt.Sprintf(`"%d"`, i)), append(leaves, fmt.Sprintf(`{"lods": {"0": {"file": %d, "count": 3}}}`, i))
	}
	files["lod-meta.json"] = fmt.Appendf(nil, `{"filenames": [%s], "tree": {"children": [%s]}}`, strings.Join(names, ","), strings.Join(leaves, ","))
	readtest.ExpectCheapRefusal(t, "would unpack to", decodeBundle, files.zip(zip.Deflate))
}

func TestEntriesAreLimitedTogether(t *testing.T) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range []string{"meta.json", "means.webp"} {
		must(archive.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: 60 << 20}))
	}
	must(0, archive.Close())
	readtest.ExpectCheapRefusal(t, "would unpack to 125829120", decodeBundle, data.Bytes())
}

func TestOneEntryIsLimitedByTheBundle(t *testing.T) {
	index := `{"version":2,"means":{"codebook":[` + strings.Repeat("0,", 4<<20) + "0]}}"
	readtest.ExpectCheapRefusal(t, "the limit for one file of this bundle", decodeBundle, folder{"meta.json": []byte(index)}.zip(zip.Deflate))
}

// A bundle's checksums stop most changes, so an index and an image are also changed before they are bundled.
func FuzzDecode(f *testing.F) {
	files := folder{}.add("", newPart(splattest.Random(1, 3), 1, 1)).add("a/", newPart(splattest.Random(1, 10), 1, 0)).add("b/", newPart(splattest.Random(1, 5), 2, 1)).add("env/", small())
	image := string(files["labels"])
	readtest.FuzzPair(f, func(index, labels []byte) (*scenes.Scene, error) {
		if bytes.HasPrefix(index, []byte(zipMagic)) {
			return decodeBundle(index)
		}
		files["lod-meta.json"], files["labels"] = index, labels
		return decodeBundle(files.zip(zip.Store))
	}, [2]string{string(small().bundle())}, [2]string{string(files["meta.json"]), image}, [2]string{string(files["env/meta.json"]), image},
		[2]string{lodText, string(readtest.FlatWebP(2, 2, 1))})
}
