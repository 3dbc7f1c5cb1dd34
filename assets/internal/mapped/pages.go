package mapped

import (
	"os"
	"sync"
	"unsafe"

	"github.com/edsrzf/mmap-go"
	"golang.org/x/sys/unix"
)

// live holds each open mapping by its address.
var live sync.Map

func address(data []byte) int { return int(uintptr(unsafe.Pointer(unsafe.SliceData(data)))) }

// Evict takes part of a mapped file out of the process's memory, until it is read
// again. It leaves any other bytes alone, since the same advice would erase those.
func Evict(part []byte) {
	for start, value := range live.Range {
		file, offset := value.(mmap.MMap), address(part)-start.(int)
		if offset >= 0 && offset+len(part) <= len(file) {
			_ = unix.Madvise(file[offset-offset%os.Getpagesize():offset+len(part)], unix.MADV_DONTNEED) // pages that stay do no harm
			return
		}
	}
}
