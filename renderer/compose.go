package renderer

import (
	"cmp"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/spirv"
	"driftview/splats"
)

// layered is a picture whose parts frame/compose.glsl has yet to join. Any may be invalid.
type layered struct {
	meshes, relit framegraph.Image
	splats        splats.Layers
}

func (b *frameBuilder) addSplatOrder() (err error) {
	if !b.drawsSplats() {
		return nil
	}
	set, c := b.renderer.meshes, b.config
	b.graph.Stage(StageSplats)
	b.splats, err = b.renderer.splats.AddPasses(b.graph, splats.Config{
		Raster: c.SplatRaster, Sort: c.SplatSort, Style: c.SplatStyle, MaxSHDegree: c.SHDegree, Draft: c.DraftSplats,
		AmongGlass: b.hasVeils() || set != nil && set.Transmits(),
	}, b.width, b.height, b.cameraBlock)
	return err
}

// addSplats draws the splats in a window, and shades the relit ones once for each pixel.
func (b *frameBuilder) addSplats(window splats.Window, meshColor framegraph.Image) layered {
	g, picture := b.graph, layered{meshes: meshColor}
	if b.splats == nil {
		return picture
	}
	g.Stage(StageSplats)
	picture.splats = b.splats.Draw(window)
	if layers := picture.splats; layers.Albedo.Valid() {
		gbuffer, depth := g.Image("relit G-buffer", gpu.RGBA32Uint, b.width, b.height), g.Image("relit depth", gpu.R32F, b.width, b.height)
		b.addPixelPass("relit surfaces", "frame/relit.comp", []uint32{flag(b.config.Show == ShowPicture)}, nil, framegraph.Bindings{
			"CameraBlock": b.cameraBlock, "splatColor": layers.Color, "splatAlbedo": layers.Albedo, "splatFacing": layers.Facing,
			"splatDepth": layers.Depth, "gbuffer": gbuffer, "depthBuffer": depth,
		})
		g.Stage(StageShading)
		picture.relit = g.Image("relit colour", gpu.RGBA16F, b.width, b.height)
		b.addDeferredShading(gbuffer, depth, picture.relit)
	}
	return picture
}

// flatten returns the picture as one image of the meshes' kind.
func (b *frameBuilder) flatten(name string, picture layered) framegraph.Image {
	if !picture.splats.Color.Valid() {
		return picture.meshes
	}
	flattened := b.graph.Image(name, gpu.RGBA16F, b.width, b.height)
	constants, bind := b.composition(picture)
	bind["flattened"] = flattened
	b.addPixelPass(name, "frame/flatten.comp", append(constants, flag(b.config.Show == showLogLuminance)), nil, bind)
	return flattened
}

func (b *frameBuilder) addResolve(picture layered) {
	g := b.graph
	g.Stage(StageResolve)
	constants, bind := b.composition(picture)
	bind["sampleSum"], bind["picture"] = g.ImportImage("sample sum", b.sampleSum), g.ImportImage("picture", b.picture)
	b.addPixelPass("resolve", "frame/resolve.comp", constants, gpu.BytesOf(&b.sample), bind)
}

// composition is the constants and bindings of frame/compose.glsl.
func (b *frameBuilder) composition(picture layered) ([]uint32, framegraph.Bindings) {
	layers, bind := picture.splats, framegraph.Bindings{}
	for name, image := range map[string]framegraph.Image{
		"meshColor": picture.meshes, "relitColor": picture.relit,
		"splatColor": layers.Color, "splatLight": layers.Light, "splatHaze": layers.Haze, "splatFacing": layers.Facing,
	} {
		bind[name] = cmp.Or(image, b.placeholder)
	}
	return []uint32{flag(picture.meshes.Valid()), flag(layers.Color.Valid()), flag(picture.relit.Valid()), flag(layers.Light.Valid())}, bind
}

func (b *frameBuilder) addPixelPass(name, shader string, constants []uint32, push []byte, bind framegraph.Bindings) {
	b.graph.Compute(framegraph.Compute{
		Name: name, Shader: shader, Constants: constants, Push: push, Bind: bind.With(framegraph.Bindings{"LookBlock": b.lookBlock}),
		Groups: framegraph.Groups{gpu.DivCeil(b.width, spirv.ResolveGroupSize), gpu.DivCeil(b.height, spirv.ResolveGroupSize)},
	})
}
