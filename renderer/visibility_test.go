package renderer

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"driftview/internal/framegraph"
	"driftview/internal/gpu/gputest"
	"driftview/scenes"
	"driftview/scenes/shapes"
)

var visibilities = map[Visibility]string{AutoVisibility: "auto", DirectDraws: "direct", FrustumCulling: "frustum", OcclusionCulling: "occlusion"}

// inEveryVisibility makes a canvas for each kind of visibility, and returns what
// draws a frame on them all and checks that they agree.
func inEveryVisibility(t *testing.T, r *Renderer, config RendererConfig, width, height int) func(name string, view scenes.View) []byte {
	t.Helper()
	canvases := map[Visibility]*Canvas{}
	for config.Visibility = range visibilities {
		canvases[config.Visibility] = gputest.Must(r.NewCanvas(config, width, height))
		t.Cleanup(canvases[config.Visibility].Close)
	}
	return func(name string, view scenes.View) []byte {
		t.Helper()
		truth := gputest.Must(canvases[DirectDraws].Render(view))
		for _, visibility := range []Visibility{FrustumCulling, OcclusionCulling, AutoVisibility} {
			expectSameBytes(t, name+" with "+visibilities[visibility], gputest.Must(canvases[visibility].Render(view)), truth)
		}
		return truth.Pix
	}
}

func thin(topology scenes.Topology, positions ...mgl32.Vec3) *scenes.Mesh {
	mesh := &scenes.Mesh{Topology: topology, Positions: positions, Bounds: scenes.BoundsOf(positions)}
	for i := range positions {
		mesh.Indices = append(mesh.Indices, uint32(i))
	}
	return mesh
}

// jumble has every layer and topology, mirrored instances, a mesh in chunks, and
// pairs of instances that tie in depth everywhere.
func jumble(random *rand.Rand, count int) *scenes.Scene {
	masked, blended := matte(0.3), unlit(mgl32.Vec4{0, 1, 0, 0.5})
	masked.AlphaMode, blended.AlphaMode = scenes.AlphaMask, scenes.AlphaBlend
	materials := []*scenes.Material{matte(0.9), matte(0.1), unlit(mgl32.Vec4{1, 0, 0, 1}), masked, blended, extended(extensions["ior"])}
	ends := []mgl32.Vec3{{}, {1, 0.5, 0}}
	kinds := []*scenes.Mesh{shapes.Box(), shapes.Box(), shapes.Plane(), thin(scenes.Lines, ends...), thin(scenes.Points, ends...)}
	scene := floorScene(pointLight(mgl32.Vec3{1, 6, 2}, 60, 0))
	scene.Instances = append(scene.Instances, place(shapes.Sphere(96), materials[0], mgl32.Vec3{}, 5))
	for range count {
		at := mgl32.Vec3{random.Float32()*16 - 8, float32(random.IntN(3)), random.Float32()*16 - 8}
		instance := place(kinds[random.IntN(len(kinds))], nil, at, []float32{0.2, 1, 2, -1}[random.IntN(4)])
		for range 1 + random.IntN(2) {
			instance.Material = materials[random.IntN(3+3*random.IntN(2))]
			scene.Instances = append(scene.Instances, instance)
		}
	}
	return scene
}

func TestVisibilityNeverChangesThePicture(t *testing.T) {
	// The larger scene is drawn grouped by mesh and material.
	for count, shading := range map[int]Shading{120: ForwardShading, 800: ComputeShading} {
		random, config := rand.New(rand.NewPCG(uint64(count), 6)), plainConfig()
		config.Shading, config.Shadows, config.Samples = shading, count < 800, 2
		frame := inEveryVisibility(t, upload(t, jumble(random, count)), config, 131, 70)
		for cut := range 8 {
			from := mgl32.Vec3{random.Float32()*20 - 10, random.Float32() * 4, random.Float32()*20 - 10}
			camera := facingOrigin(from)
			switch cut % 4 {
			case 1:
				camera.OrthoHeight = 6
			case 2:
				camera.Near, camera.Far = 2, 11
			}
			frame(fmt.Sprint("cut ", cut, " of ", count), camera.View(131, 70))
		}
	}
}

// The smaller sheet comes first, so it loses the tie, though it is drawn a phase
// after the larger one once the camera has passed the lid.
func TestASurfaceThatWasHiddenStillLosesItsTies(t *testing.T) {
	square, red, blue := shapes.Plane(), unlit(mgl32.Vec4{1, 0, 0, 1}), unlit(mgl32.Vec4{0, 0, 1, 1})
	scene := sceneOf(place(square, red, mgl32.Vec3{}, 1), place(square, blue, mgl32.Vec3{}, 8), place(square, red, mgl32.Vec3{0, 60, 0}, 3))
	frame := inEveryVisibility(t, upload(t, scene), plainConfig(), 64, 64)
	below, above := plan(4, 64), plan(4, 64)
	above.Position[1] = 70
	for _, step := range []struct {
		view scenes.View
		red  byte
	}{{above, 255}, {above, 255}, {below, 0}} {
		if got := frame("sheets", step.view)[4*(32*64+32)]; got != step.red {
			t.Errorf("from a height of %g the middle has a red of %d", step.view.Position[1], got)
		}
	}
}

func TestCullingASceneWithNothingSolid(t *testing.T) {
	veil := unlit(mgl32.Vec4{1, 1, 1, 0.5})
	veil.AlphaMode = scenes.AlphaBlend
	frame := inEveryVisibility(t, upload(t, sceneOf(sheet(veil, mgl32.Vec3{}, 2))), plainConfig(), 1, 1)
	if got := frame("a veil", plan(1, 1))[0]; got != 188 {
		t.Errorf("half of white is %d", got)
	}
}

func TestLinesAndPointsWithoutNormalsAreUnlitAndOnePixelWide(t *testing.T) {
	line := thin(scenes.Lines, mgl32.Vec3{-9, 0, 0.5}, mgl32.Vec3{9, 0, 0.5})
	dot := thin(scenes.Points, mgl32.Vec3{-1.5, 0, -2.5})
	lit := thin(scenes.Points, mgl32.Vec3{2.5, 0, 2.5})
	lit.Normals = []mgl32.Vec3{up}
	scene := sceneOf(place(line, matte(0.5), mgl32.Vec3{}, 1), place(dot, matte(0.2), mgl32.Vec3{}, 1), place(lit, matte(0.5), mgl32.Vec3{}, 1))
	scene.Lights = []scenes.Light{pointLight(mgl32.Vec3{2.5, 1, 2.5}, 1, 0)}
	r, config := upload(t, scene), plainConfig()
	config.Shadows = true
	for _, config.Shading = range []Shading{ComputeShading, ForwardShading} {
		picture := draw(t, r, config, plan(8, 8))
		for i := range 64 {
			want := map[int]float64{1*8 + 2: 0.2, 6*8 + 6: matteUnderOneCandela}[i]
			if i/8 == 4 {
				want = 0.5
			}
			expectLinear(t, picture, i%8, i/8, mgl64.Vec3{want, want, want})
		}
	}
}

// BenchmarkHiddenInstances draws 100,000 spheres of four materials, nine tenths of
// them behind a wall. The targets are 0.5 ms of CPU a frame, and half the GPU time with occlusion.
func BenchmarkHiddenInstances(b *testing.B) {
	const columns, rows, sheets, width, height = 125, 80, 10, 1920, 1080
	ball, materials := shapes.Sphere(12), []*scenes.Material{matte(0.2), matte(0.4), matte(0.6), matte(0.8)}
	scene := sceneOf(place(shapes.Box(), matte(0.5), mgl32.Vec3{0, 0, -101}, 200))
	for i := range columns * rows * sheets {
		at := mgl32.Vec3{float32(i%columns - columns/2), float32(i/columns%rows - rows/2), float32(i/(columns*rows)+1-sheets) * 3}
		scene.Instances = append(scene.Instances, place(ball, materials[i%len(materials)], at, 0.8))
	}
	scene.Environment = uniformSky(1)
	r, config := gputest.Must(New(gputest.Open(b), scene)), plainConfig()
	defer r.Close()
	for config.Visibility = AutoVisibility; config.Visibility <= OcclusionCulling; config.Visibility++ {
		b.Run(visibilities[config.Visibility], func(b *testing.B) {
			canvas := gputest.Must(r.NewCanvas(config, width, height))
			defer canvas.Close()
			var cpu, device []float64
			for b.Loop() {
				view := facingOrigin(mgl32.Vec3{float32(len(cpu)%100) / 10, 0, 80}).View(width, height)
				times := gputest.Must(canvas.Draw(view, framegraph.ByStage))
				var sum float64
				for _, span := range times.GPU {
					sum += span.Milliseconds
				}
				cpu, device = append(cpu, times.CPU.Seconds()*1000), append(device, sum)
			}
			b.ReportMetric(slices.Sorted(slices.Values(cpu))[len(cpu)/2], "cpu-ms")
			b.ReportMetric(slices.Sorted(slices.Values(device))[len(device)/2], "gpu-ms")
		})
	}
}
