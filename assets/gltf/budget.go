package gltf

import (
	"fmt"
	"sync/atomic"
)

// maxGeometryBytes is a variable so that a test need not allocate as much.
var maxGeometryBytes int64 = 8 << 30

// A budget bounds all that is decoded for geometry and animation. The file's size
// does not: accessors may overlap, and compressed data may stand for any amount.
type budget struct{ spent atomic.Int64 }

// spend comes before allocating count elements of size bytes.
func (b *budget) spend(count, size int) error {
	if b.spent.Add(int64(count)*int64(size)) > maxGeometryBytes {
		return fmt.Errorf("the geometry takes more than %d MiB once it is decoded", maxGeometryBytes>>20)
	}
	return nil
}
