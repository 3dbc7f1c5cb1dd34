package mapped

import (
	"bytes"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"testing"

	"driftview/internal/parallel"
)

func TestAFileCutShortIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	if err := os.WriteFile(path, make([]byte, 1<<20), 0o600); err != nil {
		t.Fatal(err)
	}
	err := With(path, func(data []byte) error {
		if err := os.Truncate(path, 0); err != nil {
			return err
		}
		parallel.Runs(len(data), 1<<16, func(first, end int) { crc32.ChecksumIEEE(data[first:end]) })
		return nil
	})
	if !errors.Is(err, parallel.ErrFault) {
		t.Errorf("error = %v", err)
	}
}

func TestEvictKeepsTheBytes(t *testing.T) {
	content := bytes.Repeat([]byte("text"), 1<<16)
	path := filepath.Join(t.TempDir(), "a")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := With(path, func(data []byte) error {
		Evict(data[5:])
		Evict(content)
		if !bytes.Equal(data, content) || bytes.Count(content, []byte("text")) != 1<<16 {
			t.Error("the bytes changed")
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}
