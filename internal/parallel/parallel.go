// Package parallel spreads loops over all cores.
package parallel

import (
	"errors"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// For calls work with each index below count, and returns when all calls have.
// A memory fault in any of them becomes a panic in the caller: see [CatchFaults].
func For(count int, work func(index int)) {
	if count == 1 {
		work(0)
		return
	}
	var next atomic.Int64
	var faulted atomic.Bool
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			err := CatchFaults(func() error {
				for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
					work(i)
				}
				return nil
			})
			faulted.CompareAndSwap(false, err != nil)
		})
	}
	if workers.Wait(); faulted.Load() {
		panic(ErrFault)
	}
}

// Runs cuts the indices below count into runs of size, and calls work for each.
func Runs(count, size int, work func(first, end int)) {
	For((count+size-1)/size, func(run int) { work(run*size, min(count, (run+1)*size)) })
}

// ErrFault is what reading a mapped file gives once another program has cut it short.
var ErrFault = errors.New("an input file changed while it was being read")

// CatchFaults runs work, and returns ErrFault if it or one of its loops meets a memory fault.
func CatchFaults(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		if _, isFault := cause.(interface{ Addr() uintptr }); isFault || cause == any(ErrFault) {
			err = ErrFault
		} else if cause != nil {
			panic(cause)
		}
	}()
	return work()
}
