package viewer

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/app"
	"driftview/internal/gpu"
	"driftview/internal/gpu/gputest"
	"driftview/internal/testkit"
	"driftview/spirv"
)

// bench is a viewer whose loop the test turns.
type bench struct {
	*viewer
	t       testing.TB
	display testkit.Display
	folder  string
	said    bytes.Buffer
}

func flatScene(color string) string {
	return fmt.Sprintf("version = 1\n[[shape]]\ntype = 'box'\nmaterial = { color = '%s', unlit = true }\n", color)
}

func (b *bench) write(name, text string) string {
	path := filepath.Join(b.folder, name)
	gputest.Must(0, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func startViewer(t testing.TB, scene string, change func(*Job)) *bench {
	t.Helper()
	runtime.LockOSThread()
	b := &bench{t: t, display: testkit.StartDisplay(t), folder: t.TempDir()}
	t.Setenv("DISPLAY", b.display.Name)
	job := Job{Out: &b.said, Request: app.Request{
		Inputs: []string{b.write("scene.toml", scene)}, Options: app.DefaultOptions(), Notes: &app.Notes{Out: &b.said},
		Given: func(string) bool { return false },
	}}
	job.Options.Device, job.Options.Validate = gputest.Options().Device, true
	job.Options.Resolution = app.Optional[image.Point]{Value: image.Pt(64, 48), Given: true}
	if change != nil {
		change(&job)
	}
	b.viewer = gputest.Must(newViewer(job))
	t.Cleanup(func() {
		if err := b.close(); err != nil {
			t.Error(err)
		}
	})
	b.overlay.showPanel = false
	b.window.SetPos(0, 0)
	return b
}

func (b *bench) step() {
	b.t.Helper()
	glfw.PollEvents()
	if err := b.tick(); err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) until(what string, holds func() bool) {
	b.t.Helper()
	for start := time.Now(); !holds(); time.Sleep(time.Millisecond) {
		if b.step(); time.Since(start) > 2*time.Minute {
			b.t.Fatalf("waited in vain for %s; the viewer said:\n%s", what, &b.said)
		}
	}
}

func (b *bench) finish() {
	b.t.Helper()
	b.step()
	b.until("the finished picture", func() bool { return b.loading == nil && b.unfinishedPane() == nil && b.framesOwed <= 0 })
}

// expectMiddle waits for a colour in the middle of the window, with the messages out of the way.
func (b *bench) expectMiddle(want string) {
	b.t.Helper()
	b.until(want, func() bool {
		b.overlay.problem, b.overlay.noticeEnds = "", time.Time{}
		middle := b.size.Div(2)
		return fmt.Sprintf("#%x", b.display.Grab(b.t, image.Rectangle{middle, middle.Add(image.Pt(1, 1))}).Pix[:3]) == want
	})
}

func TestDroppedFiles(t *testing.T) {
	b := startViewer(t, flatScene("#ff8000"), nil)
	b.expectMiddle("#ff8000")

	b.drop([]string{b.write("broken.glb", "glTF")})
	if b.finish(); !strings.Contains(b.overlay.problem, "broken.glb") || filepath.Base(b.inputs[0]) != "scene.toml" {
		t.Errorf("the window says %q and shows %v", b.overlay.problem, b.inputs)
	}
	b.expectMiddle("#ff8000")

	b.drop([]string{b.write("mirror.toml", "version = 1\n[renderer]\ntonemap = 'none'\n[[shape]]\ntype = 'box'\nmaterial = { color = '#ffffff', metallic = 1, roughness = 0 }\n")})
	b.finish()
	b.drop([]string{b.write("green.hdr", "#?RADIANCE\n\n-Y 1 +X 2\n"+strings.Repeat("\x00\xff\x00\x8a", 2))})
	b.until("the mirror to show the green sky", func() bool {
		pixel := b.display.Grab(t, image.Rect(32, 24, 33, 25)).Pix
		return pixel[1] == 255 && pixel[0] != 255
	})
}

func TestALostDeviceIsOpenedAgainWithTheSameView(t *testing.T) {
	b := startViewer(t, flatScene("#0080ff"), nil)
	b.finish()
	b.steer(mgl32.Vec2{}, 1, 0)
	b.finish()
	view, device := b.stage.Shots[0].View, b.device
	b.mail.post(func() error { return gpu.ErrDeviceLost })
	if b.finish(); b.device == device || b.stage.Shots[0].View != view {
		t.Errorf("the view went from %+v to %+v", view, b.stage.Shots[0].View)
	}
	b.expectMiddle("#0080ff")
}

func TestShadersReloadAndABrokenOneKeepsThePicture(t *testing.T) {
	shaders := t.TempDir()
	gputest.Must(0, os.CopyFS(shaders, os.DirFS("../../shaders/glsl")))
	defer spirv.Use(spirv.InUse())
	b := startViewer(t, flatScene("#ff8000"), func(job *Job) { job.ShaderDir = shaders })
	b.expectMiddle("#ff8000")

	path := filepath.Join(shaders, "frame", "resolve.comp")
	source := string(gputest.Must(os.ReadFile(path)))
	edit := func(old, replacement string) {
		gputest.Must(0, os.WriteFile(path, []byte(strings.Replace(source, old, replacement, 1)), 0o600))
	}
	edit("floor(color *", "floor(color.bgra *")
	b.expectMiddle("#0080ff")
	for _, broken := range [][3]string{
		{"floor(color *", "floor(colour *", "'colour' : undeclared identifier"},
		{"floor(color *", "floor(extra.x * color *", "do not fit the program"},
	} {
		source = strings.Replace(source, "void main", "layout(std140) uniform Extra { vec4 extra; };\nvoid main", 1-strings.Count(source, "Extra"))
		edit(broken[0], broken[1])
		b.until(broken[2], func() bool { return strings.Contains(b.overlay.problem, broken[2]) })
		b.panes[0].closeCanvases()
		b.finish()
		b.expectMiddle("#0080ff")
	}
}

func TestASlowDeviceRefinesInStripsToTheSamePicture(t *testing.T) {
	b := startViewer(t, "version = 1\n[[shape]]\ntype = 'torus'\nrotation = [50, 0, 20]\n", nil)
	b.finish()
	easel := b.stage.NewEasel(b.stage.Config)
	defer easel.Close()
	want := gputest.Must(easel.Paint(b.stage.Shots[0]))
	for _, coarseness := range []int{1, 2, 5, maxCoarseness} {
		b.panes[0].coarseness = coarseness
		b.redraw()
		b.finish()
		b.framesOwed = settleFrames
		b.finish()
		b.until(fmt.Sprint("the picture from coarseness ", coarseness), func() bool { return testkit.PSNR(b.display.Grab(t, want.Rect), want) > 55 })
	}
}

func residentBytes() (pages int) {
	debug.FreeOSMemory()
	gputest.Must(fmt.Sscanf(string(gputest.Must(os.ReadFile("/proc/self/statm"))), "%d %d", new(int), &pages))
	return pages * os.Getpagesize()
}

func TestTenThousandFramesWithResizesAndReloadsTakeNoMoreMemory(t *testing.T) {
	const rounds, framesInARound = 20, 500
	// Three lights make the shadow atlas a block of its own. A smaller one moves between
	// shared blocks as scenes overlap in a reload, and on a software driver the pages
	// that it has left count as resident for as long as their block lasts.
	lights := strings.Repeat("[[light]]\ntype = 'point'\nposition = [1, 2, 3]\nrange = 9\n", 3)
	// The validation layer's own records grow, and the other tests cover what it checks.
	b := startViewer(t, flatScene("#ff8000")+lights, func(job *Job) { job.Options.Validate = false })
	var firstGPU, firstHost int
	for round := range rounds {
		b.reload()
		b.finish()
		b.mouse.drag = orbiting
		for frame := range framesInARound {
			if frame%100 == 0 {
				b.window.SetSize(40+frame/10, 30+frame/20)
				b.vsync, b.split, b.overlay.showPanel = frame == 400, frame == 200, frame == 300
			}
			b.steer(mgl32.Vec2{1, 0}, 0, 0)
			b.step()
		}
		for _, p := range b.panes {
			p.close()
			p.shown = nil
		}
		if round == 3 { // by now every pipeline and pool is there
			firstGPU, firstHost = b.device.BytesInUse(), residentBytes()
		}
	}
	lastGPU, lastHost := b.device.BytesInUse(), residentBytes()
	t.Logf("GPU memory went from %d to %d bytes, and the process from %d to %d", firstGPU, lastGPU, firstHost, lastHost)
	if lastGPU > firstGPU || lastHost > firstHost+8<<20 {
		t.Error("memory has grown")
	}
}

// BenchmarkOrbit drags the camera around the built-in scene in a window of the default size.
func BenchmarkOrbit(bm *testing.B) {
	b := startViewer(bm, "", func(job *Job) {
		job.Inputs, job.Options.Resolution, job.Options.Validate = []string{"builtin:atrium"}, app.Optional[image.Point]{}, false
	})
	b.overlay.showPanel, b.vsync = true, false
	b.until("the scene", func() bool { return b.loading == nil && b.panes[0].step > 0 })
	b.mouse.drag = orbiting
	drag := func() {
		b.steer(mgl32.Vec2{1, 0}, 0, 0)
		b.step()
	}
	for range app.WarmUpFrames {
		drag()
	}
	for bm.Loop() {
		drag()
	}
	bm.ReportMetric(float64(bm.N)/bm.Elapsed().Seconds(), "frames/s")
	bm.ReportMetric(b.panes[0].times.CPU, "renderer-cpu-ms")
}

func TestAReloadKeepsLaterChangesAndEnterGoesHome(t *testing.T) {
	b := startViewer(t, flatScene("#ff8000"), func(job *Job) {
		job.Options.Camera.AzimuthAngle, job.Given = 30, func(flag string) bool { return flag == "camera-azimuth-angle" }
	})
	b.finish()
	home := b.stage.Shots[0].View
	b.steer(mgl32.Vec2{}, 1, 0)
	b.reload()
	b.reload() // and abandons the first
	b.options.Config.Samples, b.playing = 3, true
	if b.finish(); b.stage.Config.Samples != 3 || b.stage.Shots[0].View == home || b.playing {
		t.Errorf("after the reload there are %d samples, playing is %v, and the view is %+v", b.stage.Config.Samples, b.playing, b.stage.Shots[0].View)
	}
	b.window.keys = []keystroke{{key: glfw.KeyEnter}, {key: glfw.KeyP}}
	b.finish()
	if want := "--camera-azimuth-angle=30 --resolution=64x48 --samples=3 -o"; b.stage.Shots[0].View != home || !strings.Contains(b.said.String(), want) {
		t.Errorf("the view is %+v, and the command %s lacks %s", b.stage.Shots[0].View, &b.said, want)
	}
}
