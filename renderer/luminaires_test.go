package renderer

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets"
	"driftview/internal/gpu/gputest"
	"driftview/internal/testkit"
	"driftview/scenes"
)

// candelaTable reads a type C file with no more than a split at white space.
func candelaTable(t *testing.T, path string) (vertical, horizontal, candela []float64) {
	t.Helper()
	_, rest, _ := strings.Cut(string(gputest.Must(os.ReadFile(path))), "TILT=")
	var numbers []float64
	for _, word := range strings.Fields(strings.ReplaceAll(rest, ",", " "))[1:] {
		if number, err := strconv.ParseFloat(word, 64); err == nil {
			numbers = append(numbers, number)
		}
	}
	scale := 1.0
	if strings.HasPrefix(rest, "INCLUDE") {
		pairs := int(numbers[1])
		scale, numbers = numbers[2+pairs], numbers[2+2*pairs:]
	}
	rows, columns, table := int(numbers[3]), int(numbers[4]), numbers[13:]
	vertical, horizontal = table[:rows], table[rows:rows+columns]
	for _, value := range table[rows+columns:][:rows*columns] {
		candela = append(candela, value*scale*numbers[2]*numbers[10])
	}
	return vertical, horizontal, candela
}

// Each probe is a small matte card that faces the light from 2 m, seen from the light's side.
func TestRenderedIntensityIsTheFilesCandela(t *testing.T) {
	paths := gputest.Must(filepath.Glob(testkit.Data(t, "data/ies/*.ies")))
	if len(paths) == 0 {
		t.Fatal("no IES files")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			vertical, horizontal, candela := candelaTable(t, path)
			scene, peak := gputest.Must(assets.Load(path)), slices.Max(candela)
			var rays []mgl32.Vec3
			var expected []float64
			for probe := range 12 {
				row, column := probe*(len(vertical)-1)/12, probe*5%len(horizontal)
				sinV, cosV := math.Sincos(vertical[row] * math.Pi / 180)
				sinH, cosH := math.Sincos(horizontal[column] * math.Pi / 180)
				ray := mgl32.Vec3{float32(sinV * cosH), float32(-cosV), float32(-sinV * sinH)}
				card := sheet(matte(0.5), mgl32.Vec3{}, 0.02)
				card.Transform = mgl32.Translate3D(ray.Mul(2).Elem()).Mul4(mgl32.QuatBetweenVectors(up, ray.Mul(-1)).Mat4()).Mul4(card.Transform)
				scene.Instances, rays = append(scene.Instances, card), append(rays, ray)
				expected = append(expected, candela[column*len(vertical)+row]/peak)
			}
			config := plainConfig()
			config.Exposure = float32(math.Log2(4 / (peak * matteUnderOneCandela)))
			canvas := gputest.Must(upload(t, scene).NewCanvas(config, 1, 1))
			defer canvas.Close()
			for i, ray := range rays {
				view := scenes.Camera{Position: ray.Mul(1.9), OrthoHeight: 0.01}.Aimed(ray, up).View(1, 1)
				expectLinear(t, gputest.Must(canvas.Render(view)), 0, 0, grey(expected[i]))
			}
		})
	}
}
