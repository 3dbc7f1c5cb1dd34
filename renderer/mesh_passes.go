package renderer

import (
	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/renderer/meshes"
)

// A scene with this many instances, or indices to draw, gains by occlusion culling on a GPU.
const manyInstances, manyCorners = 1000, 300_000

// occluderPixels is the least that an occluder spans for each of its triangles under
// AutoVisibility, which so never draws a dense mesh twice.
const occluderPixels = 8

// visibility resolves AutoVisibility.
func (b *frameBuilder) visibility() Visibility {
	if b.config.Visibility != AutoVisibility {
		return b.config.Visibility
	}
	instances, corners := b.renderer.meshes.Size()
	if b.renderer.Device().Kind == gpu.Software || instances < manyInstances && corners < manyCorners {
		return DirectDraws
	}
	return OcclusionCulling
}

func (b *frameBuilder) addSolidMeshes() (err error) {
	g, set := b.graph, b.renderer.meshes
	if err := b.prepareForwardShading(); err != nil {
		return err
	}
	b.depth = g.Image("depth", gpu.Depth32, b.width, b.height)
	b.color = g.Image("mesh colour", gpu.RGBA16F, b.width, b.height)
	g.Stage(StageGeometry)
	if err := b.addCulling(); err != nil {
		return err
	}
	// The first pass runs even if empty, to clear its targets.
	plain := []meshes.Layer{meshes.Opaque}
	if set.Has(meshes.Masked) {
		plain = append(plain, meshes.Masked)
	}
	if b.config.Shading == ForwardShading {
		for _, layer := range plain {
			b.addDepthPass(layer.String()+" depth", layer)
		}
		g.Stage(StageShading)
		for _, layer := range plain {
			b.addForwardPass(layer)
		}
	} else {
		gbuffer := g.Image("G-buffer", gpu.RGBA32Uint, b.width, b.height)
		// Depth tells which texels are empty, and clearing these costs an H200 as much as drawing them.
		b.cleared[gbuffer] = true
		for _, layer := range plain {
			b.addMeshPass(framegraph.Raster{
				Name: layer.String() + " G-buffer", Shaders: []string{"frame/gbuffer.frag"}, State: gpu.RasterState{Depth: gpu.TestAndWriteDepth},
			}, layer, meshes.ForGBuffer, gbuffer, b.depth)
		}
		g.Stage(StageShading)
		b.addDeferredShading(gbuffer, b.depth, b.color)
		b.cleared[b.color] = true
	}
	b.addLayerWithExtensions(meshes.Layered)
	return nil
}

// prepareForwardShading makes what shading in a mesh pass needs, if any will.
func (b *frameBuilder) prepareForwardShading() (err error) {
	set := b.renderer.meshes
	b.layeredBindings = framegraph.Bindings{"behindGlass": b.placeholder, "overview": b.placeholder}
	if set.HasSheen() {
		table, err := newSheenTable(b.frameScope)
		if err != nil {
			return err
		}
		b.layeredBindings["splitSumTable"] = b.graph.ImportImage("sheen table", table).Through(gpu.Trilinear)
	}
	if b.config.Shading == ForwardShading || set.Has(meshes.Layered) || set.Has(meshes.Glass) || set.Has(meshes.Blended) {
		b.allLights, err = b.lists.Unbatched()
	}
	return err
}

// addCulling sets b.kept. The occluders leave only depth, which later passes can
// equal but never pass where it is wrong. So every surface that shows is drawn
// afterwards in the one order, and ties fall as they do without culling.
func (b *frameBuilder) addCulling() error {
	visibility := b.visibility()
	if visibility == DirectDraws {
		return nil
	}
	culler, err := b.renderer.meshes.NewCuller(b.graph, b.frameScope, b.cameraBlock)
	if err != nil {
		return err
	}
	if visibility == FrustumCulling {
		b.kept = culler.InFrustum()
		return nil
	}
	b.kept = culler.SeenLastFrame(occluderPixels * flag(b.config.Visibility == AutoVisibility))
	b.addDepthPass("occluders", meshes.Opaque)
	b.kept = culler.Unoccluded(b.depth, b.width, b.height)
	return nil
}

// addLayerWithExtensions shades the nearest surface of a layer, over what is there.
func (b *frameBuilder) addLayerWithExtensions(layer meshes.Layer) {
	if b.renderer.meshes.Has(layer) {
		b.addDepthPass(layer.String()+" depth", layer)
		b.addForwardPass(layer)
	}
}

func (b *frameBuilder) addDepthPass(name string, layer meshes.Layer) {
	b.addMeshPass(framegraph.Raster{Name: name, State: gpu.RasterState{Depth: gpu.TestAndWriteDepth}}, layer, meshes.ForDepth, b.depth)
}

func (b *frameBuilder) addForwardPass(layer meshes.Layer) {
	pass := b.forwardPass(layer.String()+" shading", layer, "")
	pass.State.Depth = gpu.MatchDepth
	b.addMeshPass(pass, layer, meshes.ForShading, b.color, b.depth)
}

// forwardPass shades a layer with the fragment shader that its materials need, whose name ends in suffix.
func (b *frameBuilder) forwardPass(name string, layer meshes.Layer, suffix string) framegraph.Raster {
	shader, bind := "frame/plain", b.shadeBindings
	if b.renderer.meshes.HasExtensions(layer) {
		shader, bind = "frame/layered", bind.With(b.layeredBindings)
	}
	return framegraph.Raster{
		Name: name, Shaders: []string{shader + suffix + ".frag"}, Constants: []uint32{0: b.features, 2: uint32(b.config.Show), 4: flag(b.overview.canvas != nil)},
		Bind: bind, Push: gpu.BytesOf(&b.allLights),
	}
}

func (b *frameBuilder) addMeshPass(pass framegraph.Raster, layer meshes.Layer, purpose meshes.Purpose, targets ...framegraph.Image) {
	for _, target := range targets {
		pass.Targets = append(pass.Targets, framegraph.Target{Image: target, Clear: !b.cleared[target]})
		b.cleared[target] = true
	}
	pass.Shaders = append([]string{"frame/mesh.vert"}, pass.Shaders...)
	pass.Bind = pass.Bind.With(framegraph.Bindings{"CameraBlock": b.cameraBlock})
	painter, canvas := b.renderer.meshes.Prepare(&pass, layer, purpose, b.kept), b.Canvas
	pass.Record = func(r framegraph.Recorder) { painter.Draw(r, canvas.view) }
	b.graph.Raster(pass)
}
