package parallel

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/edsrzf/mmap-go"
	"pgregory.net/rapid"
)

func TestRunsVisitEachIndexOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		visits := make([]int, rapid.IntRange(0, 500).Draw(t, "count"))
		Runs(len(visits), rapid.IntRange(1, 600).Draw(t, "size"), func(first, end int) {
			for i := first; i < end; i++ {
				visits[i]++
			}
		})
		if slices.ContainsFunc(visits, func(n int) bool { return n != 1 }) {
			t.Fatal(visits)
		}
	})
}

func TestReadingAFileThatShrankIsAnError(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "data"))
	if err != nil || file.Truncate(1<<20) != nil {
		t.Fatal(err)
	}
	defer file.Close()
	mapped, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil || file.Truncate(0) != nil {
		t.Fatal(err)
	}
	var read [8]byte
	err = CatchFaults(func() error {
		For(len(read), func(i int) { read[i] = mapped[i<<17] })
		return nil
	})
	if !errors.Is(errors.Join(err, mapped.Unmap()), ErrFault) {
		t.Errorf("got %v", err)
	}
}
