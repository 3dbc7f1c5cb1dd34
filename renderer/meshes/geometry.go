package meshes

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/gpu"
	"driftview/internal/parallel"
	"driftview/scenes"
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

// streams is the input of frame/vertex.glsl.
var streams = []gpu.VertexStream{
	{Attributes: []gpu.Format{gpu.RGB32F}},
	{Attributes: []gpu.Format{gpu.RGBA16Snorm, gpu.RGBA16Snorm, gpu.RGBA32F, gpu.RGBA16}},
	{Attributes: []gpu.Format{gpu.RGBA32F, gpu.RGBA32F, gpu.RGBA32F}, PerInstance: true},
}

type geometry struct {
	meshes   map[*scenes.Mesh]*mesh
	vertices [3]gpu.Buffer // one for each of the streams
	indices  gpu.Buffer
}

// mesh is where a mesh lies in the shared buffers.
type mesh struct {
	source                  *scenes.Mesh
	firstVertex, firstIndex int
	chunks                  []scenes.Bounds
}

func (g *geometry) upload(scope *gpu.Scope, instances []scenes.Instance) (err error) {
	g.meshes = map[*scenes.Mesh]*mesh{}
	var distinct []*mesh
	var vertexCount, indexCount int
	rows := make([][3]mgl32.Vec4, len(instances))
	for i, instance := range instances {
		rows[i][0], rows[i][1], rows[i][2], _ = instance.Transform.Rows()
		if source := instance.Mesh; g.meshes[source] == nil {
			g.meshes[source] = &mesh{source: source, firstVertex: vertexCount, firstIndex: indexCount}
			distinct = append(distinct, g.meshes[source])
			vertexCount, indexCount = vertexCount+len(source.Positions), indexCount+len(source.Indices)
		}
	}
	if max(vertexCount, indexCount) > math.MaxInt32 {
		return errors.New("the meshes have more than 2³¹ vertices or indices")
	}

	positions, rest, indices := make([]mgl32.Vec3, vertexCount), make([]attributes, vertexCount), make([]uint32, indexCount)
	parallel.For(len(distinct), func(i int) {
		m := distinct[i]
		copy(positions[m.firstVertex:], m.source.Positions)
		copy(indices[m.firstIndex:], m.source.Indices)
		packAttributes(rest[m.firstVertex:], m.source)
		m.chunks = chunkBounds(m.source)
	})
	for i, data := range [][]byte{gpu.Bytes(positions), gpu.Bytes(rest), gpu.Bytes(rows)} {
		if g.vertices[i], err = scope.NewBufferWith([]string{"positions", "vertex attributes", "instances"}[i], data); err != nil {
			return err
		}
	}
	g.indices, err = scope.NewBufferWith("indices", gpu.Bytes(indices))
	return err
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

func chunkBounds(source *scenes.Mesh) []scenes.Bounds {
	chunks := make([]scenes.Bounds, gpu.DivCeil(len(source.Indices), chunkIndices))
	parallel.For(len(chunks), func(i int) {
		low, high := scenes.EmptyBounds().Min, scenes.EmptyBounds().Max
		for _, index := range source.Indices[i*chunkIndices : min((i+1)*chunkIndices, len(source.Indices))] {
			for axis, x := range source.Positions[index] {
				low[axis], high[axis] = min(low[axis], x), max(high[axis], x)
			}
		}
		chunks[i] = scenes.Bounds{Min: low, Max: high}
	})
	return chunks
}
