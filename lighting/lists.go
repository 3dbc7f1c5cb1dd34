package lighting

import (
	"fmt"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/scenes"
	"driftview/spirv"
)

// BatchSize is the most lights that one pass should sum, to stay short of GPU time-outs.
const BatchSize = 32768

// Lists is the light lists of one frame graph.
type Lists struct {
	set    *Set
	config Config
	grid   grid
	masks  gpu.Buffer
	// binned is the CPU binner's table, or nil.
	binned   *Table
	bindings framegraph.Bindings
}

// AddPasses adds the passes that fill the lists of a picture. camera is the CameraBlock.
func (s *Set) AddPasses(g *framegraph.Graph, scope *gpu.Scope, config Config, width, height int, camera framegraph.Buffer) (_ *Lists, err error) {
	if config.Mode == Auto {
		config.Mode = s.fastestMode()
	}
	l := &Lists{set: s, config: config, grid: newGrid(s, config, width, height)}
	if l.masks, err = scope.NewBuffer("light masks", l.grid.maskBytes(), gpu.OnDevice); err != nil {
		return nil, err
	}
	masks, lights := g.ImportBuffer("light masks", l.masks), g.ImportBuffer("lights", s.wordBuffer)
	common := framegraph.Bindings{"GridBlock": g.Uniforms("light grid", gpu.BytesOf(&l.grid)), "Masks": masks}

	switch {
	case s.locals == 0:
	case config.Binner == OnCPU:
		l.binned = newTable(l.grid)
	default:
		g.Compute(framegraph.Compute{
			Name: "light slabs", Shader: "lighting/slabs.comp",
			Bind:   common.With(framegraph.Bindings{"CameraBlock": camera, "Lights": lights}),
			Groups: framegraph.Groups{int(l.grid.Words), gpu.DivCeil(l.grid.slabs(), spirv.LightSlabsPerGroup)},
		})
	}
	tiles := masks // never read, outside Tiled mode
	if config.Mode == Tiled && s.locals > 0 {
		tiles = g.Buffer("tile lists", l.grid.tileBytes())
		g.Compute(framegraph.Compute{
			Name: "tile lists", Shader: "lighting/tiles.comp",
			Bind:   common.With(framegraph.Bindings{"Tiles": tiles}),
			Groups: framegraph.Groups{gpu.DivCeil(int(l.grid.Columns), spirv.LightTilesPerGroup), int(l.grid.Rows)},
		})
	}
	l.bindings = common.With(framegraph.Bindings{
		"Lights": lights, "Tiles": tiles,
		"Fixtures": g.ImportBuffer("light fixtures", s.fixtureBuffer), "Patterns": g.ImportBuffer("light patterns", s.patternBuffer),
	})
	return l, nil
}

// maxTiledLights is where clusters start to repay their fixed cost, in the
// measurements of docs/performance.md. Forward won nowhere.
const maxTiledLights = 8

func (s *Set) fastestMode() Mode {
	if s.locals <= maxTiledLights {
		return Tiled
	}
	return Clustered
}

// Mode is the mode in use, never Auto.
func (l *Lists) Mode() Mode { return l.config.Mode }

// Bindings is what lighting/lists.glsl needs, besides the camera.
func (l *Lists) Bindings() framegraph.Bindings { return l.bindings }

// Features is the part of the shaders' LightFeatures that the lights decide.
func (l *Lists) Features() (features uint32) {
	if l.set.hasFixtures {
		features |= spirv.LightFeatureFixtures
	}
	if l.set.device.Kind == gpu.Software {
		features |= spirv.LightFeatureSoftware
	}
	if l.set.device.LanesInStep {
		features |= spirv.LightFeatureLanesInStep
	}
	if l.grid.LocalLights > 0 {
		features |= spirv.LightFeatureLocal
	}
	if l.grid.DirectionalLights > 0 {
		features |= spirv.LightFeatureDirectional
	}
	return features
}

// Batches cuts the lights into passes of at most size, a multiple of 128. There is always one.
func (l *Lists) Batches(size int) []spirv.LightBatch {
	if limit := l.set.device.LoopLimit; limit > 0 {
		// With subgroups of 4, a light costs nearly two iterations.
		size = min(size, limit/3/128*128)
	}
	batches := make([]spirv.LightBatch, max(gpu.DivCeil(l.set.locals, size), 1))
	for i := range batches {
		batches[i] = spirv.LightBatch{FirstWord: uint32(i * size / 32), EndWord: min(uint32((i+1)*size/32), l.grid.Words)}
	}
	return batches
}

// Unbatched is all the lights in one batch, for a pass that cannot be repeated. It
// is refused where the driver might cut the pass short.
func (l *Lists) Unbatched() (spirv.LightBatch, error) {
	device, lights := l.set.device, len(l.set.lights)
	if most := device.LoopLimit * 9 / 10; most > 0 && lights > most {
		return spirv.LightBatch{}, fmt.Errorf("%s can light blended surfaces, or use forward shading, with at most %d lights, and the scene has %d: use a GPU or Mesa 26",
			device.Driver, most, lights)
	}
	return spirv.LightBatch{EndWord: l.grid.Words}, nil
}

// SetView readies the lists for the next frame.
func (l *Lists) SetView(view scenes.View) error {
	l.grid.fit(view, l.set.reach)
	if l.binned != nil {
		l.binned.grid = l.grid
		l.binned.bin(l.set.words, view, 1)
		if err := l.set.device.Write(l.masks, gpu.Bytes(l.binned.masks)); err != nil {
			return err
		}
	}
	return l.set.flush()
}

// Table reads back the masks of the last frame.
func (l *Lists) Table() (*Table, error) {
	scope := l.set.device.NewScope()
	defer scope.Release()
	host, err := scope.NewBuffer("light masks on the host", l.masks.Size(), gpu.OnHost)
	if err != nil {
		return nil, err
	}
	table := newTable(l.grid)
	err = l.set.device.Run(func(cmd *gpu.Commands) { cmd.CopyBuffer(host, l.masks) })
	copy(gpu.Bytes(table.masks), host.Bytes())
	return table, err
}
