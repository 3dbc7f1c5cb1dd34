package renderer

import (
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"driftview/lighting"
	"driftview/scenes"
	"driftview/scenes/shapes"
)

// extensions each change a half-rough dielectric.
var extensions = map[string]func(*scenes.Material){
	"ior":       func(m *scenes.Material) { m.IOR = 2.4 },
	"specular":  func(m *scenes.Material) { m.Specular = &scenes.Specular{Factor: 0.6, Color: mgl32.Vec3{9, 2, 0}} },
	"clearcoat": func(m *scenes.Material) { m.Clearcoat = scenes.Clearcoat{Factor: 0.9, Roughness: 0.3} },
	"sheen":     func(m *scenes.Material) { m.Sheen = scenes.Sheen{Color: mgl32.Vec3{1, 0.5, 0}, Roughness: 0.6} },
	"specular-glossiness": func(m *scenes.Material) {
		m.Metallic, m.SpecularGlossiness = 1, &scenes.SpecularGlossiness{Specular: mgl32.Vec3{0.5, 0.2, 0.1}, Glossiness: 0.4}
	},
	"transmission": func(m *scenes.Material) { m.IOR, m.Transmission.Factor = 1.4, 0.7 },
}

func extended(extend ...func(*scenes.Material)) *scenes.Material {
	material := matte(0.5)
	material.Roughness = 0.5
	for _, change := range extend {
		change(material)
	}
	return material
}

// litFromBothSides has a light of each kind, and one below the floor.
func litFromBothSides(material *scenes.Material) *scenes.Scene {
	scene := floorScene(
		pointLight(mgl32.Vec3{0.3, 1, -2}, 3, 6), spotLight(mgl32.Vec3{-1, 2, 1}, down, 4, 30), pointLight(mgl32.Vec3{0, -1.5, -1}, 1, 0),
		scenes.Light{Kind: scenes.DirectionalLight, Direction: mgl32.Vec3{0.6, -0.8, 0}, Color: white, Intensity: 0.5},
	)
	scene.Instances[0].Material = material
	return scene
}

func TestExtensionsMatchTheReferenceInEveryMode(t *testing.T) {
	view := facingOrigin(mgl32.Vec3{0, 2, 3}).View(40, 30)
	for name, extend := range extensions {
		t.Run(name, func(t *testing.T) {
			material := extended(extend)
			scene := litFromBothSides(material)
			picture := drawInEveryMode(t, scene, plainConfig(), view)
			var change float64
			for i := 5 * view.Width; i < view.Width*view.Height; i++ {
				point, _ := floorPoint(view, i%view.Width, i/view.Width)
				point.Roughness = 0.5
				plain := lighting.Reference(point, scene.Lights)
				point.Extensions = material
				want := lighting.Reference(point, scene.Lights)
				expectLinear(t, picture, i%view.Width, i/view.Width, want)
				change = max(change, math.Abs(encode(want[0])-encode(plain[0])))
			}
			if change < 8 {
				t.Errorf("the test shows little: the extension changes a pixel by %.1f at most", change)
			}
		})
	}
}

func TestExtensionMapsAreReadFromTheirChannels(t *testing.T) {
	// The sRGB value 188 is 0.503, and the linear values 102, 153 and 204 are 0.4, 0.6 and 0.8.
	data, tint := solid(color.NRGBA{102, 153, 0, 204}), solid(color.NRGBA{188, 255, 0, 102})
	tinted, view := mgl32.Vec3{0.503, 1, 0}, facingOrigin(mgl32.Vec3{0, 2, 3}).View(24, 18)
	for _, pair := range [][2]func(*scenes.Material){{
		func(m *scenes.Material) {
			m.IOR, m.Specular = 3, &scenes.Specular{Factor: 1, Color: white, Texture: data, ColorTexture: tint}
			m.Clearcoat = scenes.Clearcoat{Factor: 1, Roughness: 0.5, Texture: data, RoughnessTexture: data}
			m.Sheen = scenes.Sheen{Color: white, Roughness: 1, ColorTexture: tint, RoughnessTexture: data}
			m.Transmission.Factor, m.Transmission.Texture = 1, data
			m.Volume = scenes.Volume{Thickness: 0.005, ThicknessTexture: data, AttenuationColor: white.Mul(0.5), AttenuationDistance: 1}
		},
		func(m *scenes.Material) {
			m.IOR, m.Specular = 3, &scenes.Specular{Factor: 0.8, Color: tinted}
			m.Clearcoat, m.Sheen = scenes.Clearcoat{Factor: 0.4, Roughness: 0.3}, scenes.Sheen{Color: tinted, Roughness: 0.8}
			m.Transmission.Factor, m.Volume = 0.4, scenes.Volume{Thickness: 0.003, AttenuationColor: white.Mul(0.5), AttenuationDistance: 1}
		},
	}, {
		func(m *scenes.Material) {
			m.SpecularGlossiness = &scenes.SpecularGlossiness{Specular: white.Mul(0.5), Glossiness: 1, Texture: tint}
		},
		func(m *scenes.Material) {
			m.SpecularGlossiness = &scenes.SpecularGlossiness{Specular: tinted.Mul(0.5), Glossiness: 0.4}
		},
	}} {
		got, want := draw(t, upload(t, litFromBothSides(extended(pair[0]))), plainConfig(), view), draw(t, upload(t, litFromBothSides(extended(pair[1]))), plainConfig(), view)
		for i := range got.Pix {
			if max(got.Pix[i], want.Pix[i])-min(got.Pix[i], want.Pix[i]) > 1 {
				t.Fatalf("byte %d is %d with maps, and %d with factors", i, got.Pix[i], want.Pix[i])
			}
		}
	}
}

func TestNoExtensionMakesOrLosesEnergyInAFurnace(t *testing.T) {
	config := plainConfig()
	config.Background = [3]uint8{188, 188, 188} // what glass shows of the furnace
	for name, extend := range extensions {
		t.Run(name, func(t *testing.T) {
			for _, roughness := range []float32{0, 0.5, 1} {
				material := extended(extend)
				material.BaseColor, material.Roughness = mgl32.Vec4{1, 1, 1, 1}, roughness
				material.Sheen.Roughness, material.Clearcoat.Roughness = roughness, roughness
				scene := sceneOf(place(shapes.Sphere(32), material, mgl32.Vec3{}, 1))
				scene.Environment = uniformSky(0.503)
				picture := draw(t, upload(t, scene), config, plan(1, 32))
				// Red is the strongest channel of every tint, and so loses nothing.
				for i := 0; i < len(picture.Pix); i += 4 {
					if texel := picture.Pix[i:][:3]; texel[0] < 187 || max(texel[0], texel[1], texel[2]) > 189 {
						t.Fatalf("at roughness %g pixel %d is %v in a furnace of 188", roughness, i/4, texel)
					}
				}
			}
		})
	}
}

func clearGlass() *scenes.Material {
	glass := matte(1)
	glass.Roughness, glass.Transmission.Factor, glass.Specular = 0, 1, &scenes.Specular{}
	return glass
}

// halves is a floor that is black left of x = 0, and white to its right.
func halves() scenes.Instance { return sheet(unlit(mgl32.Vec4{1, 1, 1, 1}), mgl32.Vec3{10, -1, 0}, 20) }

func TestAVolumeAbsorbsByItsScaledThickness(t *testing.T) {
	glass := clearGlass()
	glass.Specular, glass.Volume = nil, scenes.Volume{Thickness: 0.5, AttenuationColor: mgl32.Vec3{0.5, 1, 0}, AttenuationDistance: 1}
	veil := unlit(mgl32.Vec4{1, 0, 0, 0.5})
	veil.AlphaMode = scenes.AlphaBlend
	scene := sceneOf(sheet(glass, mgl32.Vec3{}, 4), halves(), sheet(veil, mgl32.Vec3{0, -0.5, 2}, 4))
	picture := draw(t, upload(t, scene), plainConfig(), plan(1, 16))
	// Two metres leave a quarter of the red, after the surface has reflected 4%.
	expectLinear(t, picture, 12, 4, mgl64.Vec3{0.24, 0.96, 0})
	expectLinear(t, picture, 12, 12, mgl64.Vec3{0.24, 0.48, 0})
	expectLinear(t, picture, 4, 4, grey(0))
}

func TestAVolumeRefractsBySnellsLaw(t *testing.T) {
	const tilt, thickness, pixels = math.Pi / 4, 1.0, 200
	glass := clearGlass()
	glass.Volume.Thickness = thickness / 4
	pane := sheet(glass, mgl32.Vec3{}, 4)
	pane.Transform = mgl32.Translate3D(0, 2, 0).Mul4(mgl32.HomogRotate3DZ(tilt)).Mul4(pane.Transform)
	picture := draw(t, upload(t, sceneOf(pane, halves())), plainConfig(), plan(2, pixels))
	// The pane faces towards −X, so rays bend towards +X.
	edge := int(pixels / 2 * (1 - thickness*math.Sin(tilt-math.Asin(math.Sin(tilt)/scenes.DefaultIOR))))
	expectLinear(t, picture, edge-2, pixels/2, grey(0))
	expectLinear(t, picture, edge+2, pixels/2, grey(1))
}

func TestRoughGlassBlursUnlessItsIndexIsOne(t *testing.T) {
	for ior, blurs := range map[float32]bool{1: false, 1.5: true} {
		glass := clearGlass()
		glass.Roughness, glass.IOR = 0.6, ior
		picture := draw(t, upload(t, sceneOf(sheet(glass, mgl32.Vec3{}, 4), halves())), plainConfig(), plan(1, 64))
		if dark, light := picture.NRGBAAt(29, 32).R, picture.NRGBAAt(34, 32).R; dark > 60 != blurs || light < 245 != blurs {
			t.Errorf("at an index of %g the sides of an edge are %d and %d", ior, dark, light)
		}
	}
}

func TestLayeredSurfacesCastShadowsAndGlassDoesNot(t *testing.T) {
	config := plainConfig()
	config.Shadows = true
	for name, want := range map[string]float64{"clearcoat": 0, "transmission": matteUnderOneCandela} {
		scene := floorScene(pointLight(up, 1, 0))
		scene.Instances = append(scene.Instances, sheet(extended(extensions[name]), mgl32.Vec3{0, 0.5, 0}, 0.2))
		view := plan(1, 17)
		view.Near = 49.9 // below the caster
		expectLinear(t, draw(t, upload(t, scene), config, view), 8, 8, grey(want))
	}
}

// A film whose index is the root of the base's cancels the reflection of light four
// times as long as its optical thickness, and leaves that of light twice as long.
func TestAThinFilmIsAnAntiReflectionCoating(t *testing.T) {
	const green = 550
	ior := float32(math.Sqrt(scenes.DefaultIOR))
	for waves, want := range map[float32]float64{0: 0.04, 0.25: 0, 0.5: 0.04} {
		material := matte(0)
		material.Roughness, material.Iridescence = 0, scenes.Iridescence{Factor: 1, IOR: ior, MaxThickness: waves * green / ior}
		scene := sceneOf(sheet(material, mgl32.Vec3{}, 2))
		scene.Environment = uniformSky(1)
		if got := float64(draw(t, upload(t, scene), plainConfig(), plan(1, 1)).Pix[1]); math.Abs(got-encode(want)) > 3 {
			t.Errorf("a film of %g waves reflects green as %g, want %.1f", waves, got, encode(want))
		}
	}
}

func TestAThinFilmMakesNoEnergyInAFurnace(t *testing.T) {
	for _, metallic := range []float32{0, 1} {
		material := matte(1)
		material.Metallic, material.Roughness, material.Iridescence = metallic, 0.3, scenes.Iridescence{Factor: 1, IOR: 1.8, MaxThickness: 400}
		scene := sceneOf(place(shapes.Sphere(32), material, mgl32.Vec3{}, 2))
		scene.Environment = uniformSky(0.503)
		picture := draw(t, upload(t, scene), plainConfig(), plan(1.4, 32))
		for i := 0; i < len(picture.Pix); i += 4 {
			if brightest := max(picture.Pix[i], picture.Pix[i+1], picture.Pix[i+2]); brightest < 187 || brightest > 189 {
				t.Fatalf("pixel %d is %v in a furnace of 188", i/4, picture.Pix[i:][:3])
			}
		}
	}
}
