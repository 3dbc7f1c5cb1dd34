package gltf

import "testing"

// LimitGeometry lowers the limit on decoded geometry for one test.
func LimitGeometry(t *testing.T, bytes int64) {
	before := maxGeometryBytes
	maxGeometryBytes = bytes
	t.Cleanup(func() { maxGeometryBytes = before })
}
