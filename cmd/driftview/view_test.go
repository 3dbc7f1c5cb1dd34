package main

import (
	"bufio"
	"bytes"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"driftview/internal/gpu/gputest"
	"driftview/internal/testkit"
)

const viewedScene = `version = 1
[renderer]
samples = 8
[[shape]]
type = "plane"
size = 6
[[shape]]
name = "the crate"
type = "box"
position = [0, 0.5, 0]
material = { color = "#c08040" }
[[light]]
type = "point"
position = [2, 3, 2]
intensity = 40
[[camera]]
position = [0, 2, 6]
target = [0, 0.5, 0]
`

// patience is far beyond what any step takes, so that only a hang fails by time.
const patience = 2 * time.Minute

// user drives the real program's window.
type user struct {
	*testing.T
	display testkit.Display
	folder  string
	lines   chan string
	window  string
}

func (u *user) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.Context(), name, args...)
	cmd.Dir, cmd.Env = u.folder, append(os.Environ(), "DISPLAY="+u.display.Name)
	return cmd
}

func (u *user) run(name string, args ...string) {
	u.Helper()
	output, err := u.command(name, args...).CombinedOutput()
	if err != nil {
		u.Fatalf("%s %v: %v\n%s", name, args, err, output)
	}
}

func (u *user) do(actions string) { u.run("xdotool", strings.Fields(actions)...) }

func (u *user) until(what string, holds func() bool) {
	u.Helper()
	for start := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > patience {
			testkit.SaveOnFailure(u, "screen", u.display.Grab(u, image.Rect(0, 0, 800, 600)))
			u.Fatal("waited in vain for ", what)
		}
	}
}

// read returns the next line of the program's output that starts with prefix.
func (u *user) read(prefix string) (line string) {
	u.Helper()
	u.until(prefix, func() bool {
		select {
		case line = <-u.lines:
			u.Log(line)
		default:
		}
		return strings.HasPrefix(line, prefix)
	})
	return line
}

// expectCommand asks for the render command, and checks a part of it.
func (u *user) expectCommand(part string) string {
	u.Helper()
	u.do("key p")
	command := u.read("driftview render")
	if !strings.Contains(command, part) {
		u.Fatalf("%s\nlacks %s", command, part)
	}
	return command
}

func (u *user) write(name, text string) {
	gputest.Must(0, os.WriteFile(filepath.Join(u.folder, name), []byte(text), 0o600))
}

func (u *user) expectSameFiles(a, b string) {
	u.Helper()
	if !bytes.Equal(gputest.Must(os.ReadFile(filepath.Join(u.folder, a))), gputest.Must(os.ReadFile(filepath.Join(u.folder, b)))) {
		u.Errorf("%s and %s differ", a, b)
	}
}

// expectOnScreen waits until the window shows the picture. A slow device draws it in
// strips, whose edges may round another way.
func (u *user) expectOnScreen(name string) {
	u.Helper()
	want := testkit.ReadPNG(u, filepath.Join(u.folder, name))
	u.do("key Escape")
	u.until(name+" on the screen", func() bool { return testkit.PSNR(u.display.Grab(u, want.Rect), want) > 55 })
}

func TestTheWindow(t *testing.T) {
	const input = "it's here.toml"
	u := &user{T: t, display: testkit.StartDisplay(t), folder: t.TempDir(), lines: make(chan string, 1000)}
	u.write(input, viewedScene)
	device := "--device=" + gputest.Options().Device
	program := u.command("driftview", input, "--resolution", "400x300", "--add-lights", "12", "--validate", device)
	output := gputest.Must(program.StdoutPipe())
	program.Stderr = program.Stdout
	gputest.Must(0, program.Start())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for scanner := bufio.NewScanner(output); scanner.Scan(); {
			u.lines <- scanner.Text()
		}
	}()
	u.until("the title", func() bool {
		found, _ := u.command("xdotool", "search", "--onlyvisible", "--name", "^it's here.toml - driftview$").Output()
		u.window = strings.TrimSpace(string(found))
		return u.window != ""
	})
	u.do("windowmove " + u.window + " 0 0 windowfocus " + u.window + " mousemove 40 150")

	// A narrow window starts without the panel. Then the left end of its slider for samples.
	u.do("key Tab")
	u.expectCommand("")
	u.do("mousemove 95 147 click 1")
	u.expectCommand("--samples=1 ")
	u.do("mousemove 140 147 click 1")
	u.do("mousemove 40 150 key Tab")
	u.expectCommand("")

	// On a busy machine a frame can come between the clicks, and make them two.
	var picked string
	u.until("a pick", func() bool {
		u.do("mousemove 200 150 click --repeat 2 --delay 20 1 sleep 0.5")
		for len(u.lines) > 0 && !strings.HasPrefix(picked, "Picked") {
			picked = <-u.lines
		}
		return strings.HasPrefix(picked, "Picked")
	})
	if !strings.HasPrefix(picked, "Picked the crate") || !strings.HasSuffix(picked, " 0.5]") {
		t.Errorf("%s: want the crate's front, at z = 0.5", picked)
	}
	u.do("mousemove 250 100 mousedown 1 mousemove 200 100 mousemove 115 100 mouseup 1") // a quarter turn to the right
	u.expectCommand("--camera-position=5.")
	u.do("mousedown 2 mousemove 130 110 mouseup 2 click 4 key m")
	u.expectCommand("--lighting-mode=forward")

	u.do("windowsize " + u.window + " 333 217")
	u.until("the new size", func() bool { return strings.Contains(u.expectCommand(""), "--resolution=333x217") })
	command := u.expectCommand("--exposure=")
	u.write(input, strings.Replace(viewedScene, "#c08040", "#2040ff", 1))
	u.run("sh", "-c", command)
	u.expectOnScreen("picture.png")

	u.do("key F12")
	u.read("Saved driftview-1.png")
	u.expectSameFiles("driftview-1.png", "picture.png")
	u.do("key ctrl+s")
	u.read("Saved driftview-1.toml")
	u.run("driftview", "render", "driftview-1.toml", "-o", "saved.png", device)
	u.expectSameFiles("saved.png", "picture.png")

	u.write(input, "version = 1\n[[shape]]\ntype = 7\n")
	u.read("driftview: " + input + ":3: ")
	u.expectOnScreen("picture.png")

	u.do("key ctrl+q")
	<-ended
	if err := program.Wait(); err != nil {
		t.Errorf("the program ended with %v", err)
	}
}
