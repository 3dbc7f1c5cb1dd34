package renderer

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"driftview/lighting"
	"driftview/scenes"
	"driftview/scenes/shapes"
)

func solid(c color.NRGBA) *scenes.Texture {
	pixels := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	pixels.SetNRGBA(0, 0, c)
	return scenes.NewTexture(pixels)
}

func sceneOf(instances ...scenes.Instance) *scenes.Scene { return &scenes.Scene{Instances: instances} }

func uniformSky(radiance float32) *scenes.Environment {
	return &scenes.Environment{Width: 16, Height: 8, Radiance: slices.Repeat([]mgl32.Vec3{white.Mul(radiance)}, 16*8)}
}

// eachShading draws the scene from above with both ways of carrying a material to the lights.
func eachShading(t *testing.T, scene *scenes.Scene, check func(picture *image.NRGBA)) {
	t.Helper()
	r, config := upload(t, scene), plainConfig()
	for _, config.Shading = range []Shading{ComputeShading, ForwardShading} {
		check(draw(t, r, config, plan(1, 16)))
	}
}

func TestEveryMapIsReadInItsOwnEncoding(t *testing.T) {
	material := scenes.NewMaterial()
	material.BaseColor, material.Emissive = mgl32.Vec4{1, 0.5, 1, 1}, mgl32.Vec3{0, 0, 0.4}
	material.BaseColorTexture = solid(color.NRGBA{188, 255, 0, 255}) // 0.503 when decoded
	material.EmissiveTexture = solid(color.NRGBA{255, 255, 188, 255})
	material.MetallicRoughnessTexture = solid(color.NRGBA{0, 153, 51, 255})
	scene := sceneOf(sheet(material, mgl32.Vec3{}, 2))
	scene.Instances[0].Mesh.Colors = slices.Repeat([]mgl32.Vec4{{0.8, 1, 1, 1}}, len(scene.Instances[0].Mesh.Positions))
	scene.Lights = []scenes.Light{pointLight(mgl32.Vec3{0.4, 1, 0}, 3, 0)}
	point, _ := floorPoint(plan(1, 16), 8, 8)
	point.BaseColor, point.Roughness, point.Metallic = mgl64.Vec3{0.503 * 0.8, 0.5, 0}, 0.6, 0.2
	eachShading(t, scene, func(picture *image.NRGBA) {
		expectLinear(t, picture, 8, 8, lighting.Reference(point, scene.Lights).Add(mgl64.Vec3{0, 0, 0.4 * 0.503}))
	})
}

// In glTF a normal map's red is along U, and its green against V.
func TestNormalMapsTiltTheSameWayWithAndWithoutTangents(t *testing.T) {
	for _, mirror := range []float32{1, -1} {
		for _, withTangents := range []bool{false, true} {
			mesh := &scenes.Mesh{
				Positions: []mgl32.Vec3{{-9, 0, -9}, {-9, 0, 20}, {20, 0, -9}}, Indices: []uint32{0, 1, 2},
				Normals: []mgl32.Vec3{up, up, up}, UVs: [2][]mgl32.Vec2{{{0, 0}, {0, 1}, {1, 0}}},
			}
			if mesh.Bounds = scenes.BoundsOf(mesh.Positions); withTangents {
				mesh.Tangents = slices.Repeat([]mgl32.Vec4{{1, 0, 0, 1}}, 3)
			}
			material := matte(0.5)
			material.NormalTexture = solid(color.NRGBA{191, 166, 230, 255})
			scene := sceneOf(scenes.Instance{Mesh: mesh, Material: material, Transform: mgl32.Scale3D(mirror, 1, 1)})
			scene.Lights = []scenes.Light{pointLight(mgl32.Vec3{1, 2, -1.5}, 25, 0)}
			point, _ := floorPoint(plan(1, 16), 8, 8)
			point.Normal = mgl64.Vec3{float64(mirror) * (191 - 127.5), 230 - 127.5, -(166 - 127.5)}.Normalize()
			eachShading(t, scene, func(picture *image.NRGBA) { expectLinear(t, picture, 8, 8, lighting.Reference(point, scene.Lights)) })
		}
	}
}

func TestBackFacesAreCulledOrLitFromTheirOwnSide(t *testing.T) {
	for _, doubleSided := range []bool{false, true} {
		for _, keepNormals := range []bool{false, true} {
			scene := floorScene(pointLight(up, 1, 0))
			floor := &scene.Instances[0]
			floor.Transform, floor.Material.DoubleSided = mgl32.HomogRotate3DX(math.Pi).Mul4(mgl32.Scale3D(3, 3, 3)), doubleSided
			if !keepNormals {
				floor.Mesh.Normals = nil
			}
			eachShading(t, scene, func(picture *image.NRGBA) {
				expectLinear(t, picture, 8, 8, grey(float64(flag(doubleSided))*matteUnderOneCandela))
			})
		}
	}
}

func TestAlphaModes(t *testing.T) {
	layer := func(mode scenes.AlphaMode, color mgl32.Vec4, height float32) scenes.Instance {
		material := unlit(color)
		material.AlphaMode = mode
		return sheet(material, mgl32.Vec3{0, height, 0}, 2)
	}
	scene := sceneOf(
		layer(scenes.AlphaBlend, mgl32.Vec4{1, 0, 0, 0.25}, 3),
		layer(scenes.AlphaBlend, mgl32.Vec4{0, 1, 0, 0.5}, 2),
		layer(scenes.AlphaMask, mgl32.Vec4{1, 1, 1, 0.49}, 4),
		layer(scenes.AlphaMask, mgl32.Vec4{0, 0, 1, 0.5}, 1),
		layer(scenes.AlphaBlend, mgl32.Vec4{1, 1, 1, 0.5}, 0.5),
		layer(scenes.AlphaOpaque, mgl32.Vec4{1, 1, 1, 0}, 0),
	)
	eachShading(t, scene, func(picture *image.NRGBA) { expectLinear(t, picture, 8, 8, mgl64.Vec3{0.25, 0.375, 0.375}) })
}

func TestASolidModelExportedAsBlendedHidesItsOwnBack(t *testing.T) {
	material := unlit(mgl32.Vec4{1, 1, 1, 1})
	material.AlphaMode = scenes.AlphaBlend
	mesh := shapes.Merge(shapes.Part{Mesh: shapes.Plane(), Transform: mgl32.Translate3D(0, 1, 0)}, shapes.Part{Mesh: shapes.Plane(), Transform: mgl32.Ident4()})
	for _, position := range mesh.Positions {
		mesh.Colors = append(mesh.Colors, mgl32.Vec4{position.Y(), 0, 1 - position.Y(), 1})
	}
	eachShading(t, sceneOf(place(mesh, material, mgl32.Vec3{}, 2)), func(picture *image.NRGBA) { expectLinear(t, picture, 8, 8, mgl64.Vec3{1, 0, 0}) })
}

func TestMipmapsAverageInLinearLight(t *testing.T) {
	checks := image.NewNRGBA(image.Rect(0, 0, 256, 256))
	for i := range 256 * 256 {
		level := uint8(255 * ((i + i/256) % 2))
		checks.SetNRGBA(i%256, i/256, color.NRGBA{level, level, level, 255})
	}
	material := unlit(mgl32.Vec4{1, 1, 1, 1})
	material.BaseColorTexture = scenes.NewTexture(checks)
	eachShading(t, sceneOf(sheet(material, mgl32.Vec3{}, 1.1)), func(picture *image.NRGBA) { expectLinear(t, picture, 5, 9, grey(0.5)) })
}

func TestTrianglesSmallerThanAPixelReadTheRightMipmap(t *testing.T) {
	stripes := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	stripes.SetNRGBA(1, 0, color.NRGBA{255, 255, 255, 255})
	material, ball := unlit(mgl32.Vec4{1, 1, 1, 1}), shapes.Sphere(64)
	material.BaseColorTexture, ball.UVs[0] = scenes.NewTexture(stripes), slices.Repeat([]mgl32.Vec2{{0.75, 0.5}}, len(ball.Positions))
	eachShading(t, sceneOf(place(ball, material, mgl32.Vec3{}, 1.5)), func(picture *image.NRGBA) {
		for i := range 16 * 16 {
			expectLinear(t, picture, i%16, i/16, grey(1))
		}
	})
}

func TestWhiteSurfacesVanishInAFurnace(t *testing.T) {
	for _, metallic := range []float32{0, 1} {
		for _, roughness := range []float32{0, 0.5, 1} {
			material := matte(1)
			material.Metallic, material.Roughness = metallic, roughness
			scene := sceneOf(place(shapes.Sphere(64), material, mgl32.Vec3{}, 1))
			scene.Environment = uniformSky(0.5)
			eachShading(t, scene, func(picture *image.NRGBA) {
				for x := range 8 {
					expectLinear(t, picture, x, 8, grey(0.5))
				}
			})
		}
	}
}

func TestOcclusionAndRotationActOnTheEnvironment(t *testing.T) {
	// Only the half of the sky towards +X shines.
	sky := uniformSky(0)
	for i := range sky.Radiance {
		if i%sky.Width >= sky.Width/2 {
			sky.Radiance[i] = white
		}
	}
	mirror := matte(1)
	mirror.Metallic, mirror.Roughness, mirror.OcclusionTexture = 1, 0, solid(color.NRGBA{R: 102, A: 255})
	scene := sceneOf(place(shapes.Sphere(64), mirror, mgl32.Vec3{}, 1))
	scene.Environment = sky
	r, config := upload(t, scene), plainConfig()
	picture := draw(t, r, config, plan(1, 17))
	expectLinear(t, picture, 14, 8, grey(0.4))
	expectLinear(t, picture, 2, 8, grey(0))

	config.EnvironmentRotation, config.EnvironmentIntensity = 90, 2 // +X turns to −Z, the top of the plan
	picture = draw(t, r, config, plan(1, 17))
	expectLinear(t, picture, 8, 2, grey(0.8))
	expectLinear(t, picture, 8, 14, grey(0))
}

func TestCullingChunksChangesNothing(t *testing.T) {
	scene := sceneOf(place(shapes.Sphere(256), matte(0.8), mgl32.Vec3{}, 2))
	scene.Lights = []scenes.Light{pointLight(mgl32.Vec3{1, 4, 0}, 20, 0)}
	r := upload(t, scene)
	whole := draw(t, r, plainConfig(), plan(2, 64))
	part := draw(t, r, plainConfig(), plan(2, 64).Window(image.Rect(24, 24, 40, 40)))
	for i := range 16 * 16 {
		if got, want := part.NRGBAAt(i%16, i/16).R, whole.NRGBAAt(24+i%16, 24+i/16).R; want == 0 || max(got, want)-min(got, want) > 1 {
			t.Fatalf("pixel %d of the window is %d, and %d in the whole", i, got, want)
		}
	}
}
