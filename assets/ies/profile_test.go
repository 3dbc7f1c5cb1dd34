package ies

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"driftview/internal/testkit"
)

// candelaAt reads the profile as scenes.Profile says that a renderer does.
func candelaAt(l *Luminaire, gamma, c float64) (candela float64) {
	p := l.Profile
	row, down := math.Modf(gamma / 180 * float64(p.Vertical-1))
	plane, round := math.Modf(math.Mod(c+720, 360) / 360 * float64(p.Horizontal))
	for i, across := range []float64{1 - round, round} {
		values := p.Values[(int(plane)+i)%p.Horizontal*p.Vertical:]
		candela += across * ((1-down)*float64(values[int(row)]) + down*float64(values[min(int(row)+1, p.Vertical-1)]))
	}
	return candela * l.PeakCandela
}

func steps(first, end, step float64) (angles []float64) {
	for angle := first; angle <= end; angle += step {
		angles = append(angles, angle)
	}
	return angles
}

func tabulate(system int, vertical, horizontal []float64, candela func(v, h float64) float64) string {
	values := slices.Concat(vertical, horizontal)
	for _, h := range horizontal {
		for _, v := range vertical {
			values = append(values, candela(v, h))
		}
	}
	return fmt.Sprintf("TILT=NONE\n1 -1 1 %d %d %d 2 0 0 0 1 1 0\n%s", len(vertical), len(horizontal), system, strings.Trim(fmt.Sprint(values), "[]"))
}

func TestTypeCSymmetries(t *testing.T) {
	cos, sin := func(c float64) float64 { return math.Cos(radians(c)) }, func(c float64) float64 { return math.Sin(radians(c)) }
	uneven := func(c float64) float64 { return cos(c) + sin(c)/2 }
	for _, c := range []struct {
		symmetry string
		planes   []float64
		shape    func(c float64) float64
	}{
		{"axial", []float64{0}, func(float64) float64 { return 1 }},
		{"quadrant", steps(0, 90, 15), func(c float64) float64 { return cos(2 * c) }},
		{"bilateral 0-180", steps(0, 180, 15), cos},
		{"bilateral 90-270", steps(90, 270, 15), sin},
		{"bilateral 90-270", steps(-90, 90, 15), sin},
		{"bilateral 90-270", append(steps(270, 345, 15), steps(0, 90, 15)...), sin},
		{"none", steps(0, 360, 15), uneven},
		{"none", steps(0, 345, 15), uneven},
		{"none", steps(-180, 180, 15), uneven},
	} {
		want := func(v, h float64) float64 { return 400 + v*c.shape(h) }
		l := decode(t, tabulate(1, steps(0, 180, 30), c.planes, want))
		if l.Symmetry != c.symmetry || l.Warnings != nil {
			t.Errorf("%v has symmetry %s, with %q", c.planes, l.Symmetry, l.Warnings)
		}
		for _, h := range steps(0, 345, 15) {
			if got := candelaAt(l, 100, h); !near(got, want(100, h), 1e-3) {
				t.Errorf("%v gives %g in plane %g, want %g", c.planes, got, h, want(100, h))
			}
		}
	}
}

func TestTypesAAndB(t *testing.T) {
	whole, half := steps(-80, 80, 10), steps(0, 80, 10)
	for symmetry, angles := range map[string][2][]float64{
		"none": {whole, whole}, "left-right": {whole, half}, "up-down": {half, whole}, "quadrant": {half, half},
	} {
		want := func(v, h float64) float64 {
			if angles[0][0] == 0 {
				v = math.Abs(v)
			}
			if angles[1][0] == 0 {
				h = math.Abs(h)
			}
			return 400 + 3*v + h
		}
		for system := 2; system <= 3; system++ {
			l := decode(t, tabulate(system, angles[0], angles[1], want))
			if l.Symmetry != symmetry || candelaAt(l, 80.25, 0) != 0 || candelaAt(l, 180, 0) != 0 {
				t.Errorf("%s gives\n%v", symmetry, l)
			}
			for _, at := range [][2]float64{{0, 0}, {30, 0}, {0, -80}, {40, 60}, {-50, 20}, {-20, -70}, {60, -40}} {
				// Type B swings sideways within a tilted plane; type A rises within a turned one.
				sinV, cosV := math.Sincos(radians(at[0]))
				sinH, cosH := math.Sincos(radians(at[1]))
				up, right := sinV*cosH, sinH
				if l.Type == "A" {
					up, right = sinV, cosV*sinH
				}
				got := candelaAt(l, min(80, degrees(math.Acos(cosV*cosH))), degrees(math.Atan2(-right, up)))
				if !near(got, want(at[0], at[1]), 0.05) {
					t.Errorf("type %s, %s, gives %g at %v, want %g", l.Type, symmetry, got, at, want(at[0], at[1]))
				}
			}
		}
	}
}

func TestTheFilesAnglesAreExactAndTheRestIsDark(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.SampledFrom([]float64{0.1, 0.25, 1.25, 2, 5}).Draw(t, "unit")
		var vertical []float64
		for _, i := range rapid.SliceOfNDistinct(rapid.IntRange(0, int(180/unit)), 2, 12, rapid.ID).Draw(t, "angles") {
			vertical = append(vertical, float64(i)*unit)
		}
		slices.Sort(vertical)
		horizontal := []float64{0, 22.5, 60, 180}
		want := func(v, h float64) float64 { return 2 + math.Sin(v*v+h) }
		l := decode(t, tabulate(1, vertical, horizontal, want))
		for _, h := range horizontal {
			for _, v := range vertical {
				if got := candelaAt(l, v, -h); !near(got, want(v, h), 1e-5) {
					t.Fatalf("%g at %g, %g; want %g", got, v, h, want(v, h))
				}
			}
			for _, v := range []float64{vertical[0] - 0.251, last(vertical) + 0.251} {
				if v >= 0 && v <= 180 && candelaAt(l, v, h) != 0 {
					t.Fatalf("lit at %g", v)
				}
			}
		}
	})
}

func TestAnglesWithoutAGridAreApproximated(t *testing.T) {
	var vertical []float64
	for i := range 41 {
		vertical = append(vertical, degrees(math.Acos(1-float64(i)/20)))
	}
	l := decode(t, tabulate(1, vertical, []float64{0}, func(v, _ float64) float64 { return 200 - v }))
	if got := candelaAt(l, 33, 0); !near(got, 167, 1e-3) || len(l.Warnings) != 1 {
		t.Errorf("got %g with %q", got, l.Warnings)
	}
}

func TestFluxAndBeamOfKnownShapes(t *testing.T) {
	even := decode(t, tabulate(1, []float64{0, 180}, []float64{0}, func(_, _ float64) float64 { return 10 }))
	if !near(even.Lumens, 40*math.Pi, 1e-6) || even.BeamAngle != [2]float64{360, 360} {
		t.Errorf("an even source gives\n%v", even)
	}
	for system, angles := range map[int][2][]float64{1: {steps(0, 90, 1), {0}}, 2: {steps(0, 90, 1), steps(0, 90, 1)}} {
		l := decode(t, tabulate(system, angles[0], angles[1], func(v, h float64) float64 {
			return 100 * math.Cos(radians(v)) * math.Cos(radians(h))
		}))
		if !near(l.Lumens, 100*math.Pi, 0.05) || l.BeamAngle != [2]float64{120, 120} || l.FieldAngle != [2]float64{168.5, 168.5} {
			t.Errorf("a diffuse source gives\n%v", l)
		}
	}
}

func readSample(t testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join(testkit.Data(t, "data/ies"), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestEverySampleKeepsEveryValue(t *testing.T) {
	entries, err := os.ReadDir(testkit.Data(t, "data/ies"))
	if err != nil || len(entries) == 0 {
		t.Fatal("no samples: ", err)
	}
	for _, entry := range entries {
		text := readSample(t, entry.Name())
		l := decode(t, text)
		_, body, _ := strings.Cut(text, "TILT=")
		var n []float64
		for word := range strings.FieldsSeq(strings.ReplaceAll(body, ",", " ")) {
			if value, err := strconv.ParseFloat(word, 64); err == nil {
				n = append(n, value)
			}
		}
		if strings.HasPrefix(body, "INCLUDE") {
			n = n[2+2*int(n[1]):]
		}
		vertical, horizontal := n[13:][:int(n[3])], n[13+int(n[3]):][:int(n[4])]
		for i, value := range n[13+len(vertical)+len(horizontal):] {
			v, h := vertical[i%len(vertical)], horizontal[i/len(vertical)]
			if got, want := candelaAt(l, v, h), value*n[2]*n[10]; !near(got, want, 1e-6*l.PeakCandela) || l.Warnings != nil {
				t.Fatalf("%s: %g cd at %g, %g; want %g; warnings %q", entry.Name(), got, v, h, want, l.Warnings)
			}
		}
	}
}

func TestFluxIsWhatTheMakersState(t *testing.T) {
	for name, want := range map[string]float64{"bega_0_345.ies": 1221, "bega_90_270.ies": 9600, "defined_diffuse.ies": 0.5912 * 2200} {
		if got := decode(t, readSample(t, name)).Lumens; !near(got, want, 0.005*want) {
			t.Errorf("%s gives %g lm, want %g", name, got, want)
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	smooth := func(v, h float64) float64 { return 500 + v + h }
	for name, text := range map[string]string{
		"typeC": tabulate(1, steps(0, 90, 2.5), steps(0, 360, 5), smooth),
		"typeB": tabulate(2, steps(-90, 90, 5), steps(-90, 90, 5), smooth),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				decode(b, text)
			}
		})
	}
}
