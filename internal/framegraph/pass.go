package framegraph

import (
	"maps"
	"slices"

	"driftview/internal/gpu"
	"driftview/spirv"
)

// Bindings sets each resource of a pass's shaders, by its name there. A buffer
// goes by the name of its block.
type Bindings map[string]Resource

// With returns the union of the sets.
func (b Bindings) With(others ...Bindings) Bindings {
	all := Bindings{}
	maps.Copy(all, b)
	for _, other := range others {
		maps.Copy(all, other)
	}
	return all
}

// Use declares an access that no binding shows: indirect arguments, or a buffer
// that a shader reaches by its address.
type Use struct {
	Buffer Buffer
	Access gpu.Access
	// Address, unless nil, is set to the buffer's address when the plan is realised.
	Address *uint64
}

// Recorder is what a pass records with. Its pipeline is current and bound.
type Recorder struct {
	*gpu.Commands
	frame *Frame
	step  *readyStep
}

// SwitchTo makes one of the pass's variants current. Bindings and push constants stay.
func (r Recorder) SwitchTo(variant int) { r.Switch(r.step.pipelines[variant]) }

// Buffer is the memory behind a handle that the pass has declared.
func (r Recorder) Buffer(handle Buffer) gpu.Buffer { return r.frame.buffer(handle) }

// Compute is a pass that runs a compute shader.
type Compute struct {
	Name string
	// Shader is a path under shaders/glsl.
	Shader string
	// Constants holds the specialisation constants, indexed by constant_id.
	Constants []uint32
	Bind      Bindings
	// Push is read anew in each frame.
	Push []byte
	Uses []Use

	// One of these three says how many workgroups run.
	Groups   Groups
	Indirect Buffer
	Record   func(Recorder)
}

// Groups is a grid of workgroups. A zero counts as one in the last two.
type Groups [3]int

// Raster is a pass that draws triangles.
type Raster struct {
	Name string
	// Shaders names a vertex shader and perhaps a fragment shader.
	Shaders   []string
	Constants []uint32
	Bind      Bindings
	Push      []byte
	Uses      []Use
	// Targets holds the attachments, a depth image last.
	Targets []Target
	State   gpu.RasterState
	// Variants, if there are any, replace Constants and State.Topology. The first is current.
	Variants []Variant
	Record   func(Recorder)
	// Skip, if set, is asked in each frame whether to leave the targets as they are.
	Skip func() bool
}

// Variant is one of the pipelines of a pass.
type Variant struct {
	Constants []uint32
	Topology  gpu.Topology
}

// Target is an image that a pass draws into.
type Target struct {
	Image Image
	// Clear starts from zero in every channel: transparent, or infinitely far.
	Clear bool
}

// use is how one pass touches one resource.
type use struct {
	id     int
	access gpu.Access
	layout gpu.Layout
}

type pass struct {
	name, stage string
	uses        []use
	// pipeline has no shaders in a pass that only copies.
	pipeline gpu.PipelineDesc
	variants []Variant
	bindings Bindings
	push     []byte
	extra    []Use
	targets  []Target
	skip     func() bool
	record   func(Recorder)
}

func (g *Graph) newPass(name string, record func(Recorder)) *pass {
	p := &pass{name: name, stage: g.stage, record: record}
	g.passes = append(g.passes, p)
	return p
}

func (g *Graph) declare(p *pass, u use) {
	i := slices.IndexFunc(p.uses, func(other use) bool { return other.id == u.id })
	switch {
	case u.id == 0:
		g.failf("pass %q uses a handle that was never set", p.name)
	case i < 0:
		p.uses = append(p.uses, u)
	case p.uses[i].layout != u.layout:
		g.failf("pass %q needs %q in two layouts", p.name, g.resources[u.id].name)
	default:
		p.uses[i].access |= u.access
	}
}

// declareShaders derives the pass's uses from what its shaders do with their bindings.
func (g *Graph) declareShaders(p *pass, extra []Use, read, write gpu.Access) {
	kinds := map[string]spirv.Kind{}
	for name, bound := range p.bindings {
		kinds[name] = bound.kindFor(spirv.StorageBuffer)
	}
	for _, shader := range p.pipeline.Shaders {
		module, err := spirv.Load(shader)
		if err != nil {
			g.failf("pass %q: %w", p.name, err)
			return
		}
		for _, binding := range module.Bindings {
			bound := p.bindings[binding.Name]
			if bound == nil {
				continue // the check below reports it
			}
			kinds[binding.Name] = bound.kindFor(binding.Kind)
			if bound != PerDraw {
				g.declare(p, useOf(binding, bound.resourceID(), read, write))
			}
		}
	}
	p.extra = extra
	for _, u := range extra {
		g.declare(p, use{id: u.Buffer.id, access: u.Access})
	}
	p.pipeline.Bindings, p.pipeline.PushSize = kinds, len(p.push)
	if err := p.pipeline.Check(); err != nil {
		g.failf("pass %q: %w", p.name, err)
	}
}

func useOf(binding spirv.Binding, id int, read, write gpu.Access) use {
	u := use{id: id}
	if binding.Reads {
		u.access |= read
	}
	if binding.Writes {
		u.access |= write
	}
	switch binding.Kind {
	case spirv.SampledImage:
		u.layout = gpu.Sampled
	case spirv.StorageImage:
		u.layout = gpu.Storage
	}
	return u
}

// Compute adds a compute pass.
func (g *Graph) Compute(c Compute) {
	p := g.newPass(c.Name, c.Record)
	switch {
	case c.Indirect.Valid():
		g.declare(p, use{id: c.Indirect.id, access: gpu.IndirectRead})
		p.record = func(r Recorder) { r.DispatchIndirect(r.Buffer(c.Indirect)) }
	case c.Record == nil:
		p.record = func(r Recorder) { r.Dispatch(c.Groups[0], max(c.Groups[1], 1), max(c.Groups[2], 1)) }
	}
	p.pipeline = gpu.PipelineDesc{Shaders: []string{c.Shader}, Constants: c.Constants}
	p.bindings, p.push = c.Bind, c.Push
	g.declareShaders(p, c.Uses, gpu.ComputeRead, gpu.ComputeWrite)
}

// Raster adds a raster pass.
func (g *Graph) Raster(r Raster) {
	p := g.newPass(r.Name, r.Record)
	p.pipeline = gpu.PipelineDesc{Shaders: r.Shaders, Constants: r.Constants, RasterState: r.State}
	p.bindings, p.push, p.targets, p.skip, p.variants = r.Bind, r.Push, r.Targets, r.Skip, r.Variants
	for _, target := range r.Targets {
		format, access := g.resources[target.Image.id].desc.Format, gpu.ColorTarget
		if format == gpu.Depth32 {
			access = gpu.DepthTarget
		}
		p.pipeline.Targets = append(p.pipeline.Targets, format)
		g.declare(p, use{id: target.Image.id, access: access, layout: gpu.Target})
	}
	g.declareShaders(p, r.Uses, gpu.RasterRead, gpu.RasterWrite)
}

// Fill adds a pass that sets every word of a buffer.
func (g *Graph) Fill(buffer Buffer, word uint32) {
	p := g.newPass("clear "+g.resources[buffer.id].name, func(r Recorder) { r.Fill(r.Buffer(buffer), word) })
	g.declare(p, use{id: buffer.id, access: gpu.CopyWrite})
}

// CopyBuffer adds a pass that copies all of source to the start of target.
func (g *Graph) CopyBuffer(target, source Buffer) {
	p := g.newPass("copy "+g.resources[source.id].name, func(r Recorder) { r.CopyBuffer(r.Buffer(target), r.Buffer(source)) })
	g.declare(p, use{id: source.id, access: gpu.CopyRead})
	g.declare(p, use{id: target.id, access: gpu.CopyWrite})
}

// CopyImage adds a pass that copies the rows of source to target.
func (g *Graph) CopyImage(target Buffer, source Image) {
	p := g.newPass("copy "+g.resources[source.id].name, func(r Recorder) { r.CopyImage(r.Buffer(target), r.frame.image(source)) })
	g.declare(p, use{id: source.id, access: gpu.CopyRead, layout: gpu.CopySource})
	g.declare(p, use{id: target.id, access: gpu.CopyWrite})
}

// Duplicate adds a pass that copies a colour image, and returns the copy, which has that many mip levels.
func (g *Graph) Duplicate(name string, source Image, levels int) Image {
	from := g.resources[source.id].desc
	target := g.Image(name, from.Format, from.Width, from.Height)
	g.resources[target.id].desc.Levels = levels
	g.CopyWithLevels(name, target, source)
	return target
}

// CopyWithLevels adds a pass that copies a colour image to one of its size, and fills the mip levels of that.
func (g *Graph) CopyWithLevels(name string, target, source Image) {
	p := g.newPass(name, func(r Recorder) { r.CopyWithLevels(r.frame.image(target), r.frame.image(source)) })
	g.declare(p, use{id: source.id, access: gpu.CopyRead, layout: gpu.CopySource})
	g.declare(p, use{id: target.id, access: gpu.CopyRead | gpu.CopyWrite, layout: gpu.Storage})
}

// pipelines describes each pipeline of the pass.
func (p *pass) pipelines() (descs []gpu.PipelineDesc) {
	for _, variant := range p.variants {
		desc := p.pipeline
		desc.Constants, desc.Topology = variant.Constants, variant.Topology
		descs = append(descs, desc)
	}
	if descs == nil && p.pipeline.Shaders != nil {
		descs = append(descs, p.pipeline)
	}
	return descs
}
