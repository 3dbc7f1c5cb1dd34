// Package parallel spreads loops over all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls work with each index below count, and returns when all calls have.
func For(count int, work func(index int)) {
	var next atomic.Int64
	worker := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var others sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(worker)
	}
	worker()
	others.Wait()
}

// Runs cuts the indices below count into runs of size, and calls work for each.
func Runs(count, size int, work func(first, end int)) {
	For((count+size-1)/size, func(run int) { work(run*size, min(count, (run+1)*size)) })
}
