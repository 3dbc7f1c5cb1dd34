package limits

import "testing"

func TestExpansionLimits(t *testing.T) {
	for _, c := range []struct {
		packed int
		limit  uint64
	}{{0, 64 << 20}, {1 << 20, 264 << 20}, {1 << 30, 16 << 30}} {
		if CheckExpansion(c.packed, c.limit) != nil || CheckExpansion(c.packed, c.limit+1) == nil {
			t.Errorf("the limit for %d bytes is not %d", c.packed, c.limit)
		}
	}
}
