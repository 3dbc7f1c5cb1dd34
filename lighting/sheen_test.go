package lighting

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"driftview/scenes"
)

// The sky is suns on a Fibonacci spiral, which shares nothing with the table's own sum.
func TestTheSheenTableIsWhatASheenReflectsOfAnEvenSky(t *testing.T) {
	const suns, size = 500, 32
	white, sky := mgl32.Vec3{1, 1, 1}, make([]scenes.Light, suns)
	for i := range sky {
		height := (float64(i) + 0.5) / suns
		sin, cos := math.Sincos(2 * math.Pi * math.Phi * float64(i))
		radius := math.Sqrt(1 - height*height)
		direction := mgl32.Vec3{float32(radius * cos), float32(-height), float32(radius * sin)}
		sky[i] = scenes.Light{Kind: scenes.DirectionalLight, Direction: direction, Color: white, Intensity: 2 * math.Pi / suns}
	}
	table := SheenTable()
	for _, y := range []int{12, 20, 31} {
		for _, x := range []int{3, 15, 31} {
			facing := (float64(x) + 0.5) / size
			point := Point{
				Normal: mgl64.Vec3{0, 1, 0}, ToEye: mgl64.Vec3{math.Sqrt(1 - facing*facing), facing, 0}, Roughness: 1,
				Extensions: &scenes.Material{Specular: &scenes.Specular{}, Sheen: scenes.Sheen{Color: white, Roughness: (float32(y) + 0.5) / size}},
			}
			if got, want := Reference(point, sky)[0], min(table[y*size+x], 1); math.Abs(got-want) > 0.02 {
				t.Errorf("at texel (%d, %d) a sheen on black reflects %.3f, and the table says %.3f", x, y, got, want)
			}
			point.BaseColor = mgl64.Vec3{1, 1, 1}
			if got := Reference(point, sky)[0]; got > 1.01 {
				t.Errorf("at texel (%d, %d) a sheen on white reflects %.3f", x, y, got)
			}
		}
	}
}
