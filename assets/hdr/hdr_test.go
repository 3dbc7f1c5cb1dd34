package hdr_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/assets/hdr"
	"driftview/assets/internal/readtest"
	"driftview/internal/testkit"
	"driftview/scenes"
)

const header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"

// greys encodes whole numbers as flat pixels.
func greys(values ...byte) (text string) {
	for _, v := range values {
		text += string([]byte{v, v, v, 136})
	}
	return text
}

func reds(t *testing.T, file string) (values []float32) {
	t.Helper()
	environment, err := hdr.Decode([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	for _, pixel := range environment.Radiance {
		values = append(values, pixel[0])
	}
	return values
}

func TestEveryOrientationGivesOnePicture(t *testing.T) {
	for resolution, pixels := range map[string]string{
		"-Y 2 +X 3": greys(11, 12, 13, 21, 22, 23),
		"-Y 2 -X 3": greys(13, 12, 11, 23, 22, 21),
		"+Y 2 +X 3": greys(21, 22, 23, 11, 12, 13),
		"+Y 2 -X 3": greys(23, 22, 21, 13, 12, 11),
		"+X 3 -Y 2": greys(11, 21, 12, 22, 13, 23),
		"+X 3 +Y 2": greys(21, 11, 22, 12, 23, 13),
		"-X 3 -Y 2": greys(13, 23, 12, 22, 11, 21),
		"-X 3 +Y 2": greys(23, 13, 22, 12, 21, 11),
	} {
		if got := reds(t, header+resolution+"\n"+pixels); !slices.Equal(got, []float32{11, 12, 13, 21, 22, 23}) {
			t.Errorf("%s: %v", resolution, got)
		}
	}
}

func TestHeaderVariables(t *testing.T) {
	for start, want := range map[string]float32{
		"#?RGBE\n\n-Y 1 +X 1\n": 64,
		"#?RADIANCE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 1 +X 1\r\n": 64,
		"#?RADIANCE\n# EXPOSURE=2\nGAMMA=1\n\n-Y 1 +X 1\n":          64,
		"#?RADIANCE\nEXPOSURE=  2.0\nEXPOSURE=4e0\n\n-Y 1 +X 1\n":   8,
		"#?RADIANCE\nCOLORCORR=0.5 1 1\n\n-Y 1 +X 1\n":              128,
	} {
		if got := reds(t, start+greys(64)); got[0] != want {
			t.Errorf("%q: %v, want %v", start, got, want)
		}
	}
}

func TestExtremeExponents(t *testing.T) {
	got := reds(t, "#?RADIANCE\nEXPOSURE=1e-30\n\n-Y 1 +X 2\n\xff\xff\xff\x00\xff\xff\xff\xff")
	if got[0] != 0 || !(got[1] > 1e38 && got[1] <= math.MaxFloat32) {
		t.Errorf("got %v, want black and a large finite value", got)
	}
}

func TestOldRunsGrowByAByteEach(t *testing.T) {
	got := reds(t, header+"-Y 1 +X 261\n"+greys(7)+"\x01\x01\x01\x02\x01\x01\x01\x01"+greys(9)+"\x01\x01\x01\x01")
	if want := append(slices.Repeat([]float32{7}, 1+2+256), 9, 9); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

// channelRuns encodes a scanline in the newer way, cutting runs where rapid chooses.
func channelRuns(t *rapid.T, line [][4]byte) []byte {
	out := []byte{2, 2, byte(len(line) >> 8), byte(len(line))}
	for channel := range 4 {
		for run := range slices.Chunk(line, rapid.IntRange(1, 128).Draw(t, "run")) {
			if len(run) < 128 && !slices.ContainsFunc(run, func(p [4]byte) bool { return p[channel] != run[0][channel] }) {
				out = append(out, 128+byte(len(run)), run[0][channel])
				continue
			}
			out = append(out, byte(len(run)))
			for _, pixel := range run {
				out = append(out, pixel[channel])
			}
		}
	}
	return out
}

func TestMixedEncodingsFollowTheFormula(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(8, 300).Draw(t, "width"), rapid.IntRange(1, 3).Draw(t, "height")
		file := fmt.Appendf(nil, "%s-Y %d +X %d\n", header, height, width)
		var want []mgl32.Vec3
		for range height {
			line := make([][4]byte, width)
			for x := range line {
				line[x] = [4]byte{rapid.ByteRange(128, 255).Draw(t, "red"), 1, byte(x / 50), rapid.ByteRange(120, 140).Draw(t, "exponent")}
				scale := float32(math.Pow(2, float64(line[x][3])-128) / 256)
				want = append(want, mgl32.Vec3{float32(line[x][0]), 1, float32(x / 50)}.Mul(scale))
			}
			if rapid.Bool().Draw(t, "compressed") {
				file = append(file, channelRuns(t, line)...)
				continue
			}
			for _, pixel := range line {
				file = append(file, pixel[:]...)
			}
		}
		got, err := hdr.Decode(file)
		if err != nil || got.Width != width || got.Height != height || !slices.Equal(got.Radiance, want) {
			t.Fatalf("got %v, %v", got, err)
		}
		if _, err := hdr.Decode(file[:rapid.IntRange(0, len(file)-1).Draw(t, "cut")]); err == nil {
			t.Fatal("a truncated file was read")
		}
	})
}

var badFiles = []struct{ name, file, want string }{
	{"no resolution", header, "ends within its header"},
	{"XYZE", "#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n", "32-bit_rle_xyze"},
	{"zero exposure", "#?RADIANCE\nEXPOSURE=0\n\n", "above zero"},
	{"short colour correction", "#?RADIANCE\nCOLORCORR=1\n\n", "three numbers"},
	{"one axis twice", header + "-Y 1 +Y 1\n", "resolution line"},
	{"no pixels", header + "-Y 0 +X 1\n", "outside the limits"},
	{"too wide", header + "-Y 1 +X 32769\n", "outside the limits"},
	{"too large", header + "-Y 16384 +X 16384\n", "outside the limits"},
	{"size without data", header + "-Y 8192 +X 16384\n", "scanline 1 of 8192: the file is truncated"},
	{"wrong length", header + "-Y 1 +X 8\n\x02\x02\x00\x09", "it has 9 pixels"},
	{"long run", header + "-Y 1 +X 8\n\x02\x02\x00\x08\x89\x00", "does not fit"},
	{"empty run", header + "-Y 1 +X 8\n\x02\x02\x00\x08\x00\x00", "does not fit"},
	{"repeat of nothing", header + "-Y 1 +X 2\n\x01\x01\x01\x02", "does not fit"},
	{"endless repeat", header + "-Y 1 +X 2\n" + greys(5) + strings.Repeat("\x01\x01\x01\x00", 9), "does not fit"},
}

func TestBadFiles(t *testing.T) {
	for _, c := range badFiles {
		if _, err := hdr.Decode([]byte(c.file)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: error = %v, want %q", c.name, err, c.want)
		}
	}
}

func TestRealSkyMatchesImageMagick(t *testing.T) {
	data, err := os.ReadFile(testkit.Data(t, "data/env/qwantani_afternoon_puresky_1k.hdr"))
	if err != nil {
		t.Fatal(err)
	}
	sky, err := hdr.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	for at, want := range map[[2]int]mgl32.Vec3{
		{100, 50}:   {0.04395, 0.07422, 0.13770},
		{700, 200}:  {0.24610, 0.36329, 0.56640},
		{1023, 511}: {0.02393, 0.03662, 0.06299},
	} {
		if got := sky.Radiance[at[1]*sky.Width+at[0]]; got.Sub(want).Len() > 3e-5 {
			t.Errorf("pixel %v = %v, want %v", at, got, want)
		}
	}
}

func decodeScene(data []byte) (*scenes.Scene, error) {
	environment, err := hdr.Decode(data)
	return &scenes.Scene{Environment: environment}, err
}

func TestNestedRunsCannotFillMemory(t *testing.T) {
	const line = "\x80\x80\x80\x80" + "\x01\x01\x01\xff" + "\x01\x01\x01\x3f" // 1 + 255 + 63·256 pixels
	file := "#?RADIANCE\n\n-Y 512 +X 16384\n" + strings.Repeat(line, 512)
	readtest.ExpectCheapRefusal(t, "would unpack to 100663296", decodeScene, []byte(file))
}

func FuzzDecode(f *testing.F) {
	seeds := [][]byte{
		[]byte("#?RADIANCE\nEXPOSURE=2\nCOLORCORR=1 2 3\n\n+X 2 -Y 3\n\x80\x40\x20\x81\x01\x01\x01\x02abcdefghijkl"),
		[]byte("#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n+Y 1 -X 8\n\x02\x02\x00\x08\x88a\x88b\x02cd\x86e\x88\x80"),
	}
	for _, c := range badFiles {
		seeds = append(seeds, []byte(c.file))
	}
	readtest.Fuzz(f, decodeScene, seeds...)
}
