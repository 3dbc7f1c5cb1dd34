// Package mapped gives the bytes of a regular file without copying them.
package mapped

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"runtime"

	"github.com/edsrzf/mmap-go"

	"driftview/assets/internal/limits"
	"driftview/internal/parallel"
	"driftview/scenes"
)

const maxFileBytes = 64 << 30

// Open maps the file read-only, until [Close] or [Release]. Its errors leave
// out the path, which the caller spells as the user did.
func Open(path string) (mmap.MMap, error) {
	data, err := open(path)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathError.Err
	}
	return data, err
}

func open(path string) (mmap.MMap, error) {
	// Look before opening, since opening a pipe waits for a writer.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("is a device, pipe or socket, not a regular file")
	case info.Size() == 0:
		return nil, errors.New("the file is empty")
	}
	if err := limits.CheckSize("any file", int(info.Size()), maxFileBytes); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err == nil {
		live.Store(address(data), data)
	}
	return data, err
}

// Close unmaps what [Open] returned.
func Close(data mmap.MMap) error {
	live.Delete(address(data))
	return data.Unmap()
}

// With maps a file for as long as use runs. If the file is cut short meanwhile, that is an error.
func With(path string, use func(data []byte) error) error {
	data, err := Open(path)
	if err != nil {
		return err
	}
	return cmp.Or(parallel.CatchFaults(func() error { return use(data) }), Close(data))
}

// Release unmaps the files that a scene came from: at once or, since splats are
// read on demand, when nothing can read the scene's splats any more. The scene may be nil.
func Release(scene *scenes.Scene, files ...mmap.MMap) {
	if scene == nil || len(scene.Splats) == 0 {
		unmap(files)
		return
	}
	// The lease hangs on the function and not on the cloud, because clouds are copied.
	lease := new(files)
	runtime.AddCleanup(lease, unmap, files)
	leased := map[*scenes.SplatCloud]bool{}
	for _, object := range scene.Splats {
		if cloud, read := object.Cloud, object.Cloud.Read; !leased[cloud] {
			leased[cloud] = true
			cloud.Read = func(first int, chunk []scenes.Splat) {
				read(first, chunk)
				runtime.KeepAlive(lease)
			}
		}
	}
}

func unmap(files []mmap.MMap) {
	for _, file := range files {
		_ = Close(file) // fails only for a range that is not mapped
	}
}
