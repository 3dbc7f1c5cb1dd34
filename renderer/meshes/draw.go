package meshes

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/scenes"
)

// Purpose is what a pass wants of the meshes.
type Purpose uint8

// The purposes.
const (
	// ForColor binds whole materials.
	ForColor Purpose = iota
	// ForDepth binds only what cuts holes.
	ForDepth
	// ForShadow is ForDepth without backdrops, and with both sides of every surface.
	// Only a lamp shines through the backs of glowing ones: they are its bulb and shade.
	ForShadow
)

// Painter records the draws of one pass.
type Painter struct {
	set       *Set
	layer     Layer
	purpose   Purpose
	instances []*instance

	cmd      *gpu.Commands
	material *material
	cull     gpu.Cull
	mirrored bool
	pending  gpu.IndexedDraw
}

// Prepare adds to a pass the vertex input and the bindings that drawing a layer
// needs, and returns what draws it.
func (s *Set) Prepare(pass *framegraph.Raster, layer Layer, purpose Purpose) *Painter {
	p := &Painter{set: s, layer: layer, purpose: purpose, instances: slices.Clone(s.layers[layer])}
	pass.State.Streams = streams
	pass.Bind = pass.Bind.With()
	for _, m := range materialMaps[:p.mapCount()] {
		pass.Bind["MaterialBlock"], pass.Bind[m.binding] = framegraph.PerDraw, framegraph.PerDraw
	}
	return p
}

func (p *Painter) mapCount() int {
	switch {
	case p.purpose == ForColor:
		return len(materialMaps)
	case p.layer == Masked:
		return 1
	default:
		return 0
	}
}

// Draw draws what the view may see. The Blended layer goes from back to front.
func (p *Painter) Draw(cmd *gpu.Commands, view scenes.View) {
	p.cmd, p.material = cmd, nil
	for stream, buffer := range p.set.geometry.vertices {
		cmd.BindVertices(stream, buffer)
	}
	cmd.BindIndices(p.set.geometry.indices)
	if p.layer == Blended {
		forward := view.Rotation.Row(2)
		slices.SortFunc(p.instances, func(a, b *instance) int {
			return cmp.Or(cmp.Compare(forward.Dot(b.bounds.Center()), forward.Dot(a.bounds.Center())), a.index-b.index)
		})
	}
	frustum := view.Frustum()
	for _, in := range p.instances {
		if in.backdrop && p.purpose == ForShadow || !frustum.Touches(in.bounds) {
			continue
		}
		cull := p.cullOf(in.material, view.Orthographic)
		if p.layer == Blended && cull == gpu.CullNone {
			p.drawInstance(in, gpu.CullFront, &frustum)
			cull = gpu.CullBack
		}
		p.drawInstance(in, cull, &frustum)
	}
	p.flush()
}

func (p *Painter) cullOf(m *material, parallelRays bool) gpu.Cull {
	bothSides := m.DoubleSided
	if p.purpose == ForShadow {
		bothSides = parallelRays || m.Emissive == mgl32.Vec3{} && !m.Unlit
	}
	if bothSides {
		return gpu.CullNone
	}
	return gpu.CullBack
}

func (p *Painter) drawInstance(in *instance, cull gpu.Cull, frustum *scenes.Frustum) {
	if p.material == nil || cull != p.cull || in.mirrored != p.mirrored {
		p.flush()
		p.cmd.SetFacing(cull, in.mirrored)
		p.cull, p.mirrored = cull, in.mirrored
	}
	if in.material != p.material && p.mapCount() > 0 {
		p.flush()
		p.cmd.BindBuffer("MaterialBlock", in.material.uniforms)
		for slot, texture := range in.material.maps[:p.mapCount()] {
			p.cmd.BindTexture(materialMaps[slot].binding, texture)
		}
	}
	p.material = in.material

	total := len(in.Mesh.Indices)
	if len(in.mesh.chunks) <= minChunksToCull {
		p.queue(in, 0, total)
		return
	}
	local := frustum.Before(in.Transform)
	for i, chunk := range in.mesh.chunks {
		if local.Touches(chunk) {
			p.queue(in, i*chunkIndices, min(chunkIndices, total-i*chunkIndices))
		}
	}
}

// minChunksToCull keeps small meshes whole, so that their instances join into one draw.
const minChunksToCull = 4

// queue joins a run of indices to the pending draw, as its next chunk or its next instance.
func (p *Painter) queue(in *instance, first, count int) {
	next := gpu.IndexedDraw{
		Indices: uint32(count), FirstIndex: uint32(in.mesh.firstIndex + first), FirstVertex: int32(in.mesh.firstVertex),
		Instances: 1, FirstInstance: uint32(in.index),
	}
	switch last := &p.pending; {
	case last.Instances == 1 && last.FirstInstance == next.FirstInstance && last.FirstIndex+last.Indices == next.FirstIndex:
		last.Indices += next.Indices
	case last.Instances > 0 && last.FirstInstance+last.Instances == next.FirstInstance &&
		last.FirstIndex == next.FirstIndex && last.Indices == next.Indices:
		last.Instances++
	default:
		p.flush()
		p.pending = next
	}
}

func (p *Painter) flush() {
	if p.pending.Instances > 0 {
		p.cmd.DrawIndexed(p.pending)
		p.pending.Instances = 0
	}
}
