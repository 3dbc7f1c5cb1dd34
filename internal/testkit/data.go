// Package testkit holds what tests of several packages share: the way to the
// outside data, and measures of how far two pictures differ.
package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// Data returns the path of a file in the folder that DRIFTVIEW_TEST_DATA names,
// and skips the test where that is not set.
func Data(tb testing.TB, relative string) string {
	tb.Helper()
	root := os.Getenv("DRIFTVIEW_TEST_DATA")
	if root == "" {
		tb.Skip("DRIFTVIEW_TEST_DATA is not set")
	}
	return filepath.Join(root, filepath.FromSlash(relative))
}
