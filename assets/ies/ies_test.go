package ies

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

const sample = `IESNA:LM-63-2002
[MANUFAC] Lumen Works
[LUMCAT]DL-1
[LUMINAIRE] Downlight,
[MORE] white
TILT=NONE
2 500 2 3 2 1 1 -0.5 -0.5 0
0.5 1 20
0 45 90
0 90
100 50 0
100 80.5 0
`

func decode(t rapid.TB, text string) *Luminaire {
	t.Helper()
	if !Sniff([]byte(text)) {
		t.Fatalf("not recognised: %.200q", text)
	}
	l, err := Decode([]byte(text), ".")
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

func edit(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(sample) }

func TestDescription(t *testing.T) {
	l := decode(t, sample)
	// The flux is 2π∫I·sin for the line through 100, 65.25 and 0.
	const want = `standard      IES LM-63-2002
manufacturer  Lumen Works
catalogue     DL-1
luminaire     Downlight, white
photometry    type C, 3 vertical × 2 horizontal angles
symmetry      quadrant
tilt          NONE
flux          278.9 lm, 28% of the rated 1000 lm
peak          100 cd at vertical 0°, horizontal 0°
beam angle    90° × 124.1°
field angle   162° × 168.8°
power         20 W, 13.9 lm/W
opening       circle, 0.152 m wide, 0.152 m long, 0 m high
`
	if got := l.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	encoded, err := json.Marshal(l)
	if err != nil || !strings.Contains(string(encoded), `"peak_candela":100,`) || strings.Contains(string(encoded), "Values") {
		t.Errorf("JSON is %s, %v", encoded, err)
	}
	light := l.Scene().Lights[0]
	if light.Intensity != 100 || light.Profile != l.Profile || light.Direction != (mgl32.Vec3{0, -1, 0}) || light.Azimuth != (mgl32.Vec3{1, 0, 0}) {
		t.Errorf("the light is %+v", light)
	}
}

func TestSavedFormsReadTheSame(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	want := decode(t, sample)
	for _, text := range []string{
		utf16, "\ufeff" + sample, edit("\n", "\r\n"), edit("\n", "\r"), edit("\n", " \n\n\t"), edit("0 ", "0, "), edit("0 ", "0,"),
		edit("TILT=NONE", "tilt = none"), edit("IESNA:", "IESNA: "), edit("80.5", "8.05E+01"), edit("[MANUFAC]", "[manufac]"),
		sample + "END\n1 2 3", strings.TrimSpace(sample) + "\x1a 4 5", sample + "\x00\x00",
	} {
		if got := decode(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives\n%v", text, got)
		}
	}
	if got := decode(t, edit("DL-1", "30\xb0")).Keyword("LUMCAT"); got != "30°" {
		t.Errorf("Latin-1 gives %q", got)
	}
}

func TestOnlyEarlyEditionsHaveABallastLampFactor(t *testing.T) {
	for first, want := range map[string]struct {
		year string
		peak float64
	}{
		"Some maker": {"1986", 110}, "IESNA91": {"1991", 110}, "IESNA:LM-63-1995": {"1995", 100}, "IES:LM-63-2019": {"2019", 100},
	} {
		l := decode(t, edit("IESNA:LM-63-2002", first, "0.5 1 20", "0.5 1.10000 20"))
		if l.Standard != "LM-63-"+want.year || !near(l.PeakCandela, want.peak, 1e-9) {
			t.Errorf("%s is %s with %g cd", first, l.Standard, l.PeakCandela)
		}
	}
	if l := decode(t, edit("2 500", "1 -1")); l.RatedLumens != 0 || l.PeakCandela != 100 {
		t.Errorf("absolute photometry gives\n%v", l)
	}
}

func TestTilt(t *testing.T) {
	const data = "1\n3\n0 90 180\n1 0.8 0.9\n"
	t.Chdir(t.TempDir())
	if err := os.WriteFile("lamp.tlt", []byte(data), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, form := range []string{"INCLUDE\n" + data, "lamp.tlt", `C:\DATA\LAMP.TLT`} {
		l := decode(t, edit("NONE", form))
		for aim, want := range map[mgl32.Vec3]float64{{0, -1, 0}: 100, {0, -1, 1}: 90, {1, 0, 0}: 80, {0, 1, 0}: 90} {
			if got := l.Intensity(aim.Normalize()); !near(float64(got), want, 1e-3) || l.Warnings != nil {
				t.Errorf("TILT=%s gives %g cd along %v, with %q", form, got, aim, l.Warnings)
			}
		}
	}
}

func TestOpenings(t *testing.T) {
	for _, c := range []struct {
		year    string
		w, l, h float64
		want    Opening
	}{
		{"2002", 0, 0, 0, Opening{"point", 0, 0, 0}},
		{"2002", 1, 2, 0, Opening{"rectangle", 1, 2, 0}},
		{"2002", 1, 2, 3, Opening{"box", 1, 2, 3}},
		{"2002", -1, -2, 0, Opening{"ellipse", 1, 2, 0}},
		{"2002", -1, -1, 3, Opening{"vertical cylinder", 1, 1, 3}},
		{"2002", -1, -1, -1, Opening{"sphere", 1, 1, 1}},
		{"2002", -1, -2, -1, Opening{"ellipsoid", 1, 2, 1}},
		{"2002", -1, 2, -1, Opening{"horizontal cylinder", 1, 2, 1}},
		{"2002", -1, 0, -1, Opening{"circle", 1, 0, 1}},
		{"1995", -1, 0, -1, Opening{"sphere", 1, 1, 1}},
		{"1995", -1, 0, 0, Opening{"circle", 1, 1, 0}},
		{"1995", -1, 2, -1, Opening{"ellipsoid", 1, 2, 1}},
		{"1995", 0, 2, -1, Opening{"horizontal cylinder", 1, 2, 1}},
	} {
		if got := decode(t, edit("2002", c.year, "1 -0.5 -0.5 0", fmt.Sprint(2, c.w, c.l, c.h))).Opening; got != c.want {
			t.Errorf("%v gives %v", c, got)
		}
	}
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		sample + "1 2":              "too many numbers, by 2",
		edit("80.5", "-1"):          "negative candela",
		edit("0.5 1 20", "0 1 20"):  "the ballast factor of 0",
		edit("NONE", "absent.tlt"):  `"absent.tlt" cannot be read: no such file`,
		edit("\n0 90\n", "\n0 9\n"): "a gap of 162° is interpolated",
	} {
		if got := decode(t, text).Warnings; len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

var faults = map[string]string{
	sample[:40]:                              "the IES file has no TILT= line",
	sample[:len(sample)-3]:                   "line 12: expected a candela value, but the file ends",
	edit("80.5", "nan"):                      `line 12: expected a candela value, found "nan"`,
	edit("80.5", "80,5"):                     "line 12: the table has too many numbers, by 1; if its commas are decimal marks",
	edit("500 2 3", "500 0 3"):               "line 7: the candela multiplier is 0",
	edit("2 3 2", "2 4e9 2"):                 "line 7: the number of vertical angles is 4e+09",
	edit("2 3 2", "2 100000 100000"):         "line 12: expected a vertical angle, but the file ends",
	edit("2 1 1", "2 4 1"):                   "line 7: the photometric type is 4",
	edit("0 45 90", "0 90 45"):               "line 9: the vertical angles must rise, but 45 follows 90",
	edit("0 45 90", "-90 0 90"):              "the vertical angles run from -90 to 90, but type C allows 0 to 180",
	edit("0 45 90", "0 0 0"):                 "the type C table has one angle",
	edit("\n0 90\n", "\n0 400\n"):            "the horizontal angles run from 0 to 400",
	edit("NONE", "INCLUDE\n1 1 0 -1"):        "line 7: a tilt factor is negative",
	edit("100 50", "0 0", "100 80.5", "0 0"): "the peak is 0 cd",
}

func TestFaults(t *testing.T) {
	for text, want := range faults {
		if _, err := Decode([]byte(text), "."); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	for _, text := range []string{"", "version = 1\ntilt = 30\n", "IESNA", "\x89PNG"} {
		if Sniff([]byte(text)) {
			t.Errorf("%q is taken for IES", text)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(sample)
	for text := range faults {
		f.Add(text)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		l, err := Decode([]byte(text), dir)
		if err != nil {
			if strings.ContainsAny(err.Error(), "\r\n") {
				t.Fatalf("got %q", err)
			}
			return
		}
		if _, err := json.Marshal(l); err != nil || len(l.Profile.Values) > maxSamples {
			t.Fatalf("%d samples, %v", len(l.Profile.Values), err)
		}
		for _, value := range l.Profile.Values {
			if !(value >= 0 && value <= 1) {
				t.Fatalf("the profile holds %g", value)
			}
		}
	})
}
