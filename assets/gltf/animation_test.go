package gltf_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/assets/gltf"
	"driftview/assets/internal/readtest"
	"driftview/scenes"
)

func (m *model) numbers(kind string, count int, values ...float32) int {
	return m.add("accessors", `{"bufferView":%d,"componentType":5126,"type":%q,"count":%d}`, m.view(values, 0), kind, count)
}

// animate adds an animation of one channel, with keys at 0 and 2 seconds.
func (m *model) animate(name string, node int, path, interpolation string, values int) *model {
	m.add("animations", `{"name":%q,"channels":[{"sampler":0,"target":{"node":%d,"path":%q}}],"samplers":[{"input":%d,"output":%d,"interpolation":%q}]}`,
		name, node, path, m.numbers("SCALAR", 2, 0, 2), values, interpolation)
	return m
}

func (m *model) selecting(t *testing.T, selection scenes.Selection) *scenes.Scene {
	t.Helper()
	scene, err := gltf.Decode([]byte(m.gltf()), "", selection)
	if err != nil {
		t.Fatal(err)
	}
	return scene
}

// wantCorner checks where the first instance's second vertex is at a time.
func wantCorner(t *testing.T, scene *scenes.Scene, seconds float64, want mgl32.Vec3) {
	t.Helper()
	instance := scene.Posed(seconds).Instances[0]
	if got := mgl32.TransformCoordinate(instance.Mesh.Positions[1], instance.Transform); !near(got, want) {
		t.Errorf("at %g s the corner is at %v, want %v", seconds, got, want)
	}
}

func TestEachInterpolationMovesAChild(t *testing.T) {
	for interpolation, y := range map[string]float32{"STEP": 0, "LINEAR": 2, "CUBICSPLINE": 1.25} {
		m := triangle().draw(`"attributes":{"POSITION":0}`)
		parent := m.add("nodes", `{"children":[0],"matrix":[2,0,0,0, 0,2,0,0, 0,0,2,0, 9,9,9,1]}`)
		values := m.floats(3, 0, 0, 0, 0, 8, 0)
		if interpolation == "CUBICSPLINE" {
			values = m.floats(3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0)
		}
		scene := m.animate("", parent, "translation", interpolation, values).decode(t)
		wantCorner(t, scene, 0.5, mgl32.Vec3{2, y, 0})
		wantCorner(t, scene, 2.5, mgl32.Vec3{2, y, 0})
	}
}

func TestChoosingAnimations(t *testing.T) {
	m := triangle().draw(`"attributes":{"POSITION":0}`)
	m.animate("up", 0, "translation", "", m.floats(3, 0, 0, 0, 0, 2, 0))
	m.animate("out", 0, "translation", "", m.floats(3, 0, 0, 0, 0, 0, 2))
	m.animate("grow", 0, "scale", "", m.floats(3, 1, 1, 1, 5, 5, 5))
	for wanted, corner := range map[string]mgl32.Vec3{"": {3, 1, 0}, "out": {1, 0, 1}, "2": {3, 0, 0}, "all": {3, 0, 1}} {
		wantCorner(t, m.selecting(t, scenes.Selection{Animation: wanted}), 1, corner)
	}
}

func TestLightsAndCamerasMove(t *testing.T) {
	m := newModel()
	m.more = `"extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot"}]}},`
	m.add("cameras", `{"type":"perspective","perspective":{"yfov":1}}`)
	m.add("nodes", `{"camera":0,"translation":[1,2,3],"extensions":{"KHR_lights_punctual":{"light":0}}}`)
	scene := m.animate("", 0, "rotation", "", m.floats(4, 0, 0, 0, 1, 0, 1, 0, 0)).decode(t).Posed(1)
	light, camera, left := scene.Lights[0], scene.Cameras[0], mgl32.Vec3{-1, 0, 0}
	if !near(light.Direction, left) || !near(camera.Forward, left) || !near(light.Position, mgl32.Vec3{1, 2, 3}) || camera.YFov != 1 {
		t.Errorf("light = %+v, camera = %+v", light, camera)
	}
}

func morphing(weights string) *model {
	m := triangle()
	m.add("meshes", `{"weights":[1,0],"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":%d},{"POSITION":%d}]}]}`,
		m.floats(3, 0, 0, 0, 0, 4, 0, 0, 0, 0), m.floats(3, 0, 0, 0, 0, 0, 4, 0, 0, 0))
	m.add("nodes", `{"mesh":0%s}`, weights)
	return m
}

func TestMorphWeights(t *testing.T) {
	wantCorner(t, morphing("").decode(t), 0, mgl32.Vec3{1, 4, 0})
	still := morphing(`,"weights":[0.5,-1]`).decode(t)
	if wantCorner(t, still, 0, mgl32.Vec3{1, 2, -4}); scenes.NewAnimator(still) != nil {
		t.Error("a still morph is animated")
	}
	m := morphing("")
	wantCorner(t, m.animate("", 0, "weights", "", m.numbers("SCALAR", 4, 0, 0, 0.5, 1)).decode(t), 1, mgl32.Vec3{1, 1, 2})
}

// skinned has a second vertex that follows, by 3 to 1, a joint that rises 4 a second
// and one that stands at z = 8 and was bound at z = 4. The joints are outside the scene.
func skinned() *model {
	m := triangle()
	m.more = `"scenes":[{"nodes":[0]}],`
	quads := func(values ...uint8) int {
		return m.add("accessors", `{"bufferView":%d,"componentType":5121,"type":"VEC4","count":3}`, m.view(slices.Repeat(values, 3), 0))
	}
	m.add("meshes", `{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":%d,"WEIGHTS_0":%d,"JOINTS_1":%d,"WEIGHTS_1":%d}}]}`,
		quads(0, 77, 0, 0), quads(3, 0, 0, 0), quads(0, 0, 0, 1), quads(0, 0, 0, 1))
	m.add("nodes", `{"mesh":0,"skin":0,"translation":[50,50,50]}`)
	m.add("nodes", `{}`)
	m.add("nodes", `{"translation":[0,0,3]}`)
	m.add("nodes", `{"translation":[0,0,5],"children":[2]}`)
	first, second := mgl32.Ident4(), mgl32.Translate3D(0, 0, -4)
	m.add("skins", `{"joints":[1,2],"inverseBindMatrices":%d}`, m.numbers("MAT4", 2, slices.Concat(first[:], second[:])...))
	return m.animate("", 1, "translation", "LINEAR", m.floats(3, 0, 0, 0, 0, 8, 0))
}

func TestSkin(t *testing.T) { wantCorner(t, skinned().decode(t), 1, mgl32.Vec3{1, 3, 1}) }

func TestBrokenRigs(t *testing.T) {
	for want, edit := range map[string][2]string{
		"skin 1 does not exist":         {`"skin":0`, `"skin":1`},
		"node 9 does not exist":         {`[1,2]`, `[1,9]`},
		"it has no joints":              {`[1,2]`, `[]`},
		"joint 1, but the skin has 1":   {`[1,2]`, `[1]`},
		"3 joints, but 2 inverse bind":  {`[1,2]`, `[1,2,3]`},
		"form a cycle":                  {`"children":[2]`, `"children":[2,3]`},
		"WEIGHTS_1 is missing":          {`WEIGHTS_1`, `_OTHER`},
		"sampler 1 does not exist":      {`"sampler":0`, `"sampler":1`},
		`interpolation "SMOOTH"`:        {`LINEAR`, `SMOOTH`},
		"its 2 keys need 18 numbers":    {`LINEAR`, `CUBICSPLINE`},
		`its type is "VEC3", not VEC4`:  {`"path":"translation"`, `"path":"rotation"`},
		"is not finite once it is pose": {`[0,0,5]`, `[0,0,5],"scale":[3e38,3e38,3e38]`},
	} {
		_, err := gltf.Decode([]byte(strings.Replace(skinned().gltf(), edit[0], edit[1], 1)), "", scenes.Selection{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

func TestChangedDigitsNeverBreakPosing(t *testing.T) {
	morph := morphing("")
	files := []string{skinned().glb(), morph.animate("", 0, "weights", "", morph.numbers("SCALAR", 4, 0, 0, 0.5, 1)).glb()}
	rapid.Check(t, func(t *rapid.T) {
		file := []byte(rapid.SampledFrom(files).Draw(t, "file"))
		for _, at := range rapid.SliceOfN(rapid.IntRange(0, len(file)-1), 1, 3).Draw(t, "places") {
			if skip := bytes.IndexAny(file[at:], "0123456789"); skip >= 0 {
				file[at+skip] = rapid.ByteRange('0', '9').Draw(t, "digit")
			}
		}
		if scene, err := gltf.Decode(file, "", scenes.Selection{}); err == nil {
			readtest.Check(t, scene)
		}
	})
}
