// Package readtest holds what the tests of all readers share: what any scene must
// satisfy, and fuzzing that checks it.
package readtest

import (
	"image"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/scenes"
)

// Check asserts what the renderer relies on. It reads the splats and plays the animation.
func Check(t rapid.TB, scene *scenes.Scene) {
	t.Helper()
	for _, warning := range scene.Warnings {
		CheckLine(t, warning)
	}
	for _, instance := range scene.Instances {
		checkMesh(t, instance.Mesh)
		checkMaterial(t, instance.Material)
		checkFinite(t, "transform", instance.Transform[:]...)
	}
	for _, object := range scene.Splats {
		readEnds(object.Cloud)
	}
	for _, light := range scene.Lights {
		checkFinite(t, "light", slices.Concat(light.Position[:], light.Direction[:], light.Color[:], []float32{light.Intensity, light.Range})...)
	}
	for _, camera := range scene.Cameras {
		checkFinite(t, "camera position", camera.Position[:]...)
		checkUnit(t, "camera's right", camera.Forward.Cross(camera.Up))
	}
	if e := scene.Environment; e != nil {
		if len(e.Radiance) != e.Width*e.Height {
			t.Fatalf("%d pixels for %d×%d", len(e.Radiance), e.Width, e.Height)
		}
		for _, pixel := range e.Radiance {
			checkFinite(t, "radiance", pixel[:]...)
		}
	}
	if animator := scenes.NewAnimator(scene); animator != nil {
		for _, seconds := range []float64{-1, 0.7, scene.Duration(), 1e9} {
			animator.At(seconds)
		}
	}
}

// CheckLine asserts that a message is one short line.
func CheckLine(t rapid.TB, message string) {
	t.Helper()
	if strings.ContainsAny(message, "\r\n\x1b") || len(message) > 4000 {
		t.Fatalf("the message %.5000q is not one short line", message)
	}
}

// CheckImage asserts that an image starts at (0, 0) and has no padding.
func CheckImage(t rapid.TB, pixels *image.NRGBA) {
	t.Helper()
	if box := pixels.Rect; box.Empty() || box.Min != (image.Point{}) || pixels.Stride != 4*box.Dx() || len(pixels.Pix) != pixels.Stride*box.Dy() {
		t.Fatalf("an image of %v has %d bytes, %d a row", box, len(pixels.Pix), pixels.Stride)
	}
}

func checkMesh(t rapid.TB, mesh *scenes.Mesh) {
	if len(mesh.Indices) == 0 || len(mesh.Indices)%mesh.Topology.Corners() != 0 || int(slices.Max(mesh.Indices)) >= len(mesh.Positions) {
		t.Fatalf("indices %v for %d positions", mesh.Indices, len(mesh.Positions))
	}
	for _, count := range []int{len(mesh.Normals), len(mesh.Tangents), len(mesh.Colors), len(mesh.UVs[0]), len(mesh.UVs[1])} {
		if count != 0 && count != len(mesh.Positions) {
			t.Fatalf("an attribute has %d elements for %d positions", count, len(mesh.Positions))
		}
	}
	for _, position := range mesh.Positions {
		if checkFinite(t, "position", position[:]...); mesh.Bounds.Include(position) != mesh.Bounds {
			t.Fatalf("%v is outside %v", position, mesh.Bounds)
		}
	}
	for _, normal := range mesh.Normals {
		checkUnit(t, "normal", normal)
	}
	for _, uv := range slices.Concat(mesh.UVs[0], mesh.UVs[1]) {
		checkFinite(t, "UV", uv[:]...)
	}
	for _, color := range mesh.Colors {
		checkFinite(t, "colour", color[:]...)
	}
}

func checkMaterial(t rapid.TB, m *scenes.Material) {
	checkFinite(t, "material", slices.Concat(m.BaseColor[:], m.Emissive[:], []float32{m.Metallic, m.Roughness, m.NormalScale})...)
	for _, texture := range []*scenes.Texture{m.BaseColorTexture, m.MetallicRoughnessTexture, m.NormalTexture, m.EmissiveTexture, m.OcclusionTexture} {
		if texture != nil {
			CheckImage(t, texture.Image)
		}
	}
}

// readEnds reads all of a small cloud, in odd pieces, and both ends of a large one.
func readEnds(cloud *scenes.SplatCloud) {
	const end = 4096
	var chunk [7]scenes.Splat
	for first := 0; first < cloud.Count; first += len(chunk) {
		if first > end {
			first = max(first, cloud.Count-end)
		}
		cloud.Read(first, chunk[:min(len(chunk), cloud.Count-first)])
	}
}

func checkFinite(t rapid.TB, what string, values ...float32) {
	for _, value := range values {
		if value*0 != 0 {
			t.Fatalf("the %s holds %g", what, value)
		}
	}
}

func checkUnit(t rapid.TB, what string, v mgl32.Vec3) {
	if unit := mgl32.Abs(v.Len()-1) < 1e-3; !unit {
		t.Fatalf("the %s is %v", what, v)
	}
}
