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
