package jobs

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"
)

func TestTheFirstErrorEndsTheRun(t *testing.T) {
	var started atomic.Int64
	err := Run(10_000, func(i int) error {
		started.Add(1)
		return fmt.Errorf("job %d", i)
	})
	if fmt.Sprint(err) != "job 0" || int(started.Load()) > 2*runtime.GOMAXPROCS(0) {
		t.Errorf("got %v after %d jobs", err, started.Load())
	}
}
