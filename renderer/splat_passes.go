package renderer

import (
	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/splats"
)

func (b *frameBuilder) addSplatOrder() (err error) {
	if !b.drawsSplats() {
		return nil
	}
	set, c := b.renderer.meshes, b.config
	b.graph.Stage(StageSplats)
	b.splats, err = b.renderer.splats.AddPasses(b.graph, splats.Config{
		Raster: c.SplatRaster, Sort: c.SplatSort, Style: c.SplatStyle, MaxSHDegree: c.SHDegree, Draft: c.DraftSplats,
		AmongGlass: b.hasVeils() || set != nil && set.Transmits(), AnyBrightness: c.Show == showLogLuminance,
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
