package meshes

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/scenes"
	"driftview/spirv"
)

// Purpose is what a pass wants of the meshes.
type Purpose uint8

// The purposes.
const (
	// ForGBuffer has a pipeline for each set of maps and attributes in use, so that
	// no fragment pays for what it lacks.
	ForGBuffer Purpose = iota
	// ForShading has one for all of them together, since its shader is slow to compile.
	ForShading
	// ForBehindGlass is ForShading without the glass.
	ForBehindGlass
	// ForDepth binds only what cuts holes.
	ForDepth
	// ForGlassDepth is ForDepth of the glass alone.
	ForGlassDepth
	// ForShadow is ForDepth without backdrops, lines and points, and with both sides of every surface.
	// Only a lamp shines through the backs of glowing ones: they are its bulb and shade.
	ForShadow
)

const (
	topologyFeatures = spirv.MeshLines | spirv.MeshPoints
	coverageFeatures = 1<<spirv.BaseColorMap | spirv.MeshSecondUVs | spirv.MeshColors
	// The ids of the specialisation constants that Prepare sets.
	coverageConstant, featuresConstant = 1, 3
)

var topologies = map[uint32]gpu.Topology{spirv.MeshLines: gpu.Lines, spirv.MeshPoints: gpu.Points}

// Painter records the draws of one pass.
type Painter struct {
	set     *Set
	layer   Layer
	purpose Purpose
	kept    Kept
	// mapCount is how many of a material's maps the shaders bind.
	mapCount int
	// variants holds the key of each of the pass's pipelines.
	variants []uint32
	// sorted is the Blended layer from back to front.
	sorted []*instance

	recorder     framegraph.Recorder
	parallelRays bool
	state        drawState
	// pending and pendingIndirect are the draws that the next ones may still join.
	pending         gpu.IndexedDraw
	pendingIndirect batch
}

// drawState is what a draw needs set. The zero value is none.
type drawState struct {
	valid    bool
	variant  uint32
	material *material
	cull     gpu.Cull
	mirrored bool
}

// Prepare adds to a pass the vertex input, the pipelines and the bindings that
// drawing a layer needs, and returns what draws it. A pass for depth or shadows
// also gets its fragment shader.
func (s *Set) Prepare(pass *framegraph.Raster, layer Layer, purpose Purpose, kept Kept) *Painter {
	p := &Painter{set: s, layer: layer, purpose: purpose}
	switch {
	case purpose < ForDepth && s.HasExtensions(layer):
		p.mapCount = spirv.MaterialMaps
	case purpose < ForDepth:
		p.mapCount = spirv.PlainMaps
	case layer != Opaque:
		p.mapCount, pass.Shaders = 1, append(pass.Shaders, "frame/cutout.frag")
	}
	pass.State.Streams = streams
	pass.Bind = pass.Bind.With()
	for _, m := range materialMaps[:p.mapCount] {
		pass.Bind["MaterialBlock"], pass.Bind[m.binding] = framegraph.PerDraw, framegraph.PerDraw
	}
	p.addVariants(pass)
	if layer == Blended {
		for _, r := range s.layers[layer] {
			for i := range r.instances {
				p.sorted = append(p.sorted, &r.instances[i])
			}
		}
	} else if kept.draws.Valid() {
		p.kept = kept
		pass.Uses = append(pass.Uses, framegraph.Use{Buffer: kept.draws, Access: gpu.IndirectRead}, framegraph.Use{Buffer: kept.transforms, Access: gpu.VertexRead})
	}
	return p
}

func (p *Painter) addVariants(pass *framegraph.Raster) {
	constants := make([]uint32, max(featuresConstant+1, len(pass.Constants)))
	copy(constants, pass.Constants)
	constants[coverageConstant], pass.Constants = p.layer.Coverage(), constants
	for _, r := range p.set.layers[p.layer] {
		in := r.first()
		if p.skips(in) {
			continue
		}
		key := p.variantOf(in)
		if !slices.Contains(p.variants, key) {
			p.variants = append(p.variants, key)
			pass.Variants = append(pass.Variants, framegraph.Variant{Constants: slices.Clone(constants), Topology: topologies[key&topologyFeatures]})
		}
		features := key
		if p.purpose < ForDepth {
			features = in.features
		}
		pass.Variants[slices.Index(p.variants, key)].Constants[featuresConstant] |= features
	}
}

// variantOf is equal for the instances that share a pipeline.
func (p *Painter) variantOf(in *instance) uint32 {
	switch {
	case p.purpose == ForGBuffer:
		return in.features
	case p.purpose >= ForDepth && in.material.AlphaMode != scenes.AlphaOpaque:
		return in.features & (topologyFeatures | coverageFeatures)
	default:
		return in.features & topologyFeatures
	}
}

func (p *Painter) skips(in *instance) bool {
	return p.purpose == ForShadow && (in.backdrop || in.features&topologyFeatures != 0) ||
		p.purpose == ForBehindGlass && in.features&spirv.MeshGlass != 0 ||
		p.purpose == ForGlassDepth && in.features&spirv.MeshGlass == 0
}

func (p *Painter) cullOf(m *material) gpu.Cull {
	bothSides := m.DoubleSided
	if p.purpose == ForShadow {
		bothSides = p.parallelRays || m.Emissive == mgl32.Vec3{} && !m.Unlit
	}
	if bothSides {
		return gpu.CullNone
	}
	return gpu.CullBack
}

// setState changes whatever differs for an instance.
func (p *Painter) setState(in *instance, cull gpu.Cull) {
	old, next := p.state, drawState{valid: true, variant: p.variantOf(in), cull: cull, mirrored: in.mirrored}
	if p.mapCount > 0 {
		next.material = in.material
	}
	if next == old {
		return
	}
	p.flush()
	p.state = next
	if len(p.variants) > 1 && (!old.valid || next.variant != old.variant) {
		p.recorder.SwitchTo(slices.Index(p.variants, next.variant))
	}
	if !old.valid || cull != old.cull || next.mirrored != old.mirrored {
		p.recorder.SetFacing(cull, next.mirrored)
	}
	if next.material != old.material {
		p.recorder.BindBuffer("MaterialBlock", in.material.uniforms)
		for slot, texture := range in.material.maps[:p.mapCount] {
			if !old.valid || texture != old.material.maps[slot] {
				p.recorder.BindTexture(materialMaps[slot].binding, texture)
			}
		}
	}
}
