package splats

import (
	"errors"
	"math/bits"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/spirv"
)

const (
	// maxCells bounds the bins times their slabs.
	maxCells = 1 << 21
	maxSlabs = 1024
	// splatsPerSlab sets the number of slabs: more cost time to plan, and save it in the sort.
	splatsPerSlab = 1024
	// cellsPerGroup is how many cells a workgroup plans.
	cellsPerGroup = spirv.SplatPlanGroupSize * spirv.SplatMinSlabs
	// maxCoarsening keeps a bin's tiles within one row of a dispatch.
	maxCoarsening = 5
	// gpuBatchLength is how much of a list one dispatch blends, well inside a driver's time-out.
	gpuBatchLength = 1 << 20
	// openBatchLength is that where pixels may never close.
	openBatchLength = 1 << 14
	// styledCost is how many entries of a plain capture take as many loops as a styled one.
	styledCost = 4
)

// Tests lower these.
var (
	// spareEntries is the room that even a small set starts with.
	spareEntries = 2 << 20
	// widePixels is the size of picture beyond which tiles are wide. They halve the
	// work between splats, but the longest list then takes twice as long, which only
	// a large picture has enough other work to hide.
	widePixels = 4 << 20
	// roomyMaskSlots is the most splats whose indices leave room for a mask of eight bits.
	roomyMaskSlots = 1 << 24
)

// tiles is what the tile rasteriser keeps between frames.
type tiles struct {
	// counts and taken are zero between frames.
	counts, taken gpu.Buffer
	// noMeshes fills the binding of the meshes' or the glass's depth where there is none.
	noMeshes *gpu.Image

	// capacity is the room for entries. Rather than grow past budget, bins
	// double in size, which coarsening counts.
	capacity, budget, coarsening int
	batchLength, batches         int
	// longest is the room that the longest list so far has asked for.
	longest int
	// maxLength is the longest list that the driver's loops can sort, and
	// tooLong says that one was longer.
	maxLength int
	tooLong   bool
}

func (t *tiles) allocate(scope *gpu.Scope, slots int) error {
	t.capacity, t.budget = 2*slots+spareEntries, 4*slots+spareEntries
	t.batchLength, t.batches, t.maxLength = gpuBatchLength, 1, maxSplats
	if limit := scope.Device().LoopLimit; limit > 0 {
		// An entry costs the blend at most two iterations, and the sort under a tenth of one.
		t.batchLength, t.maxLength = limit/16*4, limit*8
		t.batches = min(slots/t.batchLength+1, 4) // an idle batch costs far less than drawing again
	}

	var failures [3]error
	t.counts, failures[0] = newZeroBuffer(scope, "cell counts", 4*maxCells)
	t.taken, failures[1] = newZeroBuffer(scope, "entries taken", 8)
	t.noMeshes, failures[2] = scope.NewBlankImage("no meshes", gpu.ImageDesc{Format: gpu.R32F, Width: 1, Height: 1})
	return errors.Join(failures[:]...)
}

// fit adapts the room to a frame's needs, and reports whether it has changed.
func (t *tiles) fit(needs spirv.SplatNeeds) bool {
	entries, longest := int(needs.Entries), int(needs.LongestList)
	if needs.LackedRoom == 0 {
		// Halving a bin's sides multiplies the entries by four at most.
		refines := t.coarsening > 0 && entries > 0 && 8*entries < t.capacity
		if refines {
			t.coarsening--
		}
		return refines
	}
	for ; entries > t.budget && t.coarsening < maxCoarsening; entries /= 4 {
		t.coarsening++
	}
	t.capacity = max(t.capacity, entries+entries/4)
	t.longest = max(t.longest, longest+longest/4)
	t.batches = max(t.batches, gpu.DivCeil(t.longest, t.batchLength))
	t.tooLong = longest > t.maxLength
	return true
}

// layOutBins fills in the sizes of the tables.
func (f *Frame) layOutBins(wide bool) {
	t, tables := &f.set.tiles, &f.tables
	for enlarged := t.coarsening; tables.Bins == 0 || tables.Bins > maxGroups; enlarged++ {
		height := spirv.SplatBinSize << enlarged
		width := height << bit(wide)
		tables.BinShift, tables.BlendGroupsPerBin = [2]uint32{log2(width), log2(height)}, 4<<(2*enlarged)
		tables.BinColumns = uint32(gpu.DivCeil(f.width, width))
		tables.Bins = tables.BinColumns * uint32(gpu.DivCeil(f.height, height))
	}
	tables.SlabShift = log2(max(min(f.set.slots/splatsPerSlab, maxCells/int(tables.Bins), maxSlabs), spirv.SplatMinSlabs))
	if f.features.unsorted() {
		tables.SlabShift = log2(spirv.SplatMinSlabs)
	}
	tables.MaskBits = 4 << bit(f.set.slots <= roomyMaskSlots)
	tables.Capacity = uint32(t.capacity)
	f.layOutBatches()
}

// layOutBatches sets how much of a list one dispatch blends, and all of them together.
func (f *Frame) layOutBatches() {
	t := &f.set.tiles
	length, room := t.batchLength, t.batches*t.batchLength
	switch {
	case f.set.device.LoopLimit > 0 && !f.plain():
		length = length / styledCost &^ 3
	case f.features.Emits() || f.features.unsorted():
		length = min(length, openBatchLength)
		room = length * max(gpu.DivCeil(t.longest, length), 1)
	}
	f.tables.BatchLength, f.tables.MaxLength = uint32(length), uint32(min(t.maxLength, room))
}

// plain tells that every drawing of the frame is of captures alone, without relighting or glass.
func (f *Frame) plain() bool { return !f.features.hasTraits() && !f.config.AmongGlass }

func log2(n int) uint32 { return uint32(bits.Len(uint(n)) - 1) }

func (f *Frame) addTiles() {
	g, t := f.graph, &f.set.tiles
	wide := f.width*f.height > widePixels && f.width*f.height > f.set.slots && f.plain()
	f.layOutBins(wide)
	bins := int(f.tables.Bins)
	planGroups := gpu.DivCeil(bins<<f.tables.SlabShift, cellsPerGroup)
	var (
		counts, taken = g.ImportBuffer("cell counts", t.counts), g.ImportBuffer("entries taken", t.taken)
		boxes         = addressed{g.Buffer("splat boxes", 8*f.set.slots), &f.tables.Boxes}
		entries       = addressed{g.Buffer("bin entries", 8*t.capacity), &f.tables.Entries}
		sorted        = addressed{g.Buffer("sorted entries", 4*t.capacity), &f.tables.Sorted}
		cursors       = g.Buffer("cell cursors", 4*planGroups*cellsPerGroup)
		lists         = g.Buffer("bin lists", 8*planGroups*cellsPerGroup>>f.tables.SlabShift)
		cuts          = g.Buffer("run cuts", 16*(t.capacity/spirv.SplatRunLength+bins+1))
		schedule      = g.Buffer("bin schedule", 16*bins)
		launches      = g.Buffer("tile launches", gpu.SizeOf[spirv.SplatLaunches]())
	)
	add := func(pass framegraph.Compute) {
		pass.Bind["TablesBlock"] = f.tablesBlock
		g.Compute(pass)
	}

	f.addProjection(true, counts, boxes.use(write))
	add(framegraph.Compute{
		Name: "plan bins", Shader: "splats/plan.comp", Groups: framegraph.Groups{planGroups},
		Bind: framegraph.Bindings{"Counts": counts, "Taken": taken, "Cursors": cursors, "Lists": lists, "Cuts": cuts},
	})
	add(framegraph.Compute{
		Name: "schedule bins", Shader: "splats/schedule.comp", Groups: framegraph.Groups{1},
		Bind: framegraph.Bindings{"Taken": taken, "Lists": lists, "Schedule": schedule, "Launches": launches, "Needs": f.needs},
	})
	add(framegraph.Compute{
		Name: "scatter splats", Shader: "splats/scatter.comp", Push: make([]byte, 4),
		Bind: framegraph.Bindings{"DepthsBlock": f.depthsBlock, "Cursors": cursors},
		Uses: []framegraph.Use{f.keys.use(read), boxes.use(read), entries.use(write)},
		Record: func(r framegraph.Recorder) {
			for i := range f.set.pages {
				r.Push(gpu.BytesOf(&f.set.pages[i].constants.FirstChunk))
				r.Dispatch(f.set.pages[i].chunks, 1, 1)
			}
		},
	})
	step := "sort"
	if f.features.unsorted() {
		step = "list"
	}
	add(framegraph.Compute{
		Name: step + " bins", Shader: "splats/" + step + ".comp", Indirect: launches,
		Bind: framegraph.Bindings{"Cuts": cuts, "Launches": launches},
		Uses: []framegraph.Use{entries.use(read), sorted.use(write)},
	})
	f.blend = func(d *drawing) { f.addBlend(d, wide, schedule, launches, sorted) }
}
