// Package gputest opens devices for tests.
package gputest

import (
	"os"
	"testing"

	"driftview/internal/gpu"
)

// Options turns synchronisation validation on. DRIFTVIEW_TEST_DEVICE chooses the device as --device does.
func Options() gpu.Options {
	return gpu.Options{Device: os.Getenv("DRIFTVIEW_TEST_DEVICE"), Validate: true}
}

// Open returns a device with synchronisation validation on, which is closed when
// the test ends. The test fails if there is no driver, if the layer reports
// anything, or if GPU memory is left unreleased.
// Benchmarks run without validation.
func Open(tb testing.TB) *gpu.Device {
	tb.Helper()
	options := Options()
	if _, isBenchmark := tb.(*testing.B); isBenchmark {
		options.Validate = false
	}
	device, err := gpu.Open(options)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := device.Close(); err != nil {
			tb.Error(err)
		}
	})
	return device
}

// NewScope returns a scope on a device from Open, which is released when the test ends.
func NewScope(tb testing.TB) *gpu.Scope {
	tb.Helper()
	scope := Open(tb).NewScope()
	tb.Cleanup(scope.Release)
	return scope
}

// Must returns value, and panics on an error: for set-up that is not under test.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
