// Package framegraph turns a list of passes into a frame for the GPU.
//
// A pass binds resources to its shaders by name, and the shaders' readonly and
// writeonly qualifiers say what it reads and writes. Passes run in the order in
// which they are added. A graph is built once for a scene, a size and a config:
//
//  1. [Graph.Compile] needs no device. It drops the passes that nothing imported
//     depends on, lets transient resources that are never alive together share
//     memory, and derives every barrier.
//  2. [Plan.Realize] makes the resources and compiles the pipelines.
//  3. [Frame.Record] records the passes, with labels and timestamps, once a frame.
//     What changes between frames reaches shaders through memory that the passes
//     keep a view of: see [Graph.Uniforms] and [Compute.Push].
package framegraph

import (
	"errors"
	"fmt"

	"driftview/internal/gpu"
	"driftview/spirv"
)

// Graph is a frame as it is declared. Mistakes in it are reported by Compile.
type Graph struct {
	resources []resource // the first is unused, so that a zero handle is invalid
	passes    []*pass
	uniforms  []uniformBlock
	stage     string
	err       error
}

type resource struct {
	name     string
	isImage  bool
	size     int
	desc     gpu.ImageDesc
	imported bool
	buffer   gpu.Buffer
	image    *gpu.Image
}

type uniformBlock struct {
	buffer Buffer
	data   []byte
}

// New returns an empty graph.
func New() *Graph { return &Graph{resources: make([]resource, 1)} }

// Stage names the part of the frame that the passes added from now on are timed under.
func (g *Graph) Stage(name string) { g.stage = name }

func (g *Graph) failf(format string, args ...any) {
	g.err = errors.Join(g.err, fmt.Errorf(format, args...))
}

func (g *Graph) add(r resource) int {
	g.resources = append(g.resources, r)
	return len(g.resources) - 1
}

// Buffer is a handle to a range of a buffer.
type Buffer struct{ id, offset, size int }

// Valid tells a handle from the zero value.
func (b Buffer) Valid() bool { return b.id != 0 }

// Size is the range's length in bytes.
func (b Buffer) Size() int { return b.size }

// Slice is size bytes from offset on. Barriers still treat the buffer as a whole.
func (b Buffer) Slice(offset, size int) Buffer { return Buffer{b.id, b.offset + offset, size} }

// Image is a handle to an image, with the sampler that shaders read it through.
type Image struct {
	id      int
	sampler gpu.Sampler
}

// Valid tells a handle from the zero value.
func (i Image) Valid() bool { return i.id != 0 }

// Through changes the sampler from the default, which reads the nearest texel.
func (i Image) Through(sampler gpu.Sampler) Image { return Image{i.id, sampler} }

// Buffer declares a transient buffer, whose contents last for one frame and start undefined.
func (g *Graph) Buffer(name string, size int) Buffer {
	size = max(size, 16)
	return Buffer{id: g.add(resource{name: name, size: size}), size: size}
}

// Image declares a transient image.
func (g *Graph) Image(name string, format gpu.Format, width, height int) Image {
	return Image{id: g.add(resource{name: name, isImage: true, desc: gpu.ImageDesc{Format: format, Width: width, Height: height}})}
}

// ImportBuffer adds a buffer that stays the caller's. A pass that writes it is never dropped.
func (g *Graph) ImportBuffer(name string, buffer gpu.Buffer) Buffer {
	return Buffer{id: g.add(resource{name: name, size: buffer.Size(), imported: true, buffer: buffer}), size: buffer.Size()}
}

// ImportImage adds an image that stays the caller's, and is Sampled between frames.
func (g *Graph) ImportImage(name string, image *gpu.Image) Image {
	return Image{id: g.add(resource{name: name, isImage: true, desc: image.ImageDesc, imported: true, image: image})}
}

// Uniforms declares a buffer of up to 64 KiB that starts each frame as a copy of
// data as it is then. [gpu.BytesOf] gives such a view of a struct.
func (g *Graph) Uniforms(name string, data []byte) Buffer {
	buffer := g.Buffer(name, len(data))
	g.uniforms = append(g.uniforms, uniformBlock{buffer, data})
	return buffer
}

// Resource is what a shader's binding can be set to: a [Buffer], an [Image] or [PerDraw].
type Resource interface {
	// kindFor is the kind that the resource offers to a binding of the given kind.
	kindFor(wanted spirv.Kind) spirv.Kind
	resourceID() int
}

func (b Buffer) resourceID() int { return b.id }
func (i Image) resourceID() int  { return i.id }
func (perDraw) resourceID() int  { return 0 }

func (Buffer) kindFor(wanted spirv.Kind) spirv.Kind {
	if wanted.IsImage() {
		return spirv.StorageBuffer
	}
	return wanted
}

func (Image) kindFor(wanted spirv.Kind) spirv.Kind {
	if !wanted.IsImage() {
		return spirv.SampledImage
	}
	return wanted
}

func (perDraw) kindFor(wanted spirv.Kind) spirv.Kind { return wanted }

type perDraw struct{}

// PerDraw marks a binding that the pass's Record sets itself, to something that
// no pass writes, such as a material's texture.
var PerDraw Resource = perDraw{}
