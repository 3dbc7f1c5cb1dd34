package meshes

import (
	"cmp"
	"slices"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/scenes"
)

// Draw draws what the view may see. The Blended layer goes from back to front.
func (p *Painter) Draw(r framegraph.Recorder, view scenes.View) {
	p.recorder, p.state, p.parallelRays = r, drawState{}, view.Orthographic
	buffers := p.set.geometry.vertices
	if p.kept.draws.Valid() {
		buffers[transformStream] = r.Buffer(p.kept.transforms)
	}
	for stream, buffer := range buffers {
		r.BindVertices(stream, buffer)
	}
	r.BindIndices(p.set.geometry.indices)

	// Lines and points reach a little beyond their bounds.
	const margin = 2
	view.Width, view.Height, view.Cx, view.Cy = view.Width+2*margin, view.Height+2*margin, view.Cx+margin, view.Cy+margin
	switch frustum := view.Frustum(); {
	case p.layer == Blended:
		p.drawSorted(view, &frustum)
	case p.kept.draws.Valid():
		p.drawKept()
	default:
		p.drawRuns(&frustum)
	}
	p.flush()
}

func (p *Painter) drawKept() {
	for _, b := range p.set.plan.batches[p.layer] {
		p.setState(b.like, p.cullOf(b.like.material))
		if p.pendingIndirect.end == 0 {
			p.pendingIndirect = b
		}
		p.pendingIndirect.end = b.end
	}
}

func (p *Painter) drawRuns(frustum *scenes.Frustum) {
	runs := p.set.layers[p.layer]
	for i := range runs {
		r := &runs[i]
		first := r.first()
		if p.skips(first) || !frustum.Touches(r.bounds) {
			continue
		}
		p.setState(first, p.cullOf(first.material))
		if first.mesh.chunks == 1 && holds(frustum, r.bounds) {
			p.queue(first, 0, len(r.instances))
			continue
		}
		for j := range r.instances {
			if in := &r.instances[j]; frustum.Touches(in.bounds) {
				p.drawChunks(in, frustum)
			}
		}
	}
}

func (p *Painter) drawSorted(view scenes.View, frustum *scenes.Frustum) {
	forward := view.Rotation.Row(2)
	slices.SortFunc(p.sorted, func(a, b *instance) int {
		return cmp.Or(cmp.Compare(forward.Dot(b.bounds.Center()), forward.Dot(a.bounds.Center())), a.index-b.index)
	})
	for _, in := range p.sorted {
		if p.skips(in) || !frustum.Touches(in.bounds) {
			continue
		}
		if in.material.DoubleSided && in.Mesh.Topology == scenes.Triangles {
			p.setState(in, gpu.CullFront)
			p.drawChunks(in, frustum)
		}
		p.setState(in, gpu.CullBack)
		p.drawChunks(in, frustum)
	}
}

// holds reports whether all of the box is inside.
func holds(frustum *scenes.Frustum, box scenes.Bounds) bool {
	// With its ends swapped, a box offers each plane its farthest corner in place of its nearest.
	return frustum.Touches(scenes.Bounds{Min: box.Max, Max: box.Min})
}

func (p *Painter) drawChunks(in *instance, frustum *scenes.Frustum) {
	whole := in.mesh.chunks == 1 || holds(frustum, in.bounds)
	var local scenes.Frustum
	if !whole {
		local = frustum.Before(in.Transform)
	}
	for i, box := range p.set.geometry.boxes[in.mesh.firstChunk:][:in.mesh.chunks] {
		if whole || local.Touches(box) {
			p.queue(in, i, 1)
		}
	}
}

// queue joins a chunk of consecutive instances to the pending draw, as its next chunk or its next instances.
func (p *Painter) queue(in *instance, chunk, instances int) {
	next := in.mesh.chunk(chunk)
	next.Instances, next.FirstInstance = uint32(instances), uint32(in.index)
	switch last := &p.pending; {
	case last.Instances == 1 && last.FirstInstance == next.FirstInstance && last.FirstIndex+last.Indices == next.FirstIndex:
		last.Indices += next.Indices
	case last.Instances == 0 || !joinInstances(last, next):
		p.flush()
		p.pending = next
	}
}

func (p *Painter) flush() {
	if p.pending.Instances > 0 {
		p.recorder.DrawIndexed(p.pending)
		p.pending.Instances = 0
	}
	if b, size := p.pendingIndirect, gpu.SizeOf[gpu.IndexedDraw](); b.end > 0 {
		p.recorder.DrawAllIndirect(p.recorder.Buffer(p.kept.draws).Slice(b.firstDraw*size, (b.end-b.firstDraw)*size))
		p.pendingIndirect = batch{}
	}
}
