package builtin_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/scenes"
	"driftview/scenes/builtin"
)

func load(t testing.TB, name string) *scenes.Scene {
	t.Helper()
	scene, err := builtin.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return scene
}

func eachScene(t *testing.T, check func(t *testing.T, name string, scene *scenes.Scene)) {
	for _, name := range builtin.Names() {
		t.Run(name, func(t *testing.T) { check(t, name, load(t, name)) })
	}
}

func splatsOf(scene *scenes.Scene) (all []scenes.Splat) {
	for _, object := range scene.Splats {
		splats := make([]scenes.Splat, object.Cloud.Count)
		object.Cloud.Read(0, splats)
		all = append(all, splats...)
	}
	return all
}

func isUnit(length float32) bool { return mgl32.Abs(length-1) < 1e-3 }

func holds(box scenes.Bounds, point mgl32.Vec3) bool {
	return point.LenSqr() >= 0 && box.Include(point) == box // Include ignores a NaN
}

// litBounds encloses all but the sky.
func litBounds(scene *scenes.Scene) scenes.Bounds {
	bounds := scenes.EmptyBounds()
	for _, instance := range scene.Instances {
		if !instance.Material.Unlit {
			bounds = bounds.Union(instance.Bounds())
		}
	}
	return bounds
}

func TestNamesIgnoreCase(t *testing.T) { load(t, "Atrium") }

func TestUnknownNameListsTheScenes(t *testing.T) {
	_, err := builtin.Load("attic")
	if err == nil || !strings.Contains(err.Error(), "builtin:attic") || !strings.Contains(err.Error(), "atrium, fireflies") {
		t.Errorf("got %v", err)
	}
}

func TestScenesAreTheSameEveryTime(t *testing.T) {
	eachScene(t, func(t *testing.T, name string, first *scenes.Scene) {
		second := load(t, name)
		if !slices.Equal(splatsOf(first), splatsOf(second)) {
			t.Error("the splats differ")
		}
		first.Splats, second.Splats = nil, nil // functions never compare equal
		if !reflect.DeepEqual(first, second) {
			t.Error("the meshes, lights, cameras or environment differ")
		}
	})
}

func TestScenesAreCheapAndNeedNoNotes(t *testing.T) {
	eachScene(t, func(t *testing.T, name string, scene *scenes.Scene) {
		draws := slices.CompactFunc(slices.Clone(scene.Instances), func(a, b scenes.Instance) bool {
			return a.Mesh == b.Mesh && a.Material == b.Material
		})
		if len(draws) > 100 || scene.TriangleCount() > 200_000 {
			t.Errorf("%d draws of %d triangles", len(draws), scene.TriangleCount())
		}
		if blends := slices.ContainsFunc(draws, func(i scenes.Instance) bool { return i.Material.AlphaMode == scenes.AlphaBlend }); blends != (name == "museum") {
			t.Errorf("that a material is blended is %v", blends)
		}
	})
}

func TestMeshesAreValid(t *testing.T) {
	eachScene(t, func(t *testing.T, _ string, scene *scenes.Scene) {
		checked := map[*scenes.Mesh]bool{}
		for i, instance := range scene.Instances {
			if volume := instance.Transform.Det(); !(volume > 0) {
				t.Fatalf("instance %d scales volume by %g", i, volume)
			}
			if !checked[instance.Mesh] {
				checked[instance.Mesh] = true
				checkMesh(t, i, instance.Mesh)
			}
		}
	})
}

func checkMesh(t *testing.T, id int, mesh *scenes.Mesh) {
	t.Helper()
	for _, length := range []int{len(mesh.Normals), len(mesh.UVs[0]), len(mesh.Colors)} {
		if length != 0 && length != len(mesh.Positions) {
			t.Fatalf("instance %d: an attribute has %d entries for %d positions", id, length, len(mesh.Positions))
		}
	}
	for corners := range slices.Chunk(mesh.Indices, 3) {
		a, b, c := mesh.Positions[corners[0]], mesh.Positions[corners[1]], mesh.Positions[corners[2]]
		front := b.Sub(a).Cross(c.Sub(a))
		for _, corner := range corners {
			if p := mesh.Positions[corner]; !holds(mesh.Bounds, p) {
				t.Fatalf("instance %d: %v is outside %v", id, p, mesh.Bounds)
			}
			if mesh.Normals == nil {
				continue
			}
			if n := mesh.Normals[corner]; !isUnit(n.Len()) || n.Dot(front) < 0 {
				t.Fatalf("instance %d: the normal %v does not suit the triangle %v %v %v", id, n, a, b, c)
			}
		}
	}
}

func TestLightsStayWithTheSceneryAtAllTimes(t *testing.T) {
	eachScene(t, func(t *testing.T, _ string, scene *scenes.Scene) {
		bounds, margin := litBounds(scene), mgl32.Vec3{2, 2, 2} // a floodlight stands off its wall
		bounds = scenes.Bounds{Min: bounds.Min.Sub(margin), Max: bounds.Max.Add(margin)}
		rapid.Check(t, func(t *rapid.T) {
			seconds := rapid.Float64Range(0, 3600).Draw(t, "seconds")
			for i, light := range scene.Lights {
				if !isUnit(light.Direction.Len()) || !(scenes.Luminance(light.PeakIntensity()) > 0) {
					t.Fatalf("light %d is dark or has no direction: %+v", i, light)
				}
				if p := light.PositionAt(seconds); light.Kind != scenes.DirectionalLight && !(light.Range > 0 && holds(bounds, p)) {
					t.Fatalf("light %d of range %g is at %v; the scenery fills %v", i, light.Range, p, bounds)
				}
			}
		})
	})
}

func TestCamerasStandWithinTheScenery(t *testing.T) {
	eachScene(t, func(t *testing.T, _ string, scene *scenes.Scene) {
		if len(scene.Cameras) == 0 {
			t.Error("there is no camera")
		}
		for _, camera := range scene.Cameras {
			if !holds(litBounds(scene), camera.Position) || !isUnit(camera.Forward.Cross(camera.Up).Len()) {
				t.Errorf("%+v", camera)
			}
		}
	})
}

func TestAtriumHasManyLightsAndSplats(t *testing.T) {
	scene := load(t, "atrium")
	if lights, splats := len(scene.Lights), scene.SplatCount(); lights < 1500 || splats < 100_000 || splats > 150_000 {
		t.Errorf("%d lights and %d splats", lights, splats)
	}
	bounds := scene.MeshBounds()
	for i, splat := range splatsOf(scene) {
		if !splat.Valid(0) || !isUnit(splat.Rotation.Len()) || !holds(bounds, splat.Position) ||
			splat.Opacity < 0 || splat.Opacity > 1 || slices.Min(splat.Scale[:]) <= 0 {
			t.Fatalf("splat %d: %+v", i, splat)
		}
	}
}

func TestSplatsReadTheSameFromAnyOffset(t *testing.T) {
	scene := load(t, "atrium")
	all, chunk := splatsOf(scene), make([]scenes.Splat, 7)
	scene.Splats[0].Cloud.Read(1234, chunk)
	if !slices.Equal(chunk, all[1234:1241]) {
		t.Error("a chunk differs from the same part of the whole")
	}
}

func TestFourThousandFirefliesMoveAboveTheWater(t *testing.T) {
	moving := 0
	for i, light := range load(t, "fireflies").Lights {
		if light.PositionAt(1).Sub(light.Position).Len() > 0.05 {
			moving++
		}
		center, swing := light.Position.Sub(light.Orbit.U), mgl32.Vec2{light.Orbit.U.Y(), light.Orbit.V.Y()}.Len()
		if center.Y() < swing {
			t.Fatalf("light %d dives to %g", i, center.Y()-swing)
		}
	}
	if moving != 4000 {
		t.Errorf("%d lights move", moving)
	}
}

// Making a scene should take under 100 ms.
func BenchmarkLoad(b *testing.B) {
	for _, name := range builtin.Names() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				load(b, name)
			}
		})
	}
}
