// Package limits holds the checks on size that several readers share. Each comes
// before the memory is taken. docs/formats.md has the table of all limits.
package limits

import "fmt"

// CheckSize refuses more than limit bytes of a kind of data.
func CheckSize(kind string, size, limit int) error {
	if size > limit {
		return fmt.Errorf("it has %d bytes, and the limit for %s is %d MiB", size, kind, limit>>20)
	}
	return nil
}

// Expansion is the most that packed bytes may unpack to. Captures expand about 2 to 10 times.
func Expansion(packed int) int { return min(64<<20+200*packed, 16<<30) }

// CheckExpansion refuses compressed data that claims to unpack to far more than any real file does.
func CheckExpansion(packed int, unpacked uint64) error {
	if limit := Expansion(packed); unpacked > uint64(limit) {
		return fmt.Errorf("%d bytes would unpack to %d, and the limit for them is %d", packed, unpacked, limit)
	}
	return nil
}
