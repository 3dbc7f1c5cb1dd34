package app

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"driftview/internal/wholefile"
)

// StandardOutput is the name of an output that goes there.
const StandardOutput = "-"

// Stdout writes to standard output, and names it in its errors.
type Stdout struct{}

func (Stdout) Write(data []byte) (int, error) {
	written, err := os.Stdout.Write(data)
	return written, fileError("standard output", err)
}

// CheckOutput finds, before any work is done, the usual reasons why path could not or must not be written.
func CheckOutput(path string, inputs []string) error {
	if path == StandardOutput {
		return nil
	}
	existing, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return fileError(path, err)
	case existing.IsDir():
		return fmt.Errorf("%s: is a folder", path)
	case slices.ContainsFunc(inputs, func(input string) bool { return isSameFile(input, path) }):
		return fmt.Errorf("%s: is an input, and would be overwritten", path)
	case !existing.Mode().IsRegular():
		return nil
	}
	folder := filepath.Dir(linkTarget(path))
	err = unix.Access(folder, unix.W_OK)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: there is no folder %s", path, folder)
	}
	return fileError(path, err)
}

// WriteFile replaces a file with what write produces: whole, or not at all.
func WriteFile(path string, write func(io.Writer) error) error {
	buffered := func(file io.Writer) error {
		buffer := bufio.NewWriter(file)
		if err := write(buffer); err != nil {
			return err
		}
		return buffer.Flush()
	}
	if path == StandardOutput {
		return buffered(Stdout{})
	}
	// Renaming onto a device or a link would replace it rather than write to it.
	if existing, err := os.Stat(path); err == nil && !existing.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return fileError(path, err)
		}
		return fileError(path, cmp.Or(buffered(file), file.Close()))
	}
	return fileError(path, wholefile.Write(linkTarget(path), buffered))
}

func linkTarget(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// fileError names the user's file, rather than a system call and a temporary file. It passes nil on.
func fileError(name string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[unix.Errno](err); ok {
		err = cause
	}
	return fmt.Errorf("%s: %w", name, err)
}
