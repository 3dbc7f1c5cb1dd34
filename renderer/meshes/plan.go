package meshes

import (
	"driftview/internal/gpu"
	"driftview/spirv"
)

// plan lists all that culling on the GPU can draw: every layer but Blended, which the CPU sorts.
type plan struct {
	pieces []spirv.CullPiece
	boxes  []spirv.CullBox
	// draws count pieces in place of instances.
	draws   []gpu.IndexedDraw
	batches [Blended][]batch
	counts  spirv.CullCounts

	pieceBuffer, boxBuffer, drawBuffer gpu.Buffer
}

// batch is consecutive draws that need the state of one instance.
type batch struct {
	like           *instance
	firstDraw, end int
}

func newPlan(s *Set) (_ *plan, err error) {
	p := &plan{boxes: make([]spirv.CullBox, len(s.geometry.boxes))}
	p.list(s)
	if p.pieceBuffer, err = s.scope.NewBuffer("pieces", len(gpu.Bytes(p.pieces)), gpu.OnDevice); err != nil {
		return nil, err
	}
	if p.boxBuffer, err = s.scope.NewBuffer("chunk bounds", len(gpu.Bytes(p.boxes)), gpu.OnDevice); err != nil {
		return nil, err
	}
	// An animation that mirrors instances can split every draw.
	if p.drawBuffer, err = s.scope.NewBuffer("planned draws", len(p.pieces)*gpu.SizeOf[spirv.CullDraw](), gpu.OnDevice); err != nil {
		return nil, err
	}
	return p, p.upload(s.scope.Device())
}

func (p *plan) list(s *Set) {
	p.pieces, p.draws = p.pieces[:0], p.draws[:0]
	for _, m := range s.geometry.meshes {
		for i, box := range s.geometry.boxes[m.firstChunk:][:m.chunks] {
			p.boxes[m.firstChunk+i] = spirv.CullBox{Center: box.Center(), HalfSize: box.Size().Mul(0.5), Triangles: float32(m.chunk(i).Indices / 3)}
		}
	}
	for layer := range p.batches {
		batches := p.batches[layer][:0]
		for _, r := range s.layers[layer] {
			if len(batches) == 0 || !batches[len(batches)-1].like.drawsLike(r.first()) {
				batches = append(batches, batch{r.first(), len(p.draws), len(p.draws)})
			}
			for i := range r.instances {
				p.add(&batches[len(batches)-1], &r.instances[i])
			}
		}
		p.batches[layer] = batches
	}
	p.counts = spirv.CullCounts{Pieces: uint32(len(p.pieces)), Draws: uint32(len(p.draws))}
}

func (p *plan) add(b *batch, in *instance) {
	for chunk := range in.mesh.chunks {
		draw := in.mesh.chunk(chunk)
		draw.Instances, draw.FirstInstance = 1, uint32(len(p.pieces))
		if b.end == b.firstDraw || !joinInstances(&p.draws[b.end-1], draw) {
			p.draws, b.end = append(p.draws, draw), b.end+1
		}
		p.pieces = append(p.pieces, spirv.CullPiece{Instance: uint32(in.index), Box: uint32(in.mesh.firstChunk + chunk)})
	}
}

// joinInstances adds the instances of next to draw if they follow its own and have the same indices.
func joinInstances(draw *gpu.IndexedDraw, next gpu.IndexedDraw) bool {
	joins := draw.FirstInstance+draw.Instances == next.FirstInstance && draw.FirstIndex == next.FirstIndex && draw.Indices == next.Indices
	if joins {
		draw.Instances += next.Instances
	}
	return joins
}

func (p *plan) upload(device *gpu.Device) error {
	if err := device.Write(p.pieceBuffer, gpu.Bytes(p.pieces)); err != nil {
		return err
	}
	if err := device.Write(p.boxBuffer, gpu.Bytes(p.boxes)); err != nil {
		return err
	}
	return device.Write(p.drawBuffer, gpu.Bytes(p.draws))
}
