package app

import (
	"image"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"driftview/internal/gpu/gputest"
)

// Closing a device fails if any of its memory is still taken, so only the host's is measured here.
func TestTwentyJobsInOneProcessLeaveNothingBehind(t *testing.T) {
	folder := t.TempDir()
	scene := filepath.Join(folder, "box.toml")
	if err := os.WriteFile(scene, []byte("version = 1\n[[shape]]\ntype = 'box'\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	job := RenderJob{Output: filepath.Join(folder, "out.png"), Request: Request{Inputs: []string{scene}, Options: DefaultOptions(), Notes: &Notes{Out: io.Discard}}}
	job.Options.Resolution, job.Options.Config.Samples = Optional[image.Point]{image.Pt(256, 256), true}, 1
	job.Options.Device, job.Options.Environment = gputest.Options().Device, "none"
	afterJobs := func(count int) (heap, files int) {
		for range count {
			if err := job.Run(io.Discard); err != nil {
				t.Fatal(err)
			}
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int(memory.HeapAlloc), len(gputest.Must(os.ReadDir("/proc/self/fd")))
	}
	firstHeap, firstFiles := afterJobs(2)
	// A picture is a quarter of a MiB, and a scene or an encoder more.
	if heap, files := afterJobs(18); heap > firstHeap+2<<20 || files > firstFiles {
		t.Errorf("the heap went from %d to %d bytes, and the open files from %d to %d", firstHeap, heap, firstFiles, files)
	}
}
