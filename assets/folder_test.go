package assets_test

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets"
)

// writeFolder takes names and contents in turn.
func writeFolder(t *testing.T, files ...string) string {
	t.Helper()
	dir, tree := t.TempDir(), fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		tree[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFoldersOpenAsTheyAre(t *testing.T) {
	const lenses, shots = "1 SIMPLE_PINHOLE 4 3 2 2 1.5\n", "1 1 0 0 0 -1 -2 -3 1 a.jpg\n\n"
	const transforms = `{"w":4,"h":3,"fl_x":2,"frames":[{"transform_matrix":[[1,0,0,1],[0,1,0,2],[0,0,1,3]]}]}`
	const points = "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\nend_header\n0 0 0\n1 1 1\n"
	for name, c := range map[string]struct {
		splats, cameras int
		files           []string
	}{
		"INRIA": {1, 1, []string{"cameras.json", camerasText, "input.ply", points, "point_cloud/iteration_7000/point_cloud.ply", "stale",
			"point_cloud/iteration_30000/point_cloud.ply", splatText(), "point_cloud/iteration_40000/other", ""}},
		"COLMAP project": {0, 1, []string{"sparse/0/cameras.txt", lenses, "sparse/0/images.txt", shots}},
		"COLMAP model":   {1, 1, []string{"cameras.txt", lenses, "images.txt", shots, "scan", splatText()}},
		"Nerfstudio":     {1, 1, []string{"transforms.json", transforms, "sparse_pc.ply", points, "splat.ply", splatText()}},
		"one file":       {1, 0, []string{"notes.txt", "a scan", "empty", "", "scan.PLY", splatText(), ".scan.tmp", splatText()}},
	} {
		scene, err := assets.Load(writeFolder(t, c.files...))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if scene.SplatCount() != c.splats || len(scene.Cameras) != c.cameras || scene.Up != (mgl32.Vec3{0, -1, 0}) ||
			c.cameras > 0 && scene.Cameras[0].Position != (mgl32.Vec3{1, 2, 3}) {
			t.Errorf("%s: got %+v", name, scene)
		}
	}
}

func TestFolderErrorsSayWhatWasLookedFor(t *testing.T) {
	for cause, files := range map[string][]string{
		": the folder has no point_cloud/iteration_N":         {"model.gltf", modelText},
		`: the folder has 2 splat files, so name one: "a, b"`: {"a", splatText(), "b", splatText()},
		"/cameras.json: malformed":                            {"a", splatText(), "cameras.json", camerasText[:40]},
	} {
		dir := writeFolder(t, files...)
		if _, err := assets.Load(dir); err == nil || !strings.HasPrefix(err.Error(), dir+cause) {
			t.Errorf("got error %v, want %q", err, cause)
		}
	}
}
