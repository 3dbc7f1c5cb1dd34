package app

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/internal/gpu"
	"driftview/internal/gpu/gputest"
	"driftview/internal/picturediff"
	"driftview/internal/testkit"
	"driftview/scenes"
	"driftview/scenes/shapes"
)

func TestTilesFitTheLimitAndStayOnTheLightGrid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.IntRange(1, maxPictureSide)
		size, glass := image.Pt(side.Draw(t, "width"), side.Draw(t, "height")), rapid.Bool().Draw(t, "glass")
		limit := limitOf(gpu.Adapter{MaxImageSize: rapid.IntRange(4096, 32768).Draw(t, "side"), Memory: rapid.IntRange(1, 1<<18).Draw(t, "MiB") << 20})
		cut := newTiling(size, limit, glass)
		if window := cut.window(image.Point{}); !limit.holds(window.Size()) || cut.tile.X*cut.tile.Y == 0 {
			t.Fatalf("%+v does not fit %+v", cut, limit)
		}
		for _, axis := range [][3]int{{size.X, cut.tile.X, cut.margin.X}, {size.Y, cut.tile.Y, cut.margin.Y}} {
			if length, tile, margin := axis[0], axis[1], axis[2]; tile < length && (margin == 0 || tile%32 != 0 || margin%32 != 0) {
				t.Fatalf("%d pixels are cut into tiles of %d with margins of %d", length, tile, margin)
			}
		}
	})
}

func placed(mesh *scenes.Mesh, material *scenes.Material, center mgl32.Vec3, size float32) scenes.Instance {
	return scenes.Instance{Mesh: mesh, Material: material, Transform: mgl32.Translate3D(center.Elem()).Mul4(mgl32.Scale3D(size, size, size))}
}

// yard is a floor with things on it, which fills the picture.
func yard() *scenes.Scene {
	paint := scenes.NewMaterial()
	paint.Metallic, paint.Roughness = 0, 0.4
	scene := &scenes.Scene{
		Instances: []scenes.Instance{placed(shapes.Plane(), paint, mgl32.Vec3{}, 14)},
		Lights:    []scenes.Light{{Kind: scenes.DirectionalLight, Direction: mgl32.Vec3{0.8, -0.6, 0}, Color: mgl32.Vec3{1, 1, 1}, Intensity: 2}},
		Cameras:   []scenes.Camera{scenes.Camera{Position: mgl32.Vec3{0.1, 6, 4}, YFov: 0.8}.Aimed(mgl32.Vec3{0, -6, -4}, worldUp)},
	}
	for i := range 12 {
		scene.Instances = append(scene.Instances, placed(shapes.Torus(0.15, 16), paint, mgl32.Vec3{float32(i%4)*1.7 - 2.6, 0.4, float32(i/4)*1.7 - 2}, 1.2))
	}
	return scene
}

func scattered(count int) (points []mgl32.Vec3) {
	random := rand.New(rand.NewPCG(1, 2))
	for range count {
		points = append(points, mgl32.Vec3{8*random.Float32() - 4, random.Float32(), 6*random.Float32() - 3})
	}
	return points
}

func withLinesAndPoints(scene *scenes.Scene) {
	for topology, count := range []int{scenes.Lines: 60, scenes.Points: 3000} {
		mesh := &scenes.Mesh{Topology: scenes.Topology(topology), Positions: scattered(count), Bounds: scenes.Around(mgl32.Vec3{}, 4)}
		for i := range count {
			mesh.Indices = append(mesh.Indices, uint32(i))
		}
		if count > 0 {
			scene.Instances = append(scene.Instances, placed(mesh, scenes.NewMaterial(), mgl32.Vec3{}, 1))
		}
	}
}

// withSplats adds long ones, many of which reach into tiles far from their centres.
func withSplats(scene *scenes.Scene) {
	var splats []scenes.Splat
	for i, position := range scattered(150) {
		splat := scenes.Splat{Position: position, Scale: mgl32.Vec3{0.7, 0.2, 0.04}, Rotation: mgl32.QuatRotate(float32(i), worldUp), Opacity: 0.6}
		splat.SH[0] = position.Mul(0.5)
		splats = append(splats, splat)
	}
	scene.Splats = []scenes.SplatObject{{Cloud: scenes.CloudOf(splats, 0), Transform: mgl32.Ident4()}}
}

// withGlass adds a ball across the tiles' corners, which shows what lies in other tiles.
func withGlass(scene *scenes.Scene) {
	glass := scenes.NewMaterial()
	glass.Metallic, glass.Roughness, glass.Transmission.Factor, glass.Volume.Thickness = 0, 0, 1, 0.3
	scene.Instances = append(scene.Instances, placed(shapes.Sphere(32), glass, mgl32.Vec3{0, 1.5, 1}, 2.5))
}

func withVeil(scene *scenes.Scene) {
	veil := scenes.NewMaterial()
	veil.AlphaMode, veil.BaseColor = scenes.AlphaBlend, mgl32.Vec4{0.2, 0.4, 1, 0.5}
	scene.Instances = append(scene.Instances, placed(shapes.Plane(), veil, mgl32.Vec3{0, 0.5, 0}, 4))
}

func TestATiledPictureEqualsOneDrawnWhole(t *testing.T) {
	device := gputest.Open(t)
	for _, test := range []struct {
		name     string
		add      func(*scenes.Scene)
		settings map[string]string
	}{
		{"lights and shadows", nil, map[string]string{"add_lights": "40", "shadow_slots": "3", "samples": "2"}},
		{"lines and points", withLinesAndPoints, map[string]string{"samples": "4"}},
		{"splats as quads", withSplats, map[string]string{"splat_raster": "quads"}},
		{"splats as tiles", withSplats, map[string]string{"splat_raster": "tiles"}},
		{"relit splats", withSplats, map[string]string{"relight": "true", "add_lights": "10"}},
		{"splats among blended meshes", func(s *scenes.Scene) { withSplats(s); withVeil(s) }, nil},
		{"glass", withGlass, nil},
		{"a legend in a viewport", nil, map[string]string{"show": "lights", "add_lights": "40", "lighting_mode": "clustered", "viewport": "21,9,370,275", "background": "#102030"}},
		{"depth", nil, map[string]string{"show": "depth"}},
		{"transparent and orthographic", nil, map[string]string{"no_background": "true", "camera_orthographic": "true", "camera_index": "none", "viewport": "0,130,401,150"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			scene := yard()
			if test.add != nil {
				test.add(scene)
			}
			easel := easelFor(t, device, scene, image.Pt(401, 303), test.settings)
			tiled, whole, strips := tiledAndWhole(t, easel)

			// Rounding may change a level, or move an edge across a lone sample. A seam is 150 pixels or more.
			changed := 0
			for i := 0; i < len(whole.Pix); i += 4 {
				if !slices.EqualFunc(tiled.Pix[i:i+4], whole.Pix[i:i+4], func(a, b uint8) bool { return max(a, b)-min(a, b) <= 1 }) {
					changed++
				}
			}
			if differing := picturediff.Between(tiled, whole).Pixels; strips < 2 || changed > 40 || differing > 600 {
				t.Errorf("in %d strips %d pixels differ, %d of them by more than a level", strips, differing, changed)
			}
		})
	}
}

func tiledAndWhole(t *testing.T, easel *Easel) (tiled, whole *image.NRGBA, strips int) {
	shot := easel.stage.Shots[0]
	easel.limit.side, tiled = 256, image.NewNRGBA(image.Rectangle{Max: shot.Size})
	for strip, err := range gputest.Must(easel.paintAnySize(shot)).strips {
		copyPixels(tiled, gputest.Must(strip, err), strip.Rect)
		strips++
	}
	whole = gputest.Must(easel.Paint(shot))
	testkit.SaveOnFailure(t, "tiled", tiled)
	testkit.SaveOnFailure(t, "whole", whole)
	return tiled, whole, strips
}

func TestGlassShowsWhatLiesBeyondItsTile(t *testing.T) {
	device := gputest.Open(t)
	for _, glass := range []struct{ roughness, thickness float32 }{{0.4, 0}, {0.9, 0}, {0.15, 6}} {
		scene := yard()
		withGlass(scene)
		material := scene.Instances[len(scene.Instances)-1].Material
		material.Roughness, material.Volume.Thickness = glass.roughness, glass.thickness
		tiled, whole, _ := tiledAndWhole(t, easelFor(t, device, scene, image.Pt(512, 384), map[string]string{"samples": "2"}))
		if psnr := testkit.PSNR(tiled, whole); psnr < 45 {
			t.Errorf("with glass of %+v the tiles give %.1f dB", glass, psnr)
		}
	}
}
