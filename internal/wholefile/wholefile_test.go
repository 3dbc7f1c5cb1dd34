package wholefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAFailureHalfWayLeavesTheOldFileAndNoOther(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.txt")
	for _, write := range []struct {
		text    string
		failure error
	}{{"old", nil}, {"half of the new", syscall.ENOSPC}} {
		err := Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, write.text)
			return errors.Join(err, write.failure)
		})
		kept, _ := os.ReadFile(path)
		files, _ := os.ReadDir(filepath.Dir(path))
		if !errors.Is(err, write.failure) || string(kept) != "old" || len(files) != 1 {
			t.Errorf("writing %q gives %v, and leaves %q in one of %d files", write.text, err, kept, len(files))
		}
	}
}
