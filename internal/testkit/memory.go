package testkit

import "runtime/metrics"

// Allocated is the bytes that work takes from Go's heap, whether or not it touches or keeps them.
func Allocated(work func()) int {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	before := sample[0].Value.Uint64()
	work()
	metrics.Read(sample)
	return int(sample[0].Value.Uint64() - before)
}
