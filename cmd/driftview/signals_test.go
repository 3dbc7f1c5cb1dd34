package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"driftview/internal/gpu/gputest"
)

// renderBall returns a command that draws a sphere, and what it says on stderr.
func renderBall(t *testing.T, args ...string) (*exec.Cmd, *strings.Builder) {
	scene := filepath.Join(t.TempDir(), "ball.toml")
	if err := os.WriteFile(scene, []byte("version = 1\n[[shape]]\ntype = 'sphere'\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd, said := exec.CommandContext(t.Context(), "driftview", append([]string{"render", scene, "--device=" + gputest.Options().Device}, args...)...), &strings.Builder{}
	cmd.Stderr = said
	return cmd, said
}

func TestASignalLeavesTheOldPictureAndNoOtherFile(t *testing.T) {
	for signal, want := range map[syscall.Signal]string{syscall.SIGINT: "interrupted", syscall.SIGTERM: "stopped by SIGTERM"} {
		folder := t.TempDir()
		output := filepath.Join(folder, "out.png")
		files := func() int { return len(gputest.Must(os.ReadDir(folder))) }
		cmd, said := renderBall(t, "-o", output, "--resolution=32768x32768", "--samples=1024")
		// A test that a shell runs in the background would pass on that SIGINT is ignored.
		cmd.Path, cmd.Args = gputest.Must(exec.LookPath("env")), append([]string{"env", "--default-signal"}, cmd.Args...)
		if err := errors.Join(os.WriteFile(output, []byte("old"), 0o600), cmd.Start()); err != nil {
			t.Fatal(err)
		}
		for start := time.Now(); files() < 2; time.Sleep(10 * time.Millisecond) {
			if time.Since(start) > patience {
				t.Fatal("the picture was never begun")
			}
		}
		if err := cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != signal || said.String() != "driftview: "+want+"\n" {
			t.Errorf("%v gives %v and %q", signal, err, said)
		}
		if kept := gputest.Must(os.ReadFile(output)); string(kept) != "old" || files() != 1 {
			t.Errorf("%v leaves %d files, and %d bytes in the output", signal, files(), len(kept))
		}
	}
}

func TestAClosedPipeEndsTheJob(t *testing.T) {
	cmd, said := renderBall(t, "-o", "-", "--resolution=16x16", "--orbit=100000")
	if err := errors.Join(gputest.Must(cmd.StdoutPipe()).Close(), cmd.Start()); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitFailure || said.String() != "driftview: standard output: broken pipe\n" {
		t.Errorf("got %v and %q", err, said)
	}
}
