package gpu

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"driftview/spirv"
)

// PipelineDesc describes a compute or graphics pipeline.
type PipelineDesc struct {
	// Shaders names a compute shader, or a vertex shader and perhaps a fragment shader.
	Shaders []string
	// Constants holds the specialisation constants, indexed by constant_id.
	Constants []uint32
	// Bindings holds what the caller means to bind. The shaders must agree.
	Bindings map[string]spirv.Kind
	// PushSize is the size of the push constants. The shaders must agree.
	PushSize int
	// Targets holds the attachments' formats, a depth format last.
	Targets []Format
	RasterState
}

// RasterState is the fixed part of drawing.
type RasterState struct {
	Topology Topology
	Streams  []VertexStream
	Depth    DepthMode
	// ClampDepth keeps triangles that lie beyond the near or far plane.
	ClampDepth bool
	Blend      BlendMode
}

// Topology is what a list of vertices draws. Lines and points are one pixel wide.
type Topology uint8

// The topologies.
const (
	Triangles Topology = iota
	Lines
	Points
)

// VertexStream is a buffer of tightly packed attributes, whose locations count
// on from the stream before.
type VertexStream struct {
	Attributes  []Format
	PerInstance bool
}

// DepthMode is the use of a depth buffer in which nearer is greater. Of two
// fragments at one depth, the later passes.
type DepthMode uint8

// The depth modes.
const (
	IgnoreDepth DepthMode = iota
	TestDepth
	TestAndWriteDepth
	// MatchDepth passes only the fragments that an earlier pass left in front.
	MatchDepth
)

// BlendMode joins a fragment, premultiplied by its alpha, to what is there.
type BlendMode uint8

// The blend modes.
const (
	Replace BlendMode = iota
	// Over is for drawing back to front.
	Over
	// Max keeps the greater in each channel.
	Max
)

func (desc PipelineDesc) name() string { return strings.Join(desc.Shaders, "+") }

// load returns the shaders, after checking the description against them.
func (desc PipelineDesc) load() ([]*spirv.Module, error) {
	var modules []*spirv.Module
	unused, pushSize := maps.Clone(desc.Bindings), 0
	for _, name := range desc.Shaders {
		module, err := spirv.Load(name)
		if err != nil {
			return nil, err
		}
		for _, binding := range module.Bindings {
			if given := desc.Bindings[binding.Name]; given != binding.Kind {
				return nil, fmt.Errorf("%s needs %s as %s but is given %s", name, binding.Name, binding.Kind, given)
			}
			delete(unused, binding.Name)
		}
		pushSize = max(pushSize, module.PushSize)
		modules = append(modules, module)
	}
	switch {
	case len(unused) > 0:
		return nil, fmt.Errorf("%s does not use %v", desc.name(), slices.Sorted(maps.Keys(unused)))
	case pushSize != desc.PushSize:
		return nil, fmt.Errorf("%s needs %d bytes of push constants but is given %d", desc.name(), pushSize, desc.PushSize)
	case len(desc.Bindings) > maxBindings:
		return nil, fmt.Errorf("%s has %d bindings, and the limit is %d", desc.name(), len(desc.Bindings), maxBindings)
	}
	return modules, nil
}

// Check compares the description with its shaders, as creating the pipeline will.
func (desc PipelineDesc) Check() error {
	_, err := desc.load()
	return err
}
