package scenefile

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

func TestLinesOfOneNameAndStyleAreOneObject(t *testing.T) {
	t.Chdir(t.TempDir())
	objects := mustLoad(t, header+`line = [
		{points = [[0, 0, 0], [1, 0, 0], [0, 1, 0]], closed = true, width = 0.2, scale = 2, position = [0, 0, 5], colors = ["#FF0000", "#0000FF", [0, 1, 0]]},
		{points = [[0, 0, 0], [3, 4, 0]], splat_blend = "max", opacity = 0.5},
		{points = [[7, 7, 7]], width = 1},
		{points = [[0, 0, 0], [0, 1, 0]], splat_blend = "max"},
		{points = [[0, 0, 0], [0, 1, 0]], name = "axis"},
	]`).Scene.Splats
	if len(objects) != 3 || objects[0].Cloud.Marks.Count != 4 || objects[1].Cloud.Marks.Count != 2 || objects[2].Name != "axis" {
		t.Fatalf("got %+v", objects)
	}
	requireNear(t, "the low corner", objects[0].Bounds().Min, mgl32.Vec3{-0.1, -0.1, 4.9})
	requireNear(t, "the high corner", objects[0].Bounds().Max, mgl32.Vec3{7.5, 7.5, 7.5})
	var first [1]scenes.Splat
	objects[0].Cloud.Read(0, first[:])
	share := first[0].Position.X() / 2
	requireNear(t, "the first colour", first[0].Color(), mgl32.Vec3{1 - share, 0, share})
	if objects[1].Cloud.Read(0, first[:]); first[0].Opacity != 0.5 || first[0].Scale[1] <= 0 || *objects[1].Overrides.Blend != scenes.BlendMax {
		t.Errorf("the second object starts with %+v", first[0])
	}
}
