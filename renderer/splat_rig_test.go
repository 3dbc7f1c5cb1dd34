package renderer

import (
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"driftview/scenes"
	"driftview/splats"
)

// eachRaster runs a test with both rasterisers.
func eachRaster(t *testing.T, test func(t *testing.T, config RendererConfig)) {
	for raster, name := range []string{splats.Quads: "quads", splats.Tiles: "tiles"} {
		if config := plainConfig(); name != "" {
			config.SplatRaster = splats.Raster(raster)
			t.Run(name, func(t *testing.T) { test(t, config) })
		}
	}
}

// gaussian is a splat along the world's axes, of an encoded colour.
func gaussian(position, deviations mgl32.Vec3, opacity float32, color mgl32.Vec3) scenes.Splat {
	splat := scenes.Splat{Position: position, Scale: deviations, Rotation: mgl32.QuatIdent(), Opacity: opacity}
	splat.SH[0] = color.Sub(mgl32.Vec3{0.5, 0.5, 0.5}).Mul(1 / scenes.SHC0)
	return splat
}

// film is a level splat so wide that its alpha is its opacity everywhere in a plan.
func film(height, opacity float32, color mgl32.Vec3) scenes.Splat {
	return gaussian(mgl32.Vec3{0, height, 0}, mgl32.Vec3{500, 0.001, 500}, opacity, color)
}

// objectOf has no screen-space filter to speak of, so that formulas need none.
func objectOf(all ...scenes.Splat) scenes.SplatObject {
	cloud := scenes.CloudOf(all, 0)
	cloud.FilterVariance = 1e-6
	return scenes.SplatObject{Cloud: cloud, Transform: mgl32.Ident4()}
}

func blended(object scenes.SplatObject, mode scenes.SplatBlend) scenes.SplatObject {
	object.Overrides.Blend = &mode
	return object
}

// splatSheet is an opaque grey square that faces up, of flat splats.
func splatSheet(center mgl32.Vec3, size float32, across int) scenes.SplatObject {
	var all []scenes.Splat
	step := size / float32(across)
	for i := range across * across {
		offset := mgl32.Vec3{(float32(i%across)+0.5)*step - size/2, 0, (float32(i/across)+0.5)*step - size/2}
		all = append(all, gaussian(center.Add(offset), mgl32.Vec3{step, 0, step}, 1, white.Mul(halfGrey)))
	}
	return scenes.SplatObject{Cloud: scenes.CloudOf(all, 0), Transform: mgl32.Ident4()}
}

func decode(encoded float64) float64 {
	if encoded <= 0.04045 {
		return encoded / 12.92
	}
	return math.Pow((encoded+0.055)/1.055, 2.4)
}

// expectEncoded is expectLinear for a colour that is encoded already.
func expectEncoded(t testing.TB, picture *image.NRGBA, x, y int, want mgl64.Vec3) {
	t.Helper()
	expectLinear(t, picture, x, y, mgl64.Vec3{decode(want[0]), decode(want[1]), decode(want[2])})
}
