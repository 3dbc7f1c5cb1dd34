package renderer

import (
	"fmt"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/lighting"
	"driftview/renderer/meshes"
	"driftview/spirv"
	"driftview/splats"
)

// The stages that a frame is timed in.
const (
	StageLightAssign = "light assignment"
	StageShadows     = "shadows"
	StageGeometry    = "geometry"
	StageShading     = "shading"
	StageSplats      = "splats"
	StageResolve     = "resolve"
)

// frameBuilder declares a canvas's passes.
type frameBuilder struct {
	*Canvas
	graph        *framegraph.Graph
	cameraBlock  framegraph.Buffer
	lookBlock    framegraph.Buffer
	depth, color framegraph.Image
	// placeholder fills the image bindings that a shader's constants switch off.
	placeholder framegraph.Image
	// shadeBindings and features are those of frame/shade.glsl.
	shadeBindings framegraph.Bindings
	features      uint32
	allLights     spirv.LightBatch
	// layeredBindings are what frame/layered.glsl binds besides, or instead.
	layeredBindings framegraph.Bindings
	// kept is what culling on the GPU has left to draw.
	kept meshes.Kept
	// cleared holds the targets that no further pass should clear.
	cleared map[framegraph.Image]bool
}

func (c *Canvas) declareFrame() (*framegraph.Graph, error) {
	g := framegraph.New()
	b := frameBuilder{
		Canvas: c, graph: g,
		cameraBlock: g.Uniforms("camera", gpu.BytesOf(&c.camera)),
		lookBlock:   g.Uniforms("look", gpu.BytesOf(&c.look)),
		placeholder: g.ImportImage("placeholder", c.placeholder),
		cleared:     map[framegraph.Image]bool{},
	}
	set := c.renderer.meshes
	if c.renderer.shades(c.config) {
		if err := b.addLights(); err != nil {
			return nil, err
		}
	}
	if set != nil {
		if err := b.addSolidMeshes(); err != nil {
			return nil, err
		}
	}
	if err := b.addSplatOrder(); err != nil {
		return nil, err
	}
	if c.config.endsBehindGlass {
		g.CopyWithLevels("overview", g.ImportImage("overview", c.picture), b.addBehindGlass())
		return g, nil
	}
	var window splats.Window
	if set != nil {
		b.addGlass()
		window = b.addVeils(splats.Window{MeshDepth: b.depth}, meshes.ForShading, b.color)
	}
	picture := b.addSplats(window, b.color)
	if c.config.Show == showLogLuminance {
		g.CopyImage(g.ImportBuffer("meter readings", c.readback), b.flatten("readings", picture))
	} else {
		b.addResolve(picture)
	}
	return g, nil
}

func (b *frameBuilder) addLights() (err error) {
	g, r, config := b.graph, b.renderer, b.config
	g.Stage(StageLightAssign)
	assignment := lighting.Config{Mode: config.LightingMode, Binner: config.Binner, TileCapacity: config.TileCapacity}
	if b.lists, err = r.lights.AddPasses(g, b.frameScope, assignment, b.width, b.height, b.cameraBlock); err != nil {
		return err
	}
	b.features = b.lists.Features()
	if r.environment.scale > 0 {
		b.features |= spirv.LightFeatureEnvironment
	}
	if config.Show == ShowIlluminance || config.sumsIlluminance {
		b.features |= spirv.LightFeatureIlluminance
	}

	if b.atlas, err = r.atlas(config); err != nil {
		return err
	}
	shadowBindings := framegraph.Bindings{"shadowAtlas": b.placeholder, "ShadowViews": b.lookBlock}
	if b.atlas != nil {
		g.Stage(StageShadows)
		shadowBindings = b.atlas.AddPasses(g, r.casters(config))
		b.features |= spirv.LightFeatureShadows
	}
	b.shadeBindings = framegraph.Bindings{"CameraBlock": b.cameraBlock, "LookBlock": b.lookBlock}.
		With(b.lists.Bindings(), shadowBindings, r.environment.bindings(g))
	return nil
}

// addDeferredShading adds a pass for each batch of lights.
func (b *frameBuilder) addDeferredShading(gbuffer, depth, color framegraph.Image) {
	batches, earlier := b.lists.Batches(b.config.batchSize), b.placeholder
	for i := range batches {
		name, target, last := "shading", color, i == len(batches)-1
		if !last {
			name, target = fmt.Sprint("shading batch ", i), b.graph.Image("light so far", gpu.RGBA32F, b.width, b.height)
		}
		bind := b.shadeBindings.With(framegraph.Bindings{"gbuffer": gbuffer, "depthBuffer": depth, "earlierSum": earlier})
		constants, push := []uint32{b.features, flag(last), uint32(b.config.Show)}, gpu.BytesOf(&batches[i])
		if b.config.Shading == DeferredShading {
			b.graph.Raster(framegraph.Raster{
				Name: name, Shaders: []string{"frame/fullscreen.vert", "frame/deferred.frag"}, Constants: constants, Bind: bind, Push: push,
				Targets: []framegraph.Target{{Image: target}},
				Record:  func(r framegraph.Recorder) { r.Draw(3, 1) },
			})
		} else {
			b.graph.Compute(framegraph.Compute{
				Name: name, Shader: "frame/deferred.comp", Constants: constants, Push: push,
				Bind:   bind.With(framegraph.Bindings{"shaded": target, "MaskWords": bind["Masks"]}),
				Groups: framegraph.Groups{gpu.DivCeil(b.width, spirv.ShadeGroupSize), gpu.DivCeil(b.height, spirv.ShadeGroupSize)},
			})
		}
		earlier = target
	}
}

func flag(on bool) uint32 {
	if on {
		return 1
	}
	return 0
}
