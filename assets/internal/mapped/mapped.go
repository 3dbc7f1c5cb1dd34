// Package mapped gives the bytes of a regular file without copying them.
package mapped

import (
	"errors"
	"io/fs"
	"os"

	"github.com/edsrzf/mmap-go"
)

// Open maps the file read-only, until the caller unmaps it. Its errors leave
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
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return mmap.Map(file, mmap.RDONLY, 0)
}
