package scenefile

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/assets"
	"driftview/scenes"
)

// inFixtureFolder provides lamp.ies, which fades evenly from 200 cd along its aim
// to nothing behind it and loses half when tilted by 90°, and cookie.png.
func inFixtureFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "lamp.ies", "TILT=INCLUDE\n1 2 0 90 1 0.5\n1 -1 1 2 1 1 2 0 0 0 1 1 9\n0 180\n0\n200 -1\n")
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 3, 2))); err != nil {
		t.Fatal(err)
	}
	write(t, "cookie.png", encoded.String())
}

// lights loads one table for each list of keys, at the origin.
func lights(t rapid.TB, tables ...string) []scenes.Light {
	t.Helper()
	const start = "{position = [0, 0, 0], "
	return mustLoad(t, header+"light = ["+start+strings.Join(tables, "}, "+start)+"}]").Scene.Lights
}

func TestRadiusWeightAndShadow(t *testing.T) {
	t.Chdir(t.TempDir())
	got := lights(t, `type = "point", radius = 0.5, weight = 0.25, shadow = false`, `type = "point", shadow = true`)
	if got[0].Radius != 0.5 || got[0].Fade != 0.75 || !got[0].NoShadow || got[1].NoShadow || got[1].Fade != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestProfilesAndCookiesAreShared(t *testing.T) {
	inFixtureFolder(t)
	got := lights(t,
		`type = "point", ies = "lamp.ies", count = 2, step = [1, 0, 0]`,
		`type = "spot", ies = "./lamp.ies", intensity = 7`,
		`type = "spot", ies = "lamp.ies", cookie = "cookie.png", direction = [1, -1, 0]`,
		`type = "spot", cookie = "cookie.png", cone_angle = 60`)
	for i, candela := range []float32{200, 200, 7, 150} {
		if got[i].Profile == nil || got[i].Profile != got[0].Profile || mgl32.Abs(got[i].Intensity-candela) > 1e-3 {
			t.Errorf("light %d is %+v, want %g cd", i, got[i], candela)
		}
	}
	if got[3].Cookie != got[4].Cookie || got[4].Cookie.Rect.Dx() != 3 || got[4].Profile != nil {
		t.Errorf("cookies: %+v", got[3:])
	}
	if got[2].InnerCone != math.Pi/2 || got[2].OuterCone != math.Pi/2 || got[4].InnerCone != math.Pi/6 {
		t.Errorf("a default cone dims a pattern: %+v", got)
	}
}

func TestAzimuth(t *testing.T) {
	inFixtureFolder(t)
	const profile, cookie = `type = "point", ies = "lamp.ies"`, `type = "spot", cookie = "cookie.png"`
	for keys, want := range map[string]mgl32.Vec3{
		profile:                                   {1, 0, 0},
		profile + `, azimuth = 90`:                {0, 0, -1},
		profile + `, azimuth = "+Z"`:              {0, 0, 1},
		profile + `, azimuth = [3, 4, 0]`:         {0.6, 0.8, 0},
		profile + `, direction = "+Y"`:            {1, 0, 0},
		profile + `, direction = [0, -4, 3]`:      {0, 0.6, 0.8},
		cookie:                                    {1, 0, 0},
		cookie + `, direction = "-Z"`:             {1, 0, 0},
		cookie + `, target = [1, -1, 0]`:          {0, 0, 1},
		cookie + `, direction = "-Z", azimuth=90`: {0, 1, 0},
	} {
		requireNear(t, keys, lights(t, keys)[0].Azimuth, want)
	}
	_, err := load(t, expand(bulb+`ies = "lamp.ies"|azimuth = "+Y"`, "\n"))
	if !strings.HasPrefix(fmt.Sprint(err), "gallery.toml:6: light.azimuth: this lies along") {
		t.Errorf("got %v", err)
	}
}

func TestLumensAreWhatLeavesTheLight(t *testing.T) {
	inFixtureFolder(t)
	rapid.Check(t, func(t *rapid.T) {
		keys := `type = "point"`
		if rapid.Bool().Draw(t, "spot") {
			outer := rapid.IntRange(10, 180).Draw(t, "outer")
			keys = fmt.Sprintf(`type = "spot", cone_angle = %d, inner_cone_angle = %d`, outer, rapid.IntRange(0, outer).Draw(t, "inner"))
		}
		if rapid.Bool().Draw(t, "profile") {
			keys += `, ies = "lamp.ies"`
		}
		light := lights(t, keys+", lumens = 800")[0]
		const rings = 2000
		end, lumens := math.Pi, 0.0
		if light.Kind == scenes.SpotLight {
			end = float64(light.OuterCone)
		}
		for i := range rings {
			angle, candela := (float64(i)+0.5)*end/rings, float64(light.Intensity)
			if light.Kind == scenes.SpotLight {
				candela *= math.Pow(min(1, (math.Cos(angle)-math.Cos(end))/(math.Cos(float64(light.InnerCone))-math.Cos(end))), 2)
			}
			if light.Profile != nil {
				candela *= 1 - angle/math.Pi
			}
			lumens += candela * 2 * math.Pi * math.Sin(angle) * end / rings
		}
		if !(math.Abs(lumens-800) < 0.05) {
			t.Fatalf("%s gives %g lm", keys, lumens)
		}
	})
}

func TestKelvinFollowsThePlanckianLocus(t *testing.T) {
	t.Chdir(t.TempDir())
	// The first is the CIE's illuminant A.
	for kelvin, want := range map[int]mgl32.Vec2{2856: {0.4476, 0.4074}, 4000: {0.3805, 0.3768}, 6500: {0.3135, 0.3237}, 10000: {0.2807, 0.2884}} {
		color := lights(t, fmt.Sprintf(`type = "point", kelvin = %d`, kelvin))[0].Color
		x, y, z := color.Dot(mgl32.Vec3{0.4124, 0.3576, 0.1805}), scenes.Luminance(color), color.Dot(mgl32.Vec3{0.0193, 0.1192, 0.9505})
		if got := (mgl32.Vec2{x, y}).Mul(1 / (x + y + z)); got.Sub(want).Len() > 6e-4 || mgl32.Abs(y-1) > 1e-6 {
			t.Errorf("%d K is at %v with luminance %g, want %v", kelvin, got, y, want)
		}
	}
	got := lights(t, `type = "point", kelvin = 1000`, `type = "point", kelvin = 1000, color = [0.5, 0, 1]`)
	requireNear(t, "filtered ember", got[1].Color, mgl32.Vec3{got[0].Color[0] / 2, 0, 0})
}

func TestRowsAndGrids(t *testing.T) {
	t.Chdir(t.TempDir())
	for keys, want := range map[string][]mgl32.Vec3{
		`count = 3, step = [1, 0, -2]`:            {{}, {1, 0, -2}, {2, 0, -4}},
		`count = [2, 1, 2], spacing = [3, 0, -4]`: {{}, {3, 0, 0}, {0, 0, -4}, {3, 0, -4}},
		`count = [1, 3, 1], spacing = 2`:          {{}, {0, 2, 0}, {0, 4, 0}},
	} {
		got := lights(t, `type = "spot", target = [0, -5, 0], `+keys)
		if !slices.EqualFunc(got, want, func(l scenes.Light, p mgl32.Vec3) bool { return l.Position == p }) {
			t.Errorf("%s gives %+v", keys, got)
		}
		for _, light := range got {
			requireNear(t, "aim", light.Direction, mgl32.Vec3{0, -5, 0}.Sub(light.Position).Normalize())
		}
	}
}

func TestAssetsCountTowardsTheLimitOnLights(t *testing.T) {
	t.Chdir(t.TempDir())
	crowd := &scenes.Scene{Lights: make([]scenes.Light, 1024)}
	text := header + "asset = [\n" + strings.Repeat("{path = \"a\"},\n", 1025) + "]"
	_, err := Load(write(t, "a.toml", text), scenes.DataStyle{}, func(string, scenes.DataStyle) (*scenes.Scene, error) { return crowd, nil })
	if !strings.HasPrefix(fmt.Sprint(err), "a.toml:1027: asset.path: this makes 1049600 lights") {
		t.Errorf("got %v", err)
	}
}

func TestAnIESFileIsAnAssetAndWarnsOnce(t *testing.T) {
	inFixtureFolder(t)
	text := expand(bulb+`ies = "lamp.ies"|[[asset]]|path = "lamp.ies"|position = [1, 2, 3]|rotation = [0, 90, 0]`, "\n")
	file, err := Load(write(t, "a.toml", text), scenes.DataStyle{}, func(path string, _ scenes.DataStyle) (*scenes.Scene, error) { return assets.Load(path) })
	if err != nil {
		t.Fatal(err)
	}
	light := file.Scene.Lights[1]
	requireNear(t, "position", light.Position, mgl32.Vec3{1, 2, 3})
	requireNear(t, "azimuth", light.Azimuth, mgl32.Vec3{0, 0, -1})
	if want := []string{"lamp.ies: negative candela values are read as 0"}; light.Intensity != 200 || !slices.Equal(file.Scene.Warnings, want) {
		t.Errorf("got %+v with %q", light, file.Scene.Warnings)
	}
}

func BenchmarkLoadTheLargestGrid(b *testing.B) {
	path := write(b, filepath.Join(b.TempDir(), "scene.toml"), expand(bulb+"count = [1024, 1, 1024]|spacing = 1", "\n"))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Load(path, scenes.DataStyle{}, openSample); err != nil {
			b.Fatal(err)
		}
	}
}
