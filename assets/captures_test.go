package assets_test

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftview/assets"
	"driftview/assets/internal/splattest"
	"driftview/internal/testkit"
	"driftview/scenes"
)

func loadData(tb testing.TB, name string) *scenes.Scene {
	tb.Helper()
	scene, err := assets.Load(testkit.Data(tb, name))
	if err != nil {
		tb.Fatal(err)
	}
	return scene
}

// eachSample passes on the names of the files in a folder of the outside data.
func eachSample(t *testing.T, dir string, visit func(name string)) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(testkit.Data(t, dir)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			visit(name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestEverySampleCaptureOpens(t *testing.T) {
	// The counts are those that the files' publishers give, by the start of the name.
	counts := map[string]int{
		"guitar": 90854, "logo": 307128, "massa": 58649, "narcissus": 101275, "trumpet": 89292, "skull": 94936, "playbot-31k": 31000,
		"playbot/lod": 500000, "playbot/0": 500000, "playbot/1": 250000, "playbot/2": 125000, "playbot/3": 31000,
		"playbot/4": 8406, "playbot/5": 3000, "playbot/6": 1873, "synthetic/minimal": 4, "synthetic/spz": 1, "synthetic/unit": 20,
	}
	eachSample(t, "data/splats", func(name string) {
		if slices.Contains([]string{".webp", ".txt"}, path.Ext(name)) {
			return
		}
		scene := loadData(t, "data/splats/"+name)
		for prefix, want := range counts {
			if strings.HasPrefix(name, prefix) && scene.SplatCount() != want {
				t.Errorf("%s: got %d splats, want %d", name, scene.SplatCount(), want)
			}
		}
		var one [1]scenes.Splat
		for cloud, i := scene.Splats[0].Cloud, 0; i < cloud.Count; i++ {
			if cloud.Read(i, one[:]); !one[0].Valid(cloud.SHDegree) {
				t.Fatalf("%s: splat %d is %+v", name, i, one[0])
			}
		}
	})
}

func TestEverySampleCameraFileOpens(t *testing.T) {
	counts := map[string]int{
		"blender-lego": 1, "colmap-maupertuis": 4, "inria-plush": 97, "nerfstudio-plant": 360,
		"inria-plush/cameras.bin": 1, "inria-plush/input.ply": 0,
	}
	eachSample(t, "data/cameras", func(name string) {
		want, ok := counts[name]
		if !ok {
			want = counts[path.Dir(name)]
		}
		for name, want := range map[string]int{name: want, path.Dir(name): counts[path.Dir(name)]} {
			scene := loadData(t, "data/cameras/"+name)
			var upright float32
			for _, camera := range scene.Cameras {
				upright += camera.Up.Dot(scene.Up)
			}
			if len(scene.Cameras) != want || want > 0 && upright <= 0 {
				t.Errorf("%s: got %d cameras, want %d; their ups add up to %v", name, len(scene.Cameras), want, upright)
			}
		}
	})
}

func TestASOGFolderMatchesThePLYMadeFromIt(t *testing.T) {
	got, want := loadData(t, "data/splats/playbot/3_0"), loadData(t, "data/splats/playbot-31k/playbot-31k.ply")
	splattest.Expect(t, splattest.Splats(got), splattest.Splats(want), splattest.Exact)
}

// BenchmarkSplats times opening on all cores, and decoding on one.
func BenchmarkSplats(b *testing.B) {
	for name := range strings.FieldsSeq(`playbot-31k/playbot-31k.ply playbot-31k/playbot-31k.glb playbot-31k/playbot-31k.level0.ksplat
		playbot/lod-meta.json skull/skull.sog skull/skull.compressed.ply skull/skull.v2.spz skull/skull.v3.spz skull/skull.v4.spz
		skull/skull.level1.ksplat skull/skull.level2.ksplat skull/skull.splat`) {
		cloud := loadData(b, "data/splats/"+name).Splats[0].Cloud
		run := func(step string, work func()) {
			b.Run(filepath.Base(name)+"/"+step, func(b *testing.B) {
				for b.Loop() {
					work()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*cloud.Count), "ns/splat")
			})
		}
		run("open", func() { loadData(b, "data/splats/"+name) })
		chunk := make([]scenes.Splat, 256)
		run("read", func() {
			for first := 0; first < cloud.Count; first += len(chunk) {
				cloud.Read(first, chunk[:min(len(chunk), cloud.Count-first)])
			}
		})
	}
}
