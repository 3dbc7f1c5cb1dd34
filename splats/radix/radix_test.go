package radix_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/internal/gpu/gputest"
	"driftview/spirv"
	"driftview/splats/radix"
)

func TestMain(m *testing.M) {
	gputest.FewerChecks(15)
	m.Run()
}

func sortOnDevice(device *gpu.Device, keys []uint32) ([]uint32, error) {
	scope := device.NewScope()
	defer scope.Release()
	result, count := gputest.Must(scope.NewBuffer("result", 4*len(keys), gpu.OnHost)), gputest.Must(scope.NewBuffer("count", 4, gpu.OnHost))
	g := framegraph.New()
	indices, kept := radix.Sort(g, g.ImportBuffer("keys", gputest.Must(scope.NewBufferWith("keys", gpu.Bytes(keys)))), len(keys))
	g.CopyBuffer(g.ImportBuffer("result", result), indices)
	g.CopyBuffer(g.ImportBuffer("count", count), kept)
	frame := gputest.Must(g.Build(scope))
	err := device.Run(func(cmd *gpu.Commands) { frame.Record(cmd, framegraph.Untimed) })
	return slices.Clone(gpu.Cast[uint32](result.Bytes())[:gpu.Cast[uint32](count.Bytes())[0]]), err
}

func sortInGo(keys []uint32) (indices []uint32) {
	for i, key := range keys {
		if key != radix.Omitted {
			indices = append(indices, uint32(i))
		}
	}
	slices.SortStableFunc(indices, func(a, b uint32) int { return cmp.Compare(keys[a], keys[b]) })
	return indices
}

func TestSortAgreesWithGo(t *testing.T) {
	device := gputest.Open(t)
	const block = spirv.SortBlockSize
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.OneOf(rapid.IntRange(1, 3*block), rapid.IntRange(block-1, block+1)).Draw(t, "count")
		// Few varying bits make ties.
		varying, fixed := rapid.Uint32().Draw(t, "varying"), rapid.Uint32().Draw(t, "fixed")
		omitted := rapid.SampledFrom([]float64{0, 0.1, 0.9, 1}).Draw(t, "omitted")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		keys := make([]uint32, count)
		for i := range keys {
			if keys[i] = random.Uint32()&varying ^ fixed; random.Float64() < omitted {
				keys[i] = radix.Omitted
			}
		}
		if got, err := sortOnDevice(device, keys); err != nil || !slices.Equal(got, sortInGo(keys)) {
			t.Fatalf("the order differs from Go's (error: %v)", err)
		}
	})
}

func TestSortOfMoreBlocksThanOneScanTakes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := slices.Repeat([]uint32{radix.Omitted}, (spirv.SortDigits+2)*spirv.SortBlockSize)
	for range 20_000 {
		keys[random.IntN(len(keys))] = random.Uint32()
	}
	if got := gputest.Must(sortOnDevice(gputest.Open(t), keys)); !slices.Equal(got, sortInGo(keys)) {
		t.Error("the order differs from Go's")
	}
}

func TestSubgroupsOfFour(t *testing.T) { gputest.RerunWithSubgroupsOfFour(t, "TestSortAgreesWithGo") }
