package cpusort

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"
)

var nan = float32(math.NaN())

func normal(random *rand.Rand) mgl32.Vec3 {
	return mgl32.Vec3{float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64())}
}

// layouts place point i of a cloud whose bulk is about 1 across.
var layouts = []struct {
	name  string
	place func(random *rand.Rand, i int) mgl32.Vec3
}{
	{"ball", func(random *rand.Rand, _ int) mgl32.Vec3 { return normal(random) }},
	{"capture", func(random *rand.Rand, _ int) mgl32.Vec3 {
		return normal(random).Mul(float32(math.Exp(2 * random.NormFloat64())))
	}},
	{"floaters", func(random *rand.Rand, i int) mgl32.Vec3 {
		return normal(random).Mul([]float32{1e12, nan, 1}[min(i%97, 2)])
	}},
	{"grid", func(_ *rand.Rand, i int) mgl32.Vec3 {
		return mgl32.Vec3{float32(i % 128), float32(i / 128 % 128), float32(i / 128 / 128)}.Mul(1.0 / 128)
	}},
	{"islands", func(random *rand.Rand, i int) mgl32.Vec3 {
		return normal(random).Add(mgl32.Vec3{1, 1, 1}.Mul(float32(i%3) * 1000))
	}},
}

func scatter(layout, count int, seed uint64) []mgl32.Vec3 {
	random, points := rand.New(rand.NewPCG(seed, 0)), make([]mgl32.Vec3, count)
	for i := range points {
		points[i] = layouts[layout].place(random, i)
	}
	return points
}

func wide(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

func checkPermutation(order []uint32, count int) error {
	seen := make([]bool, count)
	for _, index := range order {
		if int(index) >= count || seen[index] {
			return fmt.Errorf("index %d is repeated, or not one of %d", index, count)
		}
		seen[index] = true
	}
	if len(order) != count {
		return fmt.Errorf("the order has %d of %d splats", len(order), count)
	}
	return nil
}

// checkOrder compares with a sort of float64 depths. It allows for the places that the
// package comment does, and for float32's rounding of offsets from the cloud's middle.
func checkOrder(order []uint32, points []mgl32.Vec3, forward mgl32.Vec3) error {
	if err := checkPermutation(order, len(points)); err != nil {
		return err
	}
	var used []mgl64.Vec3
	for _, index := range order {
		if point := wide(points[index]); !math.IsNaN(point.Len()) {
			used = append(used, point)
		}
	}
	if len(used) == 0 {
		return nil
	}
	var middle mgl64.Vec3
	exact := make([]float64, len(used))
	for axis := range 3 {
		for i, point := range used {
			exact[i] = point[axis]
		}
		slices.Sort(exact)
		middle[axis] = exact[len(used)/2]
	}
	nearness := func(point mgl64.Vec3) float64 { return -point.Sub(middle).Dot(wide(forward).Normalize()) }
	places, bulk := len(points)/8192, used[len(used)/2].Sub(middle).Len()
	rounding := func(point mgl64.Vec3) float64 { return 2e-6 * (point.Sub(middle).Len() + bulk) }
	// A far point's rounding shifts near ones of like depth too, so each place has a range of its own.
	var lows, highs []float64
	for _, point := range used {
		lows, highs = append(lows, nearness(point)-rounding(point)), append(highs, nearness(point)+rounding(point))
	}
	slices.Sort(lows)
	slices.Sort(highs)
	for i, point := range used {
		got, low, high := nearness(point), lows[max(i-places, 0)], highs[min(i+places, len(used)-1)]
		if got+rounding(point) < low || got-rounding(point) > high {
			return fmt.Errorf("place %d of %d has the depth %g, want %g to %g", i, len(used), -got, -high, -low)
		}
	}
	return nil
}

func TestAnyCloudIsSortedAtAnyScaleAndPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		points := scatter(rapid.IntRange(0, len(layouts)-1).Draw(t, "layout"), rapid.IntRange(0, 20000).Draw(t, "count"), seed)
		scale := rapid.SampledFrom([]float32{1e-9, 1e-3, 1, 1e3, 1e6}).Draw(t, "scale")
		away := rapid.SampledFrom([]float32{0, 1e5}).Draw(t, "away")
		for i := range points {
			points[i] = points[i].Add(mgl32.Vec3{away, -away, away}).Mul(scale)
		}
		forward := normal(rand.New(rand.NewPCG(seed, 1)))
		order, _ := New(points).Update(mgl32.Vec3{}, forward, true)
		if err := checkOrder(order, points, forward); err != nil {
			t.Fatal(err)
		}
	})
}

func TestTheOrderIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	points, forward := scatter(2, 3*minRun+1, 1), mgl32.Vec3{1, 2, -3}
	want, _ := New(points).Update(mgl32.Vec3{}, forward, true)
	if err := checkOrder(want, points, forward); err != nil {
		t.Fatal(err)
	}
	runtime.GOMAXPROCS(4)
	if got, _ := New(points).Update(mgl32.Vec3{}, forward, true); !slices.Equal(got, want) {
		t.Error("four cores give another order than one")
	}
}

func TestEqualDepthsKeepStorageOrder(t *testing.T) {
	const layers, count = 5, 2 * minRun
	points := make([]mgl32.Vec3, count)
	for i := range points {
		points[i] = mgl32.Vec3{float32(i%7 - 3), float32(i%3 - 1), float32(i % layers)}
	}
	var want []uint32
	for layer := range layers {
		for i := layer; i < count; i += layers {
			want = append(want, uint32(i))
		}
	}
	if got, _ := New(points).Update(mgl32.Vec3{}, mgl32.Vec3{0, 0, -1}, true); !slices.Equal(got, want) {
		t.Error("the layers are not far to near, each in storage order")
	}
}

// BenchmarkSort's target is 200 million splats a second on two cores.
func BenchmarkSort(b *testing.B) {
	for layout := range layouts {
		for _, count := range []int{1_000_000, 6_000_000} {
			b.Run(fmt.Sprintf("%s/%d", layouts[layout].name, count), func(b *testing.B) {
				s := New(scatter(layout, count, 1))
				for turn := float32(0); b.Loop(); turn++ {
					s.Update(mgl32.Vec3{}, mgl32.Vec3{1, 0.3, 0.5 + turn/100}, true)
				}
				b.ReportMetric(float64(b.N*count)/1e6/b.Elapsed().Seconds(), "Msplats/s")
			})
		}
	}
}
