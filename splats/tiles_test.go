package splats

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/internal/gpu/gputest"
	"driftview/scenes"
)

func TestMain(m *testing.M) {
	gputest.FewerChecks(15)
	m.Run()
}

var tilesConfig = configOf(Tiles)

func TestRandomScenesMatchTheReference(t *testing.T) {
	device := gputest.Open(t)
	rapid.Check(t, func(random *rapid.T) {
		scope := device.NewScope()
		defer scope.Release()
		lower(t, &widePixels, rapid.SampledFrom([]int{0, 1 << 20}).Draw(random, "wide pixels"))
		lower(t, &roomyMaskSlots, rapid.SampledFrom([]int{0, 1 << 24}).Draw(random, "roomy mask slots"))
		view := frontView(rapid.IntRange(40, 140).Draw(random, "width"), rapid.IntRange(30, 70).Draw(random, "height"))
		view.Position[2] = rapid.Float32Range(-6, 0).Draw(random, "eye") // often inside the cloud
		if rapid.Bool().Draw(random, "orthographic") {
			view = orthographic(view)
		}
		var objects []scenes.SplatObject
		for range rapid.IntRange(1, 2).Draw(random, "objects") {
			splats := scatter(rapid.Uint64().Draw(random, "seed"), rapid.IntRange(1, 1500).Draw(random, "count"), rapid.Float32Range(0.02, 0.5).Draw(random, "size"))
			objects = append(objects, object(rapid.IntRange(0, 3).Draw(random, "degree"), splats...))
		}
		set, want := gputest.Must(Upload(scope, objects)), Reference(objects, view, scenes.MaxSHDegree)
		for raster := range rasters {
			config := configOf(raster)
			expectAlike(t, config, view, newPainter(t, set, config).draw(view), want)
		}
	})
}

// shrouds are splats that each cover the picture.
func shrouds(count int, opacity float32) []scenes.SplatObject {
	splats := scatter(1, count, 1)
	for i := range splats {
		splats[i].Scale, splats[i].Opacity = mgl32.Vec3{5, 7, 6}, opacity
	}
	return []scenes.SplatObject{object(0, splats...)}
}

func TestScreenCoveringSplatsEnlargeBinsRatherThanMemory(t *testing.T) {
	lower(t, &spareEntries, 0)
	view, objects := frontView(200, 130), shrouds(4000, 0.05)
	set := gputest.Must(Upload(gputest.NewScope(t), objects))
	p := newPainter(t, set, tilesConfig)
	expectAlike(t, tilesConfig, view, p.draw(view), Reference(objects, view, 0))
	if most := 6 * set.slots; set.tiles.capacity > most {
		t.Errorf("there is room for %d entries, more than %d", set.tiles.capacity, most)
	}

	view.Position[2] = 0.95 // past nearly all of them
	expectAlike(t, tilesConfig, view, p.draw(view), Reference(objects, view, 0))
	if set.tiles.coarsening != 0 {
		t.Error("the bins stay enlarged")
	}
}

func TestQuadsGiveWayToTilesUnderAHundredThousandScreenCoveringSplats(t *testing.T) {
	view, objects := frontView(64, 64), shrouds(100_000, 0.3)
	set := gputest.Must(Upload(gputest.NewScope(t), objects))
	expectAlike(t, tilesConfig, view, newPainter(t, set, configOf(Quads)).draw(view), Reference(objects, view, 0))
	if !set.quads.overdrawn {
		t.Error("the quads were drawn")
	}
}

// crowd puts tiny splats in one bin, so that its list is long and stays open to its end.
func crowd(count int) []scenes.SplatObject {
	splats := scatter(2, count, 0.001)
	for i := range splats {
		splats[i].Position[0] /= 4
		splats[i].Position[1] /= 4
	}
	return []scenes.SplatObject{object(0, append(splats, ball(mgl32.Vec3{0, 0, 2}, 0.4, 0.9, 1))...)}
}

func TestListLongerThanTheLoopLimitIsBlendedToItsEnd(t *testing.T) {
	view, objects := frontView(32, 32), crowd(90_000)
	expectReference(t, gputest.NewScope(t), tilesConfig, view, objects...)
}

func TestBatchesGrowAndThenGiveWayToQuads(t *testing.T) {
	view, objects, scope := frontView(32, 32), crowd(3000), gputest.NewScope(t)
	for _, maxLength := range []int{4000, 2000} {
		set := gputest.Must(Upload(scope, objects))
		set.tiles.batchLength, set.tiles.maxLength = 400, maxLength
		expectAlike(t, tilesConfig, view, newPainter(t, set, tilesConfig).draw(view), Reference(objects, view, 0))
		if set.tiles.tooLong != (maxLength < 3000) {
			t.Errorf("with lists of up to %d, tooLong is %v", maxLength, set.tiles.tooLong)
		}
	}
}

func TestForgetGivesTheBytesOfAFreshSet(t *testing.T) {
	lower(t, &spareEntries, 0)
	crowded, objects := frontView(200, 130), shrouds(4000, 0.005)
	plain := crowded
	plain.Position[2] = 0.6 // too few entries to enlarge bins, and too many to shrink them
	paint := func() *painter {
		set := gputest.Must(Upload(gputest.NewScope(t), objects))
		set.tiles.batchLength = 100
		return newPainter(t, set, tilesConfig)
	}
	p := paint()
	p.draw(crowded)
	if p.draw(plain); p.set.tiles.coarsening == 0 || !p.set.Forget() {
		t.Fatal("there is nothing to forget")
	}
	p.build(plain.Width, plain.Height)
	fresh := paint()
	if !slices.Equal(p.draw(plain), fresh.draw(plain)) || p.passes.tables.BinShift != fresh.passes.tables.BinShift {
		t.Error("an earlier view has changed the picture")
	}
}

func TestFaintFogBuildsUp(t *testing.T) {
	expectReference(t, gputest.NewScope(t), tilesConfig, frontView(40, 40), shrouds(400, 0.006)...)
}

func TestLargeSplatsKeepTheirTails(t *testing.T) {
	// The whole picture lies where each splat has an alpha of just over 1/255.
	splats := slices.Repeat([]scenes.Splat{ball(mgl32.Vec3{100, 0, 0}, 48, 0.04, 1)}, 50)
	expectReference(t, gputest.NewScope(t), tilesConfig, frontView(16, 16), object(0, splats...))
}

func TestSubgroupsOfFour(t *testing.T) {
	gputest.RerunWithSubgroupsOfFour(t, "TestRandomScenes", "TestEqualDepths", "TestListLonger")
}
