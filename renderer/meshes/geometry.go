package meshes

import (
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/gpu"
	"driftview/internal/parallel"
	"driftview/scenes"
	"driftview/spirv"
)

// chunkIndices is the length of a chunk: few enough triangles to cull well, and
// enough to be worth a draw.
const chunkIndices = 3 * 512

// attributes is a vertex without its position, which depth passes read alone.
type attributes struct {
	normal, tangent [4]int16
	uvs             [2]mgl32.Vec2
	color           [4]uint16
}

// transformRows is an affine transform.
type transformRows [3]mgl32.Vec4

// streams is the input of frame/vertex.glsl.
var streams = []gpu.VertexStream{
	{Attributes: []gpu.Format{gpu.RGB32F}},
	{Attributes: []gpu.Format{gpu.RGBA16Snorm, gpu.RGBA16Snorm, gpu.RGBA32F, gpu.RGBA16}},
	{Attributes: []gpu.Format{gpu.RGBA32F, gpu.RGBA32F, gpu.RGBA32F}, PerInstance: true},
}

// The indices of the streams.
const (
	positionStream = iota
	attributeStream
	transformStream
)

type geometry struct {
	meshes   map[*scenes.Mesh]*mesh
	vertices [3]gpu.Buffer // one for each of the streams
	indices  gpu.Buffer
	// Meshes that deform come first in the buffers, and their vertices are kept here.
	positions  []mgl32.Vec3
	attributes []attributes
	transforms []transformRows
	// boxes holds the bounds of every chunk of every mesh.
	boxes []scenes.Bounds
}

// mesh is where a mesh lies in the shared buffers. One that is not worth cutting is a single chunk.
type mesh struct {
	source                  *scenes.Mesh
	features                uint32
	firstVertex, firstIndex int
	firstChunk, chunks      int
	instances               int
}

const (
	// minChunks keeps small meshes whole, so that their instances join into one draw.
	minChunks = 5
	// maxChunkedInstances does the same for meshes that are used often.
	maxChunkedInstances = 16
)

// chunk is the draw of one chunk, without its instances.
func (m *mesh) chunk(i int) gpu.IndexedDraw {
	count := len(m.source.Indices)
	if m.chunks > 1 {
		count = min(chunkIndices, count-i*chunkIndices)
	}
	return gpu.IndexedDraw{Indices: uint32(count), FirstIndex: uint32(m.firstIndex + i*chunkIndices), FirstVertex: int32(m.firstVertex)}
}

func (g *geometry) upload(scope *gpu.Scope, instances []scenes.Instance) (err error) {
	g.meshes, g.transforms = map[*scenes.Mesh]*mesh{}, make([]transformRows, len(instances))
	var deforming, rigid []*mesh
	for i, instance := range instances {
		g.setTransform(i, instance.Transform)
		m := g.meshes[instance.Mesh]
		if m == nil {
			m = &mesh{source: instance.Mesh, features: featuresOf(instance.Mesh)}
			if g.meshes[m.source] = m; m.source.Deformation != nil {
				deforming = append(deforming, m)
			} else {
				rigid = append(rigid, m)
			}
		}
		m.instances++
	}
	distinct := slices.Concat(deforming, rigid)
	var vertexCount, indexCount, chunkCount, deformingVertices int
	for _, m := range distinct {
		m.firstVertex, m.firstIndex, m.firstChunk = vertexCount, indexCount, chunkCount
		m.chunks = gpu.DivCeil(len(m.source.Indices), chunkIndices)
		if m.chunks < minChunks || m.instances > maxChunkedInstances || m.source.Deformation != nil {
			m.chunks = 1
		}
		vertexCount, indexCount, chunkCount = vertexCount+len(m.source.Positions), indexCount+len(m.source.Indices), chunkCount+m.chunks
		if m.source.Deformation != nil {
			deformingVertices = vertexCount
		}
	}
	if max(vertexCount, indexCount) > math.MaxInt32 {
		return errors.New("the meshes have more than 2³¹ vertices or indices")
	}

	g.positions, g.attributes, g.boxes = make([]mgl32.Vec3, vertexCount), make([]attributes, vertexCount), make([]scenes.Bounds, chunkCount)
	indices := make([]uint32, indexCount)
	parallel.For(len(distinct), func(i int) {
		m := distinct[i]
		copy(indices[m.firstIndex:], m.source.Indices)
		g.setShape(m, m.source)
	})
	for i, data := range g.streamData() {
		if g.vertices[i], err = scope.NewBufferWith([]string{"positions", "vertex attributes", "instances"}[i], data); err != nil {
			return err
		}
	}
	g.positions = append([]mgl32.Vec3(nil), g.positions[:deformingVertices]...)
	g.attributes = append([]attributes(nil), g.attributes[:deformingVertices]...)
	g.indices, err = scope.NewBufferWith("indices", gpu.Bytes(indices))
	return err
}

func (g *geometry) streamData() [3][]byte {
	return [...][]byte{positionStream: gpu.Bytes(g.positions), attributeStream: gpu.Bytes(g.attributes), transformStream: gpu.Bytes(g.transforms)}
}

func (g *geometry) setTransform(instance int, transform mgl32.Mat4) {
	rows := &g.transforms[instance]
	rows[0], rows[1], rows[2], _ = transform.Rows()
}

func (g *geometry) setShape(m *mesh, shape *scenes.Mesh) {
	copy(g.positions[m.firstVertex:], shape.Positions)
	packAttributes(g.attributes[m.firstVertex:], shape)
	if m.chunks == 1 {
		g.boxes[m.firstChunk] = shape.Bounds
	} else {
		measureChunks(g.boxes[m.firstChunk:][:m.chunks], shape)
	}
}

func featuresOf(m *scenes.Mesh) uint32 {
	return bitIf(m.Normals != nil, spirv.MeshNormals) | bitIf(m.Tangents != nil, spirv.MeshTangents) | bitIf(m.Colors != nil, spirv.MeshColors) |
		bitIf(m.Topology == scenes.Lines, spirv.MeshLines) | bitIf(m.Topology == scenes.Points, spirv.MeshPoints)
}

func bitIf(condition bool, bit uint32) uint32 {
	if condition {
		return bit
	}
	return 0
}

func packAttributes(packed []attributes, source *scenes.Mesh) {
	for i := range source.Positions {
		packed[i].color = [4]uint16{math.MaxUint16, math.MaxUint16, math.MaxUint16, math.MaxUint16}
	}
	for i, normal := range source.Normals {
		packed[i].normal = toSnorm(normal.Vec4(0))
	}
	for i, tangent := range source.Tangents {
		packed[i].tangent = toSnorm(tangent)
	}
	for set, uvs := range source.UVs {
		for i, uv := range uvs {
			packed[i].uvs[set] = uv
		}
	}
	for i, color := range source.Colors {
		for channel, value := range color {
			packed[i].color[channel] = uint16(mgl32.Clamp(value, 0, 1)*math.MaxUint16 + 0.5)
		}
	}
}

func toSnorm(v mgl32.Vec4) (packed [4]int16) {
	for i, value := range v {
		packed[i] = int16(math.RoundToEven(float64(mgl32.Clamp(value, -1, 1) * math.MaxInt16)))
	}
	return packed
}

func measureChunks(chunks []scenes.Bounds, source *scenes.Mesh) {
	parallel.For(len(chunks), func(i int) {
		low, high := scenes.EmptyBounds().Min, scenes.EmptyBounds().Max
		for _, index := range source.Indices[i*chunkIndices : min((i+1)*chunkIndices, len(source.Indices))] {
			for axis, x := range source.Positions[index] {
				low[axis], high[axis] = min(low[axis], x), max(high[axis], x)
			}
		}
		chunks[i] = scenes.Bounds{Min: low, Max: high}
	})
}
