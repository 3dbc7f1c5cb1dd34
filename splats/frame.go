package splats

import (
	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/scenes"
	"driftview/spirv"
)

// Frame is a set's part of one frame graph.
type Frame struct {
	set                        *Set
	graph                      *framegraph.Graph
	config                     Config
	features                   Features
	width, height              int
	camera, needs, depthsBlock framegraph.Buffer
	tables                     spirv.SplatTables
	tablesBlock                framegraph.Buffer
	projected, traits, keys    addressed
	// blend adds the rasteriser's last passes.
	blend      func(*drawing)
	sortsOnCPU bool
	// fullFloats widens the layers that are in half floats.
	fullFloats bool
}

// addressed is a buffer that shaders find through a field of the tables, and
// that may therefore be larger than a binding.
type addressed struct {
	buffer  framegraph.Buffer
	address *uint64
}

func (a addressed) use(access gpu.Access) framegraph.Use {
	return framegraph.Use{Buffer: a.buffer, Access: access, Address: a.address}
}

const (
	read  = gpu.ComputeRead
	write = gpu.ComputeWrite
)

// AddPasses adds the passes that project and order the splats. Camera is the shaders' CameraBlock.
func (s *Set) AddPasses(g *framegraph.Graph, config Config, width, height int, camera framegraph.Buffer) (*Frame, error) {
	f := &Frame{set: s, graph: g, config: config, features: s.Features(config.Style), width: width, height: height, camera: camera}
	f.depthsBlock = g.Uniforms("splat depths", gpu.BytesOf(&s.depths))
	f.tablesBlock = g.Uniforms("splat tables", gpu.BytesOf(&f.tables))
	f.needs = g.ImportBuffer("splat needs", s.report)
	f.projected = addressed{g.Buffer("projected splats", spirv.SplatRecordSize*s.slots), &f.tables.Projected}
	f.traits = addressed{g.Buffer("splat traits", spirv.SplatRecordSize*s.slots), &f.tables.Traits}
	f.keys = addressed{g.Buffer("splat keys", 4*s.slots), &f.tables.Keys}

	raster := f.raster()
	// A tile finds its way among the veils in one pass over a sorted list.
	if f.features.ignoresOrder() && (raster == Quads || !config.AmongGlass && !config.AnyBrightness) {
		f.features |= spirv.SplatFeatureUnsorted
	}
	if raster == Quads {
		return f, f.addQuads()
	}
	f.addTiles()
	return f, nil
}

// raster is the rasteriser that is wanted, unless that has to give way to the other.
func (f *Frame) raster() Raster {
	switch s := f.set; {
	case s.tiles.tooLong:
		return Quads
	case s.quads.overdrawn, f.features.has(scenes.BlendMax) && !f.features.only(scenes.BlendMax): // hardware blends in one way at a time
		return Tiles
	case s.device.LoopLimit > 0 && f.config.AmongGlass && f.features.hasSegments():
		return Quads // each segment may walk all of a pixel's veils, which no batch allows for
	case f.config.Raster != Auto:
		return f.config.Raster
	case s.device.Kind == gpu.Software || f.config.Sort != SortOnGPU:
		return Quads
	default:
		return Tiles
	}
}

// Shot is what changes from one run of a frame to the next.
type Shot struct {
	View scenes.View
	// Shrink is the size of the view over that of the picture that it stands in for, or 1.
	Shrink float32
	// Exposure is the factor that light is summed at.
	Exposure float32
	// Moving lets the CPU sort lag: see [Frame.Pending].
	Moving bool
}

// Aim sets the shot of the runs to come. It allocates nothing.
func (f *Frame) Aim(shot Shot) error {
	f.tables.Exposure, f.tables.Shrink = shot.Exposure, shot.Shrink
	if f.set.setView(shot.View); f.sortsOnCPU {
		return f.set.order.update(f.set.device, shot.View, !shot.Moving)
	}
	return nil
}

// Pending reports whether the last view was drawn in the order of an earlier one.
func (f *Frame) Pending() bool { return f.sortsOnCPU && f.set.order.scheduler.Pending() }

// records are the uses of what the projection writes for each splat that is seen.
func (f *Frame) records(access gpu.Access) []framegraph.Use {
	uses := []framegraph.Use{f.projected.use(access), f.keys.use(access)}
	if f.features.hasTraits() {
		uses = append(uses, f.traits.use(access))
	}
	return uses
}

// addProjection adds the pass that both rasterisers start with.
func (f *Frame) addProjection(forTiles bool, counts framegraph.Buffer, uses ...framegraph.Use) {
	var constants spirv.SplatPage
	f.graph.Compute(framegraph.Compute{
		Name: "project splats", Shader: "splats/project.comp",
		Constants: []uint32{0: bit(forTiles), 1: bit(f.config.Draft), featuresConstant: uint32(f.features)},
		Bind: framegraph.Bindings{
			"CameraBlock": f.camera, "DepthsBlock": f.depthsBlock, "TablesBlock": f.tablesBlock,
			"Chunks": framegraph.PerDraw, "Counts": counts,
		},
		Push: gpu.BytesOf(&constants),
		Uses: append(uses, f.records(write)...),
		Record: func(r framegraph.Recorder) {
			for i := range f.set.pages {
				p := &f.set.pages[i]
				constants = f.set.pageConstants(p, f.config.Style)
				constants.ShDegree = uint32(min(p.cloud.SHDegree, f.config.MaxSHDegree))
				r.Push(gpu.BytesOf(&constants))
				r.BindBuffer("Chunks", p.buffer)
				r.Dispatch(p.chunks, 1, 1)
			}
		},
	})
}
