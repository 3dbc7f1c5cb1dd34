package obj_test

import (
	"fmt"
	"strings"
	"testing"

	"driftview/assets/internal/readtest"
	"driftview/internal/testkit"
	"driftview/scenes"
)

func TestManyCornersOfFewVertices(t *testing.T) {
	const side = 30
	var text strings.Builder
	for i := range side {
		fmt.Fprintf(&text, "v %d 0 0\nvt %[1]d 0\nvn 0 0 1\n", i)
	}
	for i := range 2 * side * side * side { // each corner twice
		fmt.Fprintf(&text, "p %d/%d/%d\n", 1+i%side, 1+i/side%side, 1+i/side/side%side)
	}
	mesh := decode(t, text.String()).Instances[0].Mesh
	if len(mesh.Positions) != side*side*side {
		t.Fatalf("%d vertices", len(mesh.Positions))
	}
	for i, index := range mesh.Indices {
		if mesh.Positions[index][0] != float32(i%side) || mesh.UVs[0][index][0] != float32(i/side%side) {
			t.Fatalf("corner %d is at %v with UV %v", i, mesh.Positions[index], mesh.UVs[0][index])
		}
	}
}

// withTextures has a material for each texture, named 0.webp and so on.
func withTextures(count int) (model, library string) {
	model = "mtllib a.mtl\n" + triangle
	for i := range count {
		model, library = model+fmt.Sprintf("usemtl %d\nf 1 2 3\n", i), library+fmt.Sprintf("newmtl %d\nmap_Kd %[1]d.webp\n", i)
	}
	return model, library
}

func TestOnlyTheFirstMissingTexturesAreNamed(t *testing.T) {
	model, library := withTextures(100)
	if got := decode(t, model, "a.mtl", library).Warnings; len(got) != 21 || !strings.Contains(got[20], "more than 20 textures") {
		t.Errorf("warnings = %q", got)
	}
}

func TestTooManyPixelsAreNeverDecoded(t *testing.T) {
	model, library := withTextures(9)
	files := []string{"a.mtl", library}
	for i := range 9 {
		files = append(files, fmt.Sprint(i, ".webp"), string(readtest.FlatWebP(16384, 16384, 0)))
	}
	var scene *scenes.Scene
	used := testkit.Allocated(func() { scene = decode(t, model, files...) })
	if used > 32<<20 || scene.TriangleCount() != 9 || len(scene.Warnings) != 1 || !strings.Contains(scene.Warnings[0], "2415919104 pixels in 324 bytes") {
		t.Errorf("%d bytes taken; warnings = %q", used, scene.Warnings)
	}
}

func TestTinyAndHugeNormalsBecomeUnitVectors(t *testing.T) {
	readtest.Check(t, decode(t, triangle+"vn 0 0 4e-23\nvn 0 3e38 3e38\nf 1//1 2//2 3//2\n"))
}

func TestLinesShareTheirUnlitMaterial(t *testing.T) {
	got := decode(t, triangle+"o a\nl 1 2\no b\nl 2 3\no c\nf 1 2 3\n").Instances
	if got[0].Material != got[1].Material || !got[0].Material.Unlit || got[2].Material.Unlit {
		t.Errorf("got %+v", got)
	}
}
