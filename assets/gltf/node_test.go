package gltf_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/scenes"
)

// quarterTurn about +Y takes −Z to −X.
const quarterTurn = `"rotation":[0,0.70710678,0,0.70710678]`

func TestTransformsComposeFromTheLeafUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(name string) mgl32.Vec3 {
			return mgl32.Vec3(rapid.SliceOfN(rapid.Float32Range(-2, 2), 3, 3).Draw(t, name))
		}
		m := triangle().draw(`"attributes":{"POSITION":0}`)
		point := draw("point")
		want := point
		for child := range rapid.IntRange(1, 4).Draw(t, "depth") {
			move, scale := draw("move"), draw("scale")
			if rapid.Bool().Draw(t, "matrix") {
				m.add("nodes", `{"children":[%d],"matrix":[0,0,%g,0, 0,%g,0,0, %g,0,0,0, %g,%g,%g,1]}`,
					child, -scale[0], scale[1], scale[2], move[0], move[1], move[2])
			} else {
				m.add("nodes", `{"children":[%d],%s,"scale":[%g,%g,%g],"translation":[%g,%g,%g]}`,
					child, quarterTurn, scale[0], scale[1], scale[2], move[0], move[1], move[2])
			}
			want = move.Add(mgl32.Vec3{want[2] * scale[2], want[1] * scale[1], -want[0] * scale[0]})
		}
		if got := mgl32.TransformCoordinate(point, m.decode(t).Instances[0].Transform); !near(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestScaleChangesNeitherViewNorRange(t *testing.T) {
	for _, scale := range []float32{0.01, 1, 100} {
		m := newModel()
		m.more = `"extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","range":3,"intensity":5,"color":[1,0,0],
			"spot":{"innerConeAngle":0.5,"outerConeAngle":1.5708}}]}},`
		m.add("cameras", `{"type":"perspective","perspective":{"yfov":0.5,"znear":0.1,"zfar":10,"aspectRatio":2}}`)
		m.add("nodes", `{"children":[1],"scale":[%[1]g,%[1]g,%[1]g]}`, scale)
		m.add("nodes", `{%s,"scale":[1,2,3],"translation":[0,1,0],"camera":0,"extensions":{"KHR_lights_punctual":{"light":0}}}`, quarterTurn)
		scene := m.decode(t)
		light, camera, place, aim := scene.Lights[0], scene.Cameras[0], mgl32.Vec3{0, scale, 0}, mgl32.Vec3{-1, 0, 0}
		if !near(light.Direction, aim) || light != (scenes.Light{
			Kind: scenes.SpotLight, Position: place, Direction: light.Direction,
			Color: mgl32.Vec3{1, 0, 0}, Intensity: 5, Range: 3, InnerCone: 0.5, OuterCone: math.Pi / 2,
		}) {
			t.Errorf("scale %g: light = %+v", scale, light)
		}
		if !near(camera.Forward, aim) || !near(camera.Up, mgl32.Vec3{0, 1, 0}) || camera != (scenes.Camera{
			Position: place, Forward: camera.Forward, Up: camera.Up, YFov: 0.5, Near: 0.1, Far: 10,
		}) {
			t.Errorf("scale %g: camera = %+v", scale, camera)
		}
	}
}

func TestLightDefaults(t *testing.T) {
	for kind, want := range map[string]scenes.Light{
		"point":       {Kind: scenes.PointLight},
		"spot":        {Kind: scenes.SpotLight, OuterCone: math.Pi / 4},
		"directional": {Kind: scenes.DirectionalLight},
	} {
		m := newModel()
		m.more = fmt.Sprintf(`"extensions":{"KHR_lights_punctual":{"lights":[{"type":%q}]}},`, kind)
		m.add("nodes", `{"name":"lamp","extensions":{"KHR_lights_punctual":{"light":0}}}`)
		want.Name, want.Direction, want.Color, want.Intensity = "lamp", mgl32.Vec3{0, 0, -1}, mgl32.Vec3{1, 1, 1}, 1
		if got := m.decode(t).Lights[0]; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestOrthographicMagnitudesAreHalves(t *testing.T) {
	m := newModel()
	m.add("cameras", `{"type":"orthographic","orthographic":{"xmag":3,"ymag":2,"znear":0,"zfar":7}}`)
	m.add("nodes", `{"camera":0}`)
	if got := m.decode(t).Cameras[0]; got.OrthoHeight != 4 || got.Far != 7 {
		t.Errorf("camera = %+v", got)
	}
}

func TestOnlyTheDefaultSceneIsOpened(t *testing.T) {
	m := textured(plainTexture, "absent.png").draw(`"attributes":{"POSITION":0}`)
	m.more = `"scene":1,"scenes":[{"nodes":[0]},{"nodes":[1,1]}],`
	scene := m.decode(t)
	if len(scene.Instances) != 1 {
		t.Errorf("%d instances", len(scene.Instances))
	}
	wantWarning(t, scene, "several parents")
}

func TestInstancesAreTransformedBeforeTheirNode(t *testing.T) {
	m := triangle()
	m.add("meshes", `{"primitives":[{"attributes":{"POSITION":0}}]}`)
	m.add("nodes", `{"mesh":0,%s,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":%d,"ROTATION":%d,"SCALE":%d}}}}`,
		quarterTurn, m.floats(3, 0, 0, 0, 0, 0, 5), m.floats(4, 0, 0, 0, 1, 0, 0, 1, 0), m.floats(3, 1, 1, 1, 2, 2, 2))
	got := m.decode(t).Instances
	for i, want := range []mgl32.Vec3{{0, 0, -1}, {5, 0, 2}} {
		if corner := mgl32.TransformCoordinate(mgl32.Vec3{1, 0, 0}, got[i].Transform); !near(corner, want) {
			t.Errorf("instance %d has a corner at %v, want %v", i, corner, want)
		}
	}
}
