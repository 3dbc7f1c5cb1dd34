package ply

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/assets/internal/splattest"
	"driftview/internal/testkit"
	"driftview/scenes"
)

var encodings = []string{littleEndian, bigEndian, ascii}

func decodeAll(t rapid.TB, data []byte) (*scenes.Scene, []scenes.Splat) {
	t.Helper()
	return splattest.ReadAll(t, Decode, data)
}

func near(got float32, want float64) bool {
	return math.Abs(float64(got)-want) <= 1e-6*math.Abs(want)
}

func TestEveryLayoutGivesTheFormulasSplats(t *testing.T) {
	types := strings.Fields("char uchar short ushort int uint float double int8 uint8 int16 uint16 int32 uint32 float32 float64")
	rapid.Check(t, func(t *rapid.T) {
		count, degree := rapid.IntRange(1, 5).Draw(t, "count"), rapid.IntRange(0, 4).Draw(t, "degree")
		perChannel := (degree+1)*(degree+1) - 1
		f := plainFile(count, 3*perChannel)
		f.encoding = rapid.SampledFrom(encodings).Draw(t, "encoding")
		f.crlf, f.facesFirst, f.vertexList = rapid.Bool().Draw(t, "crlf"), rapid.Bool().Draw(t, "faces"), rapid.Bool().Draw(t, "list")
		mixed := rapid.Bool().Draw(t, "mixed types")
		f.set("unknown", rapid.SampledFrom(types).Draw(t, "unknown type"), make([]float64, count)...)
		f.properties = rapid.Permutation(f.properties).Draw(t, "order")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		stored := map[string][]float64{}
		for i := range f.properties {
			p := &f.properties[i]
			if mixed {
				p.valueType = types[random.IntN(len(types))]
			}
			for row := range p.values {
				p.values[row] = float64(1 + random.IntN(20))
				if p.valueType[0] != 'u' && random.IntN(2) == 0 {
					p.values[row] *= -1
				}
				if p.valueType[0] == 'f' || p.valueType[0] == 'd' {
					p.values[row] /= 8
				}
			}
			stored[p.name] = p.values
		}

		scene, splats := decodeAll(t, f.bytes())
		if got := scene.Splats[0].Cloud.SHDegree; got != min(degree, 3) || len(splats) != count || len(scene.Warnings) != degree/4 {
			t.Fatalf("got %d splats of degree %d, warnings %q", len(splats), got, scene.Warnings)
		}
		for row, s := range splats {
			value := func(name ...any) float64 { return stored[fmt.Sprint(name...)][row] }
			check := func(what string, got float32, want float64) {
				if !near(got, want) {
					t.Fatalf("splat %d: %s is %v, want %v", row, what, got, want)
				}
			}
			length := math.Hypot(math.Hypot(value("rot_0"), value("rot_1")), math.Hypot(value("rot_2"), value("rot_3")))
			check("opacity", s.Opacity, 1/(1+math.Exp(-value("opacity"))))
			check("rotation", s.Rotation.W, value("rot_0")/length)
			for c := range 3 {
				check("position", s.Position[c], value("xyz"[c:c+1]))
				check("scale", s.Scale[c], math.Exp(value("scale_", c)))
				check("rotation", s.Rotation.V[c], value("rot_", c+1)/length)
				check("base colour", s.SH[0][c], value("f_dc_", c))
				for i := range min(perChannel, 15) {
					check("SH", s.SH[i+1][c], value("f_rest_", c*perChannel+i))
				}
			}
		}
	})
}

func TestNonFiniteValues(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	for _, encoding := range encodings {
		for _, c := range []struct {
			name  string
			value float64
			valid bool
		}{
			{"opacity", inf, true}, {"scale_1", -inf, true}, {"nx", nan, true}, {"rot_0", 1e-30, true},
			{"x", nan, false}, {"y", inf, false}, {"opacity", nan, false}, {"scale_0", nan, false},
			{"scale_0", inf, false}, {"rot_0", 0, false}, {"rot_2", inf, false}, {"f_rest_8", nan, false},
		} {
			f := plainFile(1, 9).set(c.name, "float", c.value)
			f.encoding = encoding
			if _, splats := decodeAll(t, f.bytes()); splats[0].Valid(1) != c.valid {
				t.Errorf("%s, %s = %v: valid is %v", encoding, c.name, c.value, !c.valid)
			}
		}
	}
	_, splats := decodeAll(t, plainFile(1, 0).set("opacity", "float", inf).set("scale_1", "float", -inf).bytes())
	if s := splats[0]; s.Opacity != 1 || s.Scale != (mgl32.Vec3{1, 0, 1}) {
		t.Errorf("got opacity %v and scale %v, want opaque and flat", s.Opacity, s.Scale)
	}
}

func TestPlainColours(t *testing.T) {
	for valueType, white := range map[string]float64{"uchar": 255, "ushort": 65535, "float": 1} {
		f := plainFile(1, 0).without("f_dc_0", "f_dc_1", "f_dc_2")
		_, splats := decodeAll(t, f.set("red", valueType, white).set("green", valueType, white/5).set("blue", valueType, 0).bytes())
		got := splats[0].SH[0].Mul(scenes.SHC0).Add(mgl32.Vec3{0.5, 0.5, 0.5})
		if got.Sub(mgl32.Vec3{1, 0.2, 0}).Len() > 1e-6 {
			t.Errorf("%s: base colour is %v", valueType, got)
		}
	}
}

func TestTwoScalesMakeADisc(t *testing.T) {
	scene, splats := decodeAll(t, plainFile(1, 0).without("scale_2").bytes())
	if splats[0].Scale != (mgl32.Vec3{1, 1, 0}) || len(scene.Warnings) != 1 {
		t.Errorf("got scale %v and warnings %q", splats[0].Scale, scene.Warnings)
	}
}

func TestMipFilterIsFused(t *testing.T) {
	scene, splats := decodeAll(t, plainFile(1, 0).set("filter_3D", "float", 0.75).bytes())
	if s := splats[0]; !near(s.Scale[1], 1.25) || !near(s.Opacity, 0.5*0.8*0.8*0.8) || scene.Splats[0].Cloud.FilterVariance != 0.1 {
		t.Errorf("got scale %v and opacity %v", s.Scale, s.Opacity)
	}
}

func TestComments(t *testing.T) {
	down := mgl32.Vec3{0, -1, 0}
	for _, c := range []struct {
		comments string
		up       mgl32.Vec3
		warnings int
	}{
		{"", down, 0},
		{"Vertical axis: y", down, 0},
		{"Vertical Axis: z", mgl32.Vec3{0, 0, 1}, 0},
		{"vertical axis:  0 2 0", mgl32.Vec3{0, 1, 0}, 0},
		{"Vertical axis: 0 0 0", down, 1},
		{"Vertical axis: sideways", down, 1},
		{"SplatRenderMode: 2dgs", down, 1},
		{"antialiased 1;SplatRenderMode: default", down, 0},
	} {
		f := plainFile(1, 0)
		f.comments = strings.Split(c.comments, ";")
		if scene, _ := decodeAll(t, f.bytes()); scene.Up != c.up || len(scene.Warnings) != c.warnings {
			t.Errorf("%q: got up %v and warnings %q", c.comments, scene.Up, scene.Warnings)
		}
	}
}

func TestTrainingModes(t *testing.T) {
	type mode struct {
		antialiased     bool
		variance, depth float32
	}
	for comments, want := range map[string]mode{
		"Exported from Brush":                      {false, 0, 1},
		"SplatRenderMode: mip":                     {true, 0, 1},
		"Exported from Brush;splatrendermode: MIP": {true, 0.1, 1},
		"antialiased 1":                            {true, 0, 1},
		"postshot.anti_aliasing=1":                 {true, 0, 1},
		"SplatRenderMode: mip;antialiased 0":       {false, 0, 1},
		"SplatRenderMode: 2dgs":                    {false, 0, 0},
	} {
		f := plainFile(1, 0)
		f.comments = strings.Split(comments, ";")
		scene, splats := decodeAll(t, f.bytes())
		if cloud := scene.Splats[0].Cloud; (mode{cloud.Antialiased, cloud.FilterVariance, splats[0].Scale[2]}) != want {
			t.Errorf("%q: got %+v and scale %v", comments, cloud, splats[0].Scale)
		}
	}
}

func TestByteOrderMarkIsSkipped(t *testing.T) {
	if _, splats := decodeAll(t, append([]byte("\uFEFF"), plainFile(2, 0).bytes()...)); len(splats) != 2 {
		t.Errorf("got %d splats, want 2", len(splats))
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	const text, binary = "ply\nformat ascii 1.0\n", "ply\nformat binary_little_endian 1.0\n"
	const splat = "element vertex 2\nproperty uchar scale_0\nproperty float y\nend_header\n"
	const huge = "element vertex 9223372036854775807\nproperty double scale_0\nend_header\n"
	for _, c := range [][2]string{
		{"plywood\n", "not a PLY"},
		{text, "no end_header"},
		{"ply\nend_header\n", "no format"},
		{"ply\nformat morse 1.0\n", `line 2: unknown format "morse`},
		{text + "element vertex -1\n", "not a count"},
		{text + "property float x\n", "before any element"},
		{text + "element vertex 1\nproperty quad x\n", `unknown type "quad"`},
		{text + "end_header\n", "no vertex element"},
		{text + "element vertex 1\nproperty uint packed_position\nend_header\n0\n", `lacks the property "packed_rotation"`},
		{text + "element vertex 1\nelement face 1\nend_header\n", `lacks the property "x"`},
		{text + "element vertex 1\nelement face 0\nend_header\n", `lacks the property "x"`},
		{text + splat + "1 2\n3 four\n", `row 2 of 2: "four" is not a number`},
		{text + splat + "256 2\n", "does not fit the type uchar"},
		{text + splat + "1\n2 3\n", "fewer values"},
		{text + splat + "1 2 3\n4 5\n", "more values"},
		{text + splat + "1 -nan\n", "row 2 of 2: the file ends early"},
		{text + huge + "1\n", "ends early"},
		{binary + huge, "ends early"},
		{binary + "element void 9223372036854775807\n" + splat, "ends early"},
		{binary + "element face 1\nproperty list char int i\n" + splat + "\xff", "length -1"},
		{string(plainFile(1, 10).bytes()), "10 f_rest"},
		{string(plainFile(1, 10).without("f_rest_3").bytes()), `lack the property "f_rest_3"`},
		{string(plainFile(1, 0).without("opacity").bytes()), `lack the property "opacity"`},
	} {
		if _, err := Decode([]byte(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.80q: got error %v, want %q", c[0], err, c[1])
		}
	}
}

func TestDecodeFindsEveryTruncation(t *testing.T) {
	for _, lists := range []bool{false, true} {
		f := plainFile(3, 0)
		f.facesFirst, f.vertexList = lists, lists
		splattest.ExpectTruncationsFail(t, Decode, f.bytes())
		// Text that is cut within its last number is still a whole file.
		f.encoding = ascii
		splattest.ExpectTruncationsFail(t, Decode, bytes.TrimSpace(f.bytes()))
	}
}

func readData(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(testkit.Data(t, "data/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestOneCaptureAtThreeDegrees(t *testing.T) {
	_, full := decodeAll(t, readData(t, "splats/playbot-31k/playbot-31k.ply"))
	if len(full) != 31000 || slices.ContainsFunc(full, func(s scenes.Splat) bool { return !s.Valid(2) }) {
		t.Fatalf("want 31000 valid splats, got %d or an invalid one", len(full))
	}
	for degree := range 2 {
		_, splats := decodeAll(t, readData(t, fmt.Sprintf("splats/playbot-31k/playbot-31k.sh%d.ply", degree)))
		for i, want := range full {
			clear(want.SH[scenes.SHCount(degree):])
			if splats[i] != want {
				t.Fatalf("degree %d, splat %d: got %v, want %v", degree, i, splats[i], want)
			}
		}
	}
}

func BenchmarkRead(b *testing.B) {
	const count = 1 << 16
	for _, c := range []struct {
		encoding string
		rest     int
	}{{littleEndian, 0}, {littleEndian, 45}, {bigEndian, 45}, {ascii, 45}} {
		b.Run(fmt.Sprint(c.encoding, "/rest", c.rest), func(b *testing.B) {
			f := plainFile(count, c.rest)
			f.encoding = c.encoding
			for _, p := range f.properties {
				for row := range p.values {
					p.values[row] = rand.NormFloat64()
				}
			}
			data, chunk := f.bytes(), make([]scenes.Splat, 256)
			for b.Loop() {
				scene, err := Decode(data)
				if err != nil {
					b.Fatal(err)
				}
				for first := 0; first < count; first += len(chunk) {
					scene.Splats[0].Cloud.Read(first, chunk)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/splat")
		})
	}
}
