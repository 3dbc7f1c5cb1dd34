package app

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
)

// CheckOutput finds, before any work is done, the usual reasons why path could not or must not be written.
func CheckOutput(path string, inputs []string) error {
	existing, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		_, err = os.Stat(filepath.Dir(path))
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s: there is no folder %s", path, filepath.Dir(path))
		}
	}
	switch {
	case err != nil:
		return outputError(path, err)
	case existing == nil:
		return nil
	case existing.IsDir():
		return fmt.Errorf("%s: is a folder", path)
	}
	if slices.ContainsFunc(inputs, func(input string) bool { return isSameFile(input, path) }) {
		return fmt.Errorf("%s: is an input, and would be overwritten", path)
	}
	return nil
}

// WriteFile replaces a file with what write produces: whole, or not at all. "-" is stdout.
func WriteFile(path string, write func(io.Writer) error) error {
	if err := writeFile(path, write); err != nil {
		return outputError(path, err)
	}
	return nil
}

func writeFile(path string, write func(io.Writer) error) error {
	buffered := func(file io.Writer) error {
		buffer := bufio.NewWriter(file)
		return errors.Join(write(buffer), buffer.Flush())
	}
	if path == "-" {
		return buffered(os.Stdout)
	}
	// Renaming onto a device or a link would replace it rather than write to it.
	if existing, err := os.Stat(path); err == nil && !existing.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		defer file.Close()
		return buffered(file)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer pending.Cleanup() //nolint:errcheck // it only removes the temporary file after a failure
	if err := buffered(pending); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}

// outputError names the user's file rather than the temporary one.
func outputError(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
