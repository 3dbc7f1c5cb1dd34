package assets_test

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"driftview/assets"
	"driftview/assets/internal/readtest"
	"driftview/scenes"
)

const (
	triangleText = "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n"
	meshText     = `{"asset":{"version":"2.0"},"nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0}]}],
		"accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":3}],"bufferViews":[{"byteLength":36}],"buffers":[{"uri":"@"}],
		"textures":[{"source":0}],"images":[{"uri":"@"}],"materials":[{}]}`
	sogText = `{"version":2,"count":1,"means":{"mins":[0,0,0],"maxs":[1,1,1],"files":["@","@"]},"scales":{"codebook":[0]},"sh0":{"codebook":[0]}}`
)

// referrers holds a file, as "a", for each way to name another, which is @.
var referrers = map[string]map[string]string{
	"glTF buffer":     {"a": meshText},
	"glTF image":      {"a": strings.Replace(meshText, `[{}]`, `[{"emissiveTexture":{"index":0}}]`, 1)},
	"mtllib":          {"a": "mtllib @\n" + triangleText},
	"MTL texture":     {"a": "mtllib b\n" + triangleText, "b": "newmtl m\nmap_Kd @\n"},
	"SOG image":       {"a": sogText},
	"SOG part":        {"a": `{"lodLevels":1,"filenames":["@"],"tree":{"lods":{"0":{"file":0}}}}`},
	"SOG environment": {"a": `{"lodLevels":1,"environment":"@"}`},
	"tilt file":       {"a": "IESNA:LM-63-2002\nTILT=@\n1 100 1 2 1 1 2 0 0 0 1 1 9\n0 90\n0\n5 5\n"},
	"frame's picture": {"a": `{"camera_angle_x":1,"frames":[{"file_path":"@","transform_matrix":[[1,0,0,0],[0,1,0,0],[0,0,1,0]]}]}`},
}

// eachComplaint loads each referrer with its @ replaced by name, and passes on the error or the warnings.
func eachComplaint(t *testing.T, dir, name string, check func(way, complaint string)) {
	t.Helper()
	for way, files := range referrers {
		for file, content := range files {
			if err := os.WriteFile(filepath.Join(dir, file), []byte(strings.ReplaceAll(content, "@", name)), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if scene, err := assets.Load(filepath.Join(dir, "a")); err != nil {
			check(way, err.Error())
		} else {
			check(way, strings.Join(scene.Warnings, "\n"))
		}
	}
}

// Opening one of these pipes would wait for ever, since nothing writes to them.
func TestNoPipeIsOpened(t *testing.T) {
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	if err := cmp.Or(syscall.Mkfifo(at("pipe"), 0o600), os.Symlink("pipe", at("link")), os.Symlink("pipe", at("images.txt")),
		os.WriteFile(at("cameras.txt"), []byte("1 PINHOLE 2 2 1 1 1 1\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	check := expectIrregular(t)
	eachComplaint(t, dir, "pipe", check)
	eachComplaint(t, dir, "link", check)
	_, err := assets.Load(dir)
	check("COLMAP", fmt.Sprint(err))
}

func expectIrregular(t *testing.T) func(way, complaint string) {
	return func(way, complaint string) {
		t.Helper()
		if !strings.Contains(complaint, "not a regular file") && !strings.Contains(complaint, "a picture could not be read") {
			t.Errorf("%s: got %q", way, complaint)
		}
	}
}

// One of these devices would read as an empty file, and the other as one without end.
func TestNoDeviceIsRead(t *testing.T) {
	for _, device := range []string{"/dev/null", "/dev/zero"} {
		dir, check := t.TempDir(), expectIrregular(t)
		at := func(name string) string { return filepath.Join(dir, name) }
		if err := cmp.Or(os.Symlink(device, at("link")), os.Symlink(device, at("images.txt")),
			os.WriteFile(at("cameras.txt"), []byte("1 PINHOLE 2 2 1 1 1 1\n"), 0o600)); err != nil {
			t.Fatal(err)
		}
		eachComplaint(t, dir, "link", check)
		for _, path := range []string{device, at("link"), dir} {
			_, err := assets.Load(path)
			check(path, fmt.Sprint(err))
		}
		for _, name := range []string{device, strings.Repeat("../", strings.Count(dir, "/")) + device[1:]} {
			eachComplaint(t, dir, name, func(way, complaint string) {
				// These look only within the model's folder.
				if isConfined := strings.HasPrefix(way, "SOG") || way == "tilt file"; !isConfined {
					check(way, complaint)
				} else if !strings.Contains(complaint, "no such file") && !strings.Contains(complaint, "leads out of the folder") {
					t.Errorf("%s: got %q", way, complaint)
				}
			})
		}
	}
}

func TestNoURLIsOpened(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(net.Conn, http.ConnState) { t.Error("a connection came") }
	server.Start()
	defer server.Close()
	for _, url := range []string{server.URL + "/b.png", strings.TrimPrefix(server.URL, "http:") + "/b.png"} {
		eachComplaint(t, t.TempDir(), url, func(way, complaint string) {
			if complaint == "" {
				t.Errorf("%s: nothing is said of %s", way, url)
			}
		})
	}
}

func TestHugeFilesAreRefusedUnread(t *testing.T) {
	for _, c := range []struct {
		start string
		size  int64
		cause string
	}{
		{"ply\n", 64<<30 + 1, "the limit for any file is 65536 MiB"},
		{"#?RADIANCE\n", 1 << 30, "limit of 1 MiB"},
		{"IESNA:LM-63-2002\n", 2 << 20, "limit of 1 MiB"},
		{modelText, 2<<30 + 1, "the limit for JSON is 2048 MiB"},
		{strings.Repeat(triangleText, 2000), 8<<30 + 1, "the limit for text is 8192 MiB"},
		{strings.Repeat(" ", 80) + "\x01\x00\x00\x10", 84 + 50*(1<<28+1), "the limit is 268435456"},
	} {
		path := write(t, "a", c.start)
		if err := os.Truncate(path, c.size); err != nil { // the rest is a hole, which takes no room
			t.Fatal(err)
		}
		readtest.ExpectCheapRefusal(t, c.cause, func([]byte) (*scenes.Scene, error) { return assets.Load(path) }, nil)
	}
}

// FuzzLoad covers the telling of one format from another. Each reader has a target of its own.
func FuzzLoad(f *testing.F) {
	seeds := [][]byte{[]byte(modelText), []byte(pictureText), []byte(camerasText), []byte("solid\nendsolid"), []byte("PK\x03\x04a.webp"), []byte("\x1f\x8b\x08")}
	for _, way := range slices.Sorted(maps.Keys(referrers)) {
		seeds = append(seeds, []byte(referrers[way]["a"]))
	}
	dir := f.TempDir()
	readtest.Fuzz(f, func(data []byte) (*scenes.Scene, error) { return assets.Decode(data, dir, scenes.Selection{}) }, seeds...)
}
