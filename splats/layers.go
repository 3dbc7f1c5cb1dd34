package splats

import (
	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/spirv"
)

// featuresConstant is the id of the specialisation constant SplatFeatures.
const featuresConstant = 3

// Window is what the splats are drawn among. Any part may be invalid.
type Window struct {
	// MeshDepth hides the splats whose centres lie behind it.
	MeshDepth framegraph.Image
	// GlassDepth, where it is nearer than MeshDepth, hides those in front of it.
	GlassDepth framegraph.Image
	// VeilHeads and Veils are the sorted lists of common/veils.glsl.
	VeilHeads, Veils framegraph.Buffer
}

// Layers is the splats' picture, as splats/layers.glsl describes it.
type Layers struct {
	// Color is premultiplied encoded colour, unclamped, and coverage. It has the
	// veils in front of each splat in it, so it goes over all of them.
	Color framegraph.Image
	// Light and Haze are valid if any splats emit.
	Light, Haze framegraph.Image
	// Albedo, Facing and Depth are valid if any are relit, and defined where Color has coverage.
	Albedo, Facing, Depth framegraph.Image
}

// drawing is one picture of a frame's splats.
type drawing struct {
	Window
	Layers
	features Features
}

// Draw adds the passes that blend the splats in a window.
func (f *Frame) Draw(window Window) Layers {
	d := &drawing{Window: window, features: f.features | Features(spirv.SplatFeatureMeshes*bit(window.MeshDepth.Valid())|
		spirv.SplatFeatureBehindGlass*bit(window.GlassDepth.Valid())|spirv.SplatFeatureVeils*bit(window.Veils.Valid()))}
	for _, layer := range d.layers() {
		if f.fullFloats {
			layer.format = gpu.RGBA32F
		}
		if layer.used {
			*layer.image = f.graph.Image("splat "+layer.name, layer.format, f.width, f.height)
		}
	}
	f.blend(d)
	return d.Layers
}

type layer struct {
	name   string
	image  *framegraph.Image
	format gpu.Format
	used   bool
}

// layers is in the order of the quads' targets.
func (d *drawing) layers() []layer {
	emits, relit := d.features.Emits(), d.features.Relit()
	return []layer{
		{"color", &d.Color, gpu.RGBA16F, true}, {"light", &d.Light, gpu.RGBA32F, emits}, {"haze", &d.Haze, gpu.RGBA32F, emits},
		{"albedo", &d.Albedo, gpu.RGBA16F, relit}, {"facing", &d.Facing, gpu.RGBA16F, relit}, {"depth", &d.Depth, gpu.RGBA32F, relit},
	}
}

// depthOrBlank fills the binding of a depth that may not be there.
func (f *Frame) depthOrBlank(depth framegraph.Image) framegraph.Image {
	if depth.Valid() {
		return depth
	}
	return f.graph.ImportImage("no meshes", f.set.tiles.noMeshes)
}

// layerUses is what a blend reads by address. Those of the veils go to veils.
func (f *Frame) layerUses(d *drawing, access gpu.Access, veils *spirv.SplatVeils) []framegraph.Use {
	uses := f.records(access)
	if d.Veils.Valid() {
		uses = append(uses, addressed{d.VeilHeads, &veils.Heads}.use(access), addressed{d.Veils, &veils.Veils}.use(access))
	}
	return uses
}
