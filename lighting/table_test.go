package lighting

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/internal/gpu/gputest"
	"driftview/internal/gpuview"
	"driftview/scenes"
)

type dice struct{ *rand.Rand }

func (d dice) between(low, high float32) float32 { return low + (high-low)*d.Float32() }

func (d dice) vector(size float32) mgl32.Vec3 {
	return mgl32.Vec3{d.between(-size, size), d.between(-size, size), d.between(-size, size)}
}

// randomCase puts lights all round a camera, at any scale and some way from the origin.
func randomCase(t *rapid.T) ([]scenes.Light, scenes.View, dice) {
	d := dice{rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))}
	scale := rapid.SampledFrom([]float32{1, 0.01, 100}).Draw(t, "scale")
	origin := d.vector(scale * rapid.SampledFrom([]float32{0, 300}).Draw(t, "offset"))
	camera := scenes.Camera{Position: origin, YFov: d.between(0.2, 2.4), Near: 0.1 * scale, Far: 30 * scale}.Aimed(d.vector(1), d.vector(1))
	if rapid.Bool().Draw(t, "orthographic") {
		camera.OrthoHeight = d.between(2, 20) * scale
	}
	view := camera.View(rapid.IntRange(1, 200).Draw(t, "width"), rapid.IntRange(1, 130).Draw(t, "height"))
	view.Cx += d.between(-20, 20)

	lights := make([]scenes.Light, rapid.IntRange(1, 200).Draw(t, "lights"))
	for i := range lights {
		light := scenes.Light{Position: origin.Add(d.vector(12 * scale)), Color: mgl32.Vec3{1, 1, 1}, Intensity: 1}
		if i%16 != 15 {
			light.Range = d.between(0.2, 9) * scale
		}
		if i%2 == 1 {
			light.Kind, light.Direction = scenes.SpotLight, d.vector(1).Normalize()
			light.OuterCone = min(d.between(0.01, 1.8), math.Pi/2)
		}
		lights[i] = light
	}
	return lights, view, d
}

// assign runs a binner on the device, and returns the set with the table that shaders would read.
func assign(device *gpu.Device, lights []scenes.Light, view scenes.View, config Config) (*Set, *Table) {
	scope := device.NewScope()
	defer scope.Release()
	set := gputest.Must(Upload(scope, lights))
	g, camera := framegraph.New(), gpuview.Camera(view)
	lists := gputest.Must(set.AddPasses(g, scope, config, view.Width, view.Height, g.Uniforms("camera", gpu.BytesOf(&camera))))
	frame := gputest.Must(g.Build(scope))
	gputest.Must(0, lists.SetView(view))
	gputest.Must(0, device.Run(func(cmd *gpu.Commands) { frame.Record(cmd, framegraph.Untimed) }))
	return set, gputest.Must(lists.Table())
}

func TestGPUAndCPUTablesDifferOnlyByRounding(t *testing.T) {
	device := gputest.Open(t)
	rapid.Check(t, func(t *rapid.T) {
		lights, view, _ := randomCase(t)
		config := Config{Mode: rapid.SampledFrom([]Mode{Forward, Tiled, Clustered}).Draw(t, "mode"), TileCapacity: 64}
		set, got := assign(device, lights, view, config)
		tight, loose := newTable(got.grid), newTable(got.grid)
		tight.bin(set.words, view, 0.25)
		loose.bin(set.words, view, 2)
		for i, word := range got.masks {
			if tight.masks[i]&^word != 0 || word&^loose.masks[i] != 0 {
				t.Fatalf("word %d is %032b on the GPU, and between %032b and %032b on the CPU", i, word, tight.masks[i], loose.masks[i])
			}
		}
	})
}

// cellBox gives a cell's pixels in X and Y and its depths in Z.
func cellBox(table *Table, view scenes.View, cell Cell) scenes.Bounds {
	const size = 32
	g := &table.grid
	box := scenes.Bounds{
		Min: mgl32.Vec3{float32(size * cell.Column), float32(size * cell.Row), view.Near},
		Max: mgl32.Vec3{float32(min(size*(cell.Column+1), view.Width)), float32(min(size*(cell.Row+1), view.Height)), view.Far},
	}
	if cell.Slice > 0 {
		box.Min[2] = g.sliceStart(cell.Slice, view.Orthographic)
	}
	if cell.Slice < int(g.Slices)-1 {
		box.Max[2] = g.sliceStart(cell.Slice+1, view.Orthographic)
	}
	return box
}

// behindAFace tells whether a sphere lies wholly behind one of the six faces of the corners.
func behindAFace(corners [8]mgl32.Vec3, center mgl32.Vec3, radius float32) bool {
	var middle mgl32.Vec3
	for _, corner := range corners {
		middle = middle.Add(corner.Mul(1.0 / 8))
	}
	for _, face := range [6][3]int{{4, 0, 6}, {5, 1, 7}, {4, 0, 5}, {6, 2, 7}, {0, 1, 2}, {4, 5, 6}} {
		a := corners[face[0]]
		normal := widen(corners[face[1]].Sub(a)).Cross(widen(corners[face[2]].Sub(a))).Normalize()
		if normal.Dot(widen(middle.Sub(a))) < 0 {
			normal = normal.Mul(-1)
		}
		if normal.Dot(widen(center.Sub(a))) < -float64(radius) {
			return true
		}
	}
	return false
}

// The reference knows nothing of slabs or masks: it tries every light in every cell.
func TestClusterListsAgainstBruteForce(t *testing.T) {
	device := gputest.Open(t)
	rapid.Check(t, func(t *rapid.T) {
		lights, view, d := randomCase(t)
		set, table := assign(device, lights, view, Config{Mode: Clustered, Binner: rapid.SampledFrom([]Binner{OnGPU, OnCPU}).Draw(t, "binner")})
		local := view
		local.Position = mgl32.Vec3{}
		for cell := range table.Cells() {
			box, list := cellBox(table, view, cell), table.List(cell)
			if box.Min.Z() >= box.Max.Z() || box.Max.Z() > view.Far {
				continue
			}
			var corners [8]mgl32.Vec3
			for i, corner := range box.Corners() {
				corners[i] = local.Unproject(corner.Elem())
			}
			points := [2]mgl32.Vec3{
				corners[d.IntN(8)],
				local.Unproject(d.between(box.Min[0], box.Max[0]), d.between(box.Min[1], box.Max[1]), d.between(box.Min[2], box.Max[2])),
			}
			for id, light := range set.Lights() {
				light.Position = light.Position.Sub(view.Position)
				if _, listed := slices.BinarySearch(list, id); listed {
					slack := 0.01 * (light.Range + light.Position.Len())
					if light.Range > 0 && behindAFace(corners, light.Position, light.Range+slack) {
						t.Fatalf("cell %v lists light %d, which is out of range: %+v", cell, id, light)
					}
					continue
				}
				for _, point := range points {
					if _, falloff := arrival(&light, widen(point)); falloff > 0 {
						t.Fatalf("cell %v lacks light %d, which reaches %v in it: %+v", cell, id, point, light)
					}
				}
			}
		}
	})
}

func TestOccupancyOfKnownLights(t *testing.T) {
	view := scenes.Camera{YFov: 1, Near: 0.1}.Aimed(mgl32.Vec3{0, 0, -1}, mgl32.Vec3{0, 1, 0}).View(64, 48)
	endless := slices.Repeat([]scenes.Light{{Position: mgl32.Vec3{0, 0, -3}}}, 5)
	speck := scenes.Light{Position: view.Unproject(24, 24, 5), Range: 0.01}
	behind := scenes.Light{Position: mgl32.Vec3{0, 0, 9}, Range: 1}
	_, table := assign(gputest.Open(t), append(endless, speck, behind), view, Config{Mode: Tiled, TileCapacity: 5})
	got := table.Occupancy()
	if got.Bytes = 0; got != (Occupancy{Lists: 12, Occupied: 12, Entries: 61, Longest: 6, Overflowed: 1}) {
		t.Errorf("got %+v", got)
	}
}

func TestTooManyDirectionalLightsAreRefused(t *testing.T) {
	suns := slices.Repeat([]scenes.Light{{Kind: scenes.DirectionalLight}}, MaxDirectionalLights+1)
	if _, err := Upload(gputest.NewScope(t), suns); err == nil {
		t.Error("no error")
	}
}

func TestEachWordOfARowOfLightsIsOneStretchOfIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var lights []scenes.Light
		for i, x := range rapid.SliceOfN(rapid.IntRange(0, 150), 0, 300).Draw(t, "places") {
			lights = append(lights, scenes.Light{Position: mgl32.Vec3{0, 0, float32(x)}, Intensity: float32(i)})
		}
		seen, sorted := map[float32]bool{}, inSpatialOrder(lights)
		for id, light := range sorted {
			seen[light.Intensity] = true
			for _, earlier := range sorted[:id/32*32] {
				if earlier.Position.Z() > light.Position.Z() {
					t.Fatalf("light %d at %g follows one at %g", id, light.Position.Z(), earlier.Position.Z())
				}
			}
		}
		if len(seen) != len(lights) {
			t.Fatalf("%d of %d lights are left", len(seen), len(lights))
		}
	})
}
