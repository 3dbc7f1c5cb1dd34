package renderer

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"driftview/lighting"
	"driftview/scenes"
)

func TestAProfileTurnsWithItsAzimuth(t *testing.T) {
	shape := func(vertical, horizontal float64) float64 {
		return (1 + math.Cos(2*vertical) + math.Sin(vertical)*(math.Cos(horizontal)+0.5*math.Sin(horizontal)+1.2)) / 4
	}
	profile := &scenes.Profile{Vertical: 181, Horizontal: 120}
	for i := range 181 * 120 {
		profile.Values = append(profile.Values, float32(shape(mgl64.DegToRad(float64(i%181)), mgl64.DegToRad(float64(i/181*3)))))
	}
	plain, view := pointLight(up, 6, 0), plan(5, 50)
	for _, turn := range []float64{0, 2} {
		light := plain
		light.Profile, light.Azimuth = profile, mgl32.Vec3{float32(math.Cos(turn)), 0.3, -float32(math.Sin(turn))}
		picture := drawInEveryMode(t, floorScene(light), plainConfig(), view)
		for i := range view.Width * view.Height {
			point, _ := floorPoint(view, i%view.Width, i/view.Width)
			// Anticlockwise from above runs from +X to −Z.
			x, z := point.Position.X(), point.Position.Z()
			share := shape(math.Atan(math.Hypot(x, z)), math.Atan2(-z, x)-turn)
			expectLinear(t, picture, i%view.Width, i/view.Width, lighting.Reference(point, []scenes.Light{plain}).Mul(share))
		}
	}
}

func TestACookieIsProjectedUnmirrored(t *testing.T) {
	quarters := [4]color.NRGBA{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 128}}
	shares := [4]mgl64.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, grey(128.0 / 255)}
	cookie := image.NewNRGBA(image.Rect(0, 0, 32, 32))
	for i := range 32 * 32 {
		cookie.SetNRGBA(i%32, i/32, quarters[i%32/16+i/32/16*2])
	}
	plain, view := spotLight(mgl32.Vec3{0, 2, 0}, down, 12, 45), plan(4, 40)
	light := plain
	light.Cookie, light.Azimuth = cookie, mgl32.Vec3{1, 0, 0}
	picture := drawInEveryMode(t, floorScene(light), plainConfig(), view)
	for quarter, share := range shares {
		x, y := 14+quarter%2*11, 14+quarter/2*11
		point, _ := floorPoint(view, x, y)
		lit := lighting.Reference(point, []scenes.Light{plain})
		expectLinear(t, picture, x, y, share.Mul(lit[0]))
	}
}

func TestARadiusWidensAHighlightAndKeepsItsEnergy(t *testing.T) {
	highlight := func(radius float32) (width int, energy float64) {
		light := pointLight(mgl32.Vec3{0, 5, 0}, 0.04, 0)
		light.Radius = radius
		scene := floorScene(light)
		*scene.Instances[0].Material = *matte(1)
		scene.Instances[0].Material.Metallic, scene.Instances[0].Material.Roughness = 1, 0.12
		picture := drawInEveryMode(t, scene, plainConfig(), plan(4, 201))
		for i := range 201 * 201 {
			level := float64(picture.Pix[4*i]) / 255
			linear := level / 12.92
			if level > 0.04045 {
				linear = math.Pow((level+0.055)/1.055, 2.4)
			}
			energy += linear
			if i/201 == 100 && picture.Pix[4*i] > picture.NRGBAAt(100, 100).R/2 {
				width++
			}
		}
		return width, energy
	}
	// The radius adds 0.15/(2·5) to an alpha of 0.0144, which doubles it.
	sharpWidth, sharpEnergy := highlight(0)
	softWidth, softEnergy := highlight(0.15)
	if ratio := float64(softWidth) / float64(sharpWidth); ratio < 1.7 || ratio > 2.3 || math.Abs(softEnergy/sharpEnergy-1) > 0.08 {
		t.Errorf("the width goes from %d to %d pixels, and the energy from %.1f to %.1f", sharpWidth, softWidth, sharpEnergy, softEnergy)
	}
}
