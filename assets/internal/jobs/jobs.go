// Package jobs runs the parts of a file's decoding side by side.
package jobs

import (
	"cmp"
	"sync/atomic"

	"driftview/internal/parallel"
)

// Run calls job with each index below count, on all cores. It starts none after one
// that has failed, and returns the error of the lowest index, which is the same on every run.
func Run(count int, job func(index int) error) error {
	errs := make([]error, count)
	var failed atomic.Int64 // an index plus one
	parallel.For(count, func(i int) {
		if after := failed.Load(); after == 0 || int64(i) < after {
			if errs[i] = job(i); errs[i] != nil {
				failed.CompareAndSwap(0, int64(i+1))
			}
		}
	})
	return cmp.Or(errs...)
}
