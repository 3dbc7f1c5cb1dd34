package gltf_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/assets/gltf"
	"driftview/assets/internal/splattest"
	"driftview/scenes"
)

const splatPrefix = "KHR_gaussian_splatting:"

func decodeBytes(data []byte) (*scenes.Scene, error) {
	return gltf.Decode(data, "", scenes.Selection{})
}

// splatAttribute adds an accessor of floats, and returns its entry in the attributes.
func (m *model) splatAttribute(name string, splats []scenes.Splat, value func(s *scenes.Splat) []float32) string {
	var values []float32
	for i := range splats {
		values = append(values, value(&splats[i])...)
	}
	kind := strings.Replace(fmt.Sprint("VEC", len(values)/len(splats)), "VEC1", "SCALAR", 1)
	return fmt.Sprintf("%q:%d", name, m.add("accessors", `{"bufferView":%d,"componentType":5126,"type":%q,"count":%d}`, m.view(values, 0), kind, len(splats)))
}

// splatModel writes the extension as it stands, or as a draft had it: with
// logarithms for scales, other names, and colour and opacity in COLOR_0.
func splatModel(splats []scenes.Splat, degree int, draft bool, extension string) *model {
	m, prefix := newModel(), splatPrefix
	m.more = `"extensionsUsed":["KHR_gaussian_splatting"],"extensionsRequired":["KHR_gaussian_splatting"],`
	var attributes []string
	add := func(name string, value func(s *scenes.Splat) []float32) {
		attributes = append(attributes, m.splatAttribute(name, splats, value))
	}
	add("POSITION", func(s *scenes.Splat) []float32 { return s.Position[:] })
	if draft {
		prefix = "_"
		add("_SCALE", func(s *scenes.Splat) []float32 {
			return []float32{splattest.Log(s.Scale[0]), splattest.Log(s.Scale[1]), splattest.Log(s.Scale[2])}
		})
		add("COLOR_0", func(s *scenes.Splat) []float32 {
			color := s.SH[0].Mul(scenes.SHC0).Add(mgl32.Vec3{0.5, 0.5, 0.5})
			return append(color[:], s.Opacity)
		})
	} else {
		add(prefix+"SCALE", func(s *scenes.Splat) []float32 { return s.Scale[:] })
		add(prefix+"OPACITY", func(s *scenes.Splat) []float32 { return []float32{s.Opacity} })
		add(prefix+"SH_DEGREE_0_COEF_0", func(s *scenes.Splat) []float32 { return s.SH[0][:] })
	}
	add(prefix+"ROTATION", func(s *scenes.Splat) []float32 { return append(s.Rotation.V[:], s.Rotation.W) })
	for k := 1; k < scenes.SHCount(degree); k++ {
		band := int(math.Sqrt(float64(k)))
		add(fmt.Sprintf("%sSH_DEGREE_%d_COEF_%d", prefix, band, k-band*band), func(s *scenes.Splat) []float32 { return s.SH[k][:] })
	}
	return m.draw(`"mode":0,"attributes":{%s},"extensions":{"KHR_gaussian_splatting":{%s}}`, strings.Join(attributes, ","), extension)
}

func TestSplatsRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, degree := splattest.Draw(t, 20), rapid.IntRange(0, 3).Draw(t, "degree")
		file := splatModel(want, degree, rapid.Bool().Draw(t, "draft"), `"kernel":"ellipse","colorSpace":"srgb_rec709_display"`).glb()
		scene, got := splattest.ReadAll(t, decodeBytes, []byte(file))
		splattest.Expect(t, got, splattest.Cut(want, degree), splattest.Exact)
		if len(scene.Warnings) > 0 || !gltf.HoldsSplats([]byte(file)) {
			t.Fatalf("got warnings %q", scene.Warnings)
		}
	})
}

func TestQuantisedSplatsInAFileOfTheirOwn(t *testing.T) {
	m := splatModel(splattest.Random(1, 1), 0, false, "")
	for index, accessor := range map[int]string{
		1: fmt.Sprintf(`"bufferView":%d,"componentType":5123,"type":"VEC3"`, m.view([]uint16{1, 2, 3}, 0)),
		2: fmt.Sprintf(`"bufferView":%d,"componentType":5121,"type":"SCALAR","normalized":true`, m.view([]uint8{51}, 0)),
		4: fmt.Sprintf(`"bufferView":%d,"componentType":5120,"type":"VEC4","normalized":true`, m.view([]int8{0, -127, 0, 0}, 0)),
	} {
		m.lists["accessors"][index] = `{"count":1,` + accessor + "}"
	}
	dir := t.TempDir()
	writeFile(t, dir, "a.bin", m.binary)
	if s := splattest.Splats(decodeIn(t, dir, m.text("a.bin")))[0]; s.Scale != (mgl32.Vec3{1, 2, 3}) || s.Opacity != 0.2 || s.Rotation.V[1] != -1 {
		t.Errorf("got %+v", s)
	}
}

func TestOnlySplatsAloneTakeTheTrainersFrame(t *testing.T) {
	m := splatModel(splattest.Random(1, 1), 0, false, "")
	m.lists["nodes"][0] = `{"mesh":0,"translation":[1,2,3]}`
	if scene := m.decode(t); scene.Splats[0].Transform.Col(3).Vec3() != (mgl32.Vec3{-1, -2, 3}) || scene.Up != (mgl32.Vec3{0, -1, 0}) {
		t.Errorf("alone: got %+v", scene)
	}
	scene := m.draw(`"attributes":{"POSITION":%d}`, m.floats(3, 0, 0, 0, 1, 0, 0, 0, 1, 0)).decode(t)
	if scene.Splats[0].Transform != mgl32.Translate3D(1, 2, 3) || scene.Up != (mgl32.Vec3{}) || scene.TriangleCount() != 1 {
		t.Errorf("with a mesh: got %+v", scene)
	}
}

func TestLinearSplatColoursAreEncoded(t *testing.T) {
	splats := splattest.Random(1, 1)
	splats[0].SH[0][0], splats[0].SH[1][0] = 0, 0.1
	scene := splatModel(splats, 1, false, `"colorSpace":"lin_rec709_display"`).decode(t)
	wantWarning(t, scene, "linear colours")
	// The sRGB curve has the value 0.7354 and the slope 0.6586 at a half.
	if sh := splattest.Splats(scene)[0].SH; !near(mgl32.Vec3{0.5 + scenes.SHC0*sh[0][0], 10 * sh[1][0]}, mgl32.Vec3{0.7354, 0.6586}) {
		t.Errorf("got %v", sh[:2])
	}
}

func TestSPZKeepsItsAxes(t *testing.T) {
	m := newModel()
	m.view(slices.Concat([]byte("NGSP\x03\x00\x00\x00\x01\x00\x00\x00\x00\x00\x01\x00"), []byte{1, 0, 0, 2, 0, 0, 3, 0, 0}, []byte{255}, make([]byte, 10)), 0)
	m.add("cameras", `{"type":"perspective","perspective":{"yfov":1}}`)
	m.add("nodes", `{"camera":0}`)
	scene := m.draw(`"mode":0,"extensions":{"KHR_gaussian_splatting":{"extensions":{"KHR_gaussian_splatting_compression_spz_2":{"bufferView":0}}}}`).decode(t)
	if got := scene.Splats[0].SamplePositions(1); !slices.Equal(got, []mgl32.Vec3{{1, 2, 3}}) || !scene.Splats[0].Cloud.Antialiased {
		t.Errorf("got %v in %+v", got, scene.Splats[0].Cloud)
	}
}

func TestSplatErrorsNameTheCause(t *testing.T) {
	m := splatModel(splattest.Random(1, 2), 2, false, "")
	for _, c := range [][3]string{
		{":SCALE", ":SIZE", "SCALE and ROTATION are required"},
		{":OPACITY", ":ALPHA", "or else COLOR_0"},
		{"1_COEF_2", "1_COEF_9", "an SH coefficient is missing"},
		{`"SCALAR"`, `"VEC2"`, `OPACITY: accessor 2: its type is "VEC2"`},
		{`"VEC4","count":2`, `"VEC4","count":1`, "ROTATION: accessor 4: it has 1 elements, but POSITION has 2"},
	} {
		splattest.ExpectError(t, decodeBytes, []byte(strings.Replace(m.gltf(), c[0], c[1], 1)), c[2])
	}
	splattest.ExpectTruncationsFail(t, decodeBytes, []byte(m.glb()))
}
