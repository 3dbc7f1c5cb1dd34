package obj_test

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"driftview/assets/internal/readtest"
	"driftview/assets/obj"
	"driftview/scenes"
)

func FuzzDecode(f *testing.F) {
	const (
		shapes  = "mtllib a.mtl\nv 0 0 0 1 0 0\nv 2 0 0\nv 1 1 0\nv 2 2 0\nv 0 2 1\nvt 0 1\nvn 0 0 1\no a\nusemtl m\ns 1\nf 1 2 3 4 5\ng b\nf 1/1/1 2//1 \\\n-1/1\nl 1 2 3\np 4\n"
		library = "newmtl m\nKd 1 0.5 0\nKs 1\nNs 10\nd 0.5\nKe 1 1 1\nPc 1\nPs 1\nmap_Kd -s 2 2 1 -o 1 -clamp on C:\\x\\A.PNG\nmap_d b.webp\nmap_Pr a.png\nmap_Pm b.webp\nbump -bm 2 a.png\n"
	)
	dir := f.TempDir()
	write := func(name string, content []byte) error {
		_ = os.Remove(filepath.Join(dir, name)) // overwriting waits for the disk
		return os.WriteFile(filepath.Join(dir, name), content, 0o600)
	}
	if err := cmp.Or(write("a.png", []byte(pixelPNG(128, 128, 255, 9))), write("b.webp", readtest.FlatWebP(2, 3, 7))); err != nil {
		f.Fatal(err)
	}
	readtest.FuzzPair(f, func(model, library []byte) (*scenes.Scene, error) {
		if err := write("a.mtl", library); err != nil {
			panic(err)
		}
		return obj.Decode(model, dir)
	}, [2]string{shapes, library}, [2]string{triangle})
}
