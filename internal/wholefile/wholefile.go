// Package wholefile replaces files whole or not at all.
//
// The contents go to a hidden file beside the target, which is renamed onto it
// once they are on the disk. The package knows every such file, so that a
// program that is told to stop can remove them first.
package wholefile

import (
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/google/renameio/v2"
)

// unfinished holds the names of the hidden files.
var unfinished = struct {
	sync.Mutex
	names map[string]bool
}{names: map[string]bool{}}

// Write replaces the file at path with what write produces, keeping its permissions.
func Write(path string, write func(io.Writer) error) error {
	file, err := begin(path)
	if err != nil {
		return err
	}
	defer end(file)
	if err := write(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

func begin(path string) (*renameio.PendingFile, error) {
	unfinished.Lock()
	defer unfinished.Unlock()
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err == nil {
		unfinished.names[file.Name()] = true
	}
	return file, err
}

func end(file *renameio.PendingFile) {
	unfinished.Lock()
	defer unfinished.Unlock()
	_ = file.Cleanup() // there is only something to remove after a failure, which is the one to report
	delete(unfinished.names, file.Name())
}

// Abandon removes the unfinished files, for a program that is about to end. From
// then on no call of [Write] returns, so none starts a file or reports its loss.
func Abandon() {
	unfinished.Lock()
	for name := range unfinished.names {
		_ = os.Remove(name) // it may just have been renamed
	}
}
