package sample

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// model is a glTF file in the making. Its node 0 shows its one primitive.
type model struct {
	*file
	document, primitive object
	buffer              []byte
}

func newModel(f *file) *model {
	m := &model{file: f, document: object{"asset": object{"version": "2.0"}}, primitive: object{}}
	m.add("nodes", object{"mesh": m.add("meshes", object{"primitives": []object{m.primitive}})})
	return m
}

// add appends to a top-level list, and returns the item's index.
func (m *model) add(list string, item object) int {
	items, _ := m.document[list].([]object)
	m.document[list] = append(items, item)
	return len(items)
}

func (m *model) view(values any) int {
	start := len(m.buffer)
	var err error
	m.buffer, err = binary.Append(m.buffer, binary.LittleEndian, values)
	m.check(err)
	length := len(m.buffer) - start
	m.buffer = append(m.buffer, make([]byte, -length&3)...)
	return m.add("bufferViews", object{"buffer": 0, "byteOffset": start, "byteLength": length})
}

// Component types.
const (
	typeUint32  = 5125
	typeFloat32 = 5126
)

func (m *model) floats(width int, values []float32) int {
	shape := []string{1: "SCALAR", "VEC2", "VEC3", "VEC4"}[width]
	return m.add("accessors", object{"bufferView": m.view(values), "componentType": typeFloat32, "type": shape, "count": len(values) / width})
}

func (m *model) accessor(index int) object { return m.document["accessors"].([]object)[index] }

func (m *model) extend(name string, extension object) {
	m.document["extensionsUsed"], m.primitive["extensions"] = []string{name}, object{name: extension}
}

func (m *model) withBoulder(triangles int) *model {
	mesh := boulder(triangles)
	var uvs []float32
	for _, uv := range mesh.UVs[0] {
		uvs = append(uvs, uv[:]...)
	}
	positions := m.floats(3, flat(mesh.Positions))
	m.accessor(positions)["min"], m.accessor(positions)["max"] = mesh.Bounds.Min, mesh.Bounds.Max
	m.primitive["attributes"] = object{"POSITION": positions, "NORMAL": m.floats(3, flat(mesh.Normals)), "TEXCOORD_0": m.floats(2, uvs)}
	m.primitive["indices"] = m.add("accessors", object{"bufferView": m.view(mesh.Indices), "componentType": typeUint32, "type": "SCALAR", "count": len(mesh.Indices)})
	return m
}

// running adds the animation "Run", of a tenth of a second.
func (m *model) running() *model {
	m.add("animations", object{
		"name":     "Run",
		"samplers": []object{{"input": m.floats(1, []float32{0, 0.1}), "output": m.floats(3, []float32{0, 0, 0, 0.1, 0, 0})}},
		"channels": []object{{"sampler": 0, "target": object{"node": 0, "path": "translation"}}},
	})
	return m
}

func (m *model) json(buffer object) []byte {
	roots := make([]int, len(m.document["nodes"].([]object)))
	for i := range roots {
		roots[i] = i
	}
	buffer["byteLength"] = len(m.buffer)
	m.add("buffers", buffer)
	m.add("scenes", object{"nodes": roots})
	return m.marshal(m.document)
}

func (m *model) writeGLB() {
	text := m.json(object{})
	text = append(text, "   "[:-len(text)&3]...)
	m.put([]byte("glTF"), []uint32{2, uint32(28 + len(text) + len(m.buffer)), uint32(len(text))}, []byte("JSON"), text,
		uint32(len(m.buffer)), []byte("BIN\x00"), m.buffer)
}

func meshGLB(f *file, count int) { newModel(f).withBoulder(count).running().writeGLB() }

// meshGLTF holds its buffer as a data URI, and has a camera.
func meshGLTF(f *file, count int) {
	m := newModel(f).withBoulder(count).running()
	m.add("nodes", object{"translation": []int{0, 0, 3}, "camera": m.add("cameras", object{"type": "perspective", "perspective": object{"yfov": 0.5, "znear": 0.1}})})
	f.put(m.json(object{"uri": "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(m.buffer)}))
}

func meshoptGLB(f *file, count int) {
	f.put(f.convert("in.glb", func(plain *file) { newModel(plain).withBoulder(count).writeGLB() }, "out.glb", strings.Fields("gltfpack -cc -i in.glb -o out.glb")...))
}

func dracoGLB(f *file, count int) {
	m, mesh := newModel(f), boulder(count)
	packed := f.convert("in.ply", func(plain *file) { meshPLY(plain, count) }, "out.drc", strings.Fields("draco_encoder -qp 14 -i in.ply -o out.drc")...)
	vectors := object{"componentType": typeFloat32, "type": "VEC3", "count": len(mesh.Positions)}
	attributes := object{"POSITION": m.add("accessors", vectors), "NORMAL": m.add("accessors", vectors)} // numbered as Draco does
	m.primitive["attributes"] = attributes
	m.primitive["indices"] = m.add("accessors", object{"componentType": typeUint32, "type": "SCALAR", "count": 3 * count})
	m.extend("KHR_draco_mesh_compression", object{"bufferView": m.view(packed), "attributes": attributes})
	m.writeGLB()
}

// nodesGLB scatters copies of a small mesh.
func nodesGLB(f *file, count int) {
	m, random := newModel(f).withBoulder(60), seeded()
	reach := 2 * float32(math.Cbrt(float64(count)))
	for i := 1; i < count; i++ {
		m.add("nodes", object{"name": fmt.Sprint("rock ", i), "mesh": 0, "translation": mgl32.Vec3{random.Float32(), random.Float32(), random.Float32()}.Mul(reach)})
	}
	m.writeGLB()
}

func pngGLB(f *file, count int) {
	var encoded bytes.Buffer
	f.check((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, grain(count)))
	writeTextured(f, "image/png", encoded.Bytes())
}

func jpegGLB(f *file, count int) {
	var encoded bytes.Buffer
	f.check(jpeg.Encode(&encoded, grain(count), &jpeg.Options{Quality: 90}))
	writeTextured(f, "image/jpeg", encoded.Bytes())
}

// grain is a square of gradients with noise on them.
func grain(texels int) *image.RGBA {
	width, random := side(texels), seeded()
	picture := image.NewRGBA(image.Rect(0, 0, width, width))
	for i := range width * width {
		noise := random.IntN(16)
		copy(picture.Pix[4*i:], []byte{byte(i%width*240/width + noise), byte(i/width*240/width + noise), byte(128 + noise), 255})
	}
	return picture
}

func writeTextured(f *file, mimeType string, picture []byte) {
	m := newModel(f).withBoulder(1000)
	texture := m.add("textures", object{"source": m.add("images", object{"bufferView": m.view(picture), "mimeType": mimeType})})
	m.primitive["material"] = m.add("materials", object{"pbrMetallicRoughness": object{"baseColorTexture": object{"index": texture}}})
	m.writeGLB()
}

func splatGLB(f *file, count int) {
	const extension = "KHR_gaussian_splatting"
	var positions, scales, rotations, opacities []float32
	var harmonics [len(scenes.Splat{}.SH)][]float32
	for s := range capture(count) {
		positions, scales, opacities = append(positions, s.Position[:]...), append(scales, s.Scale[:]...), append(opacities, s.Opacity)
		rotations = append(append(rotations, s.Rotation.V[:]...), s.Rotation.W)
		for k := range harmonics {
			harmonics[k] = append(harmonics[k], s.SH[k][:]...)
		}
	}
	m := newModel(f)
	attributes := object{
		"POSITION": m.floats(3, positions), extension + ":SCALE": m.floats(3, scales),
		extension + ":ROTATION": m.floats(4, rotations), extension + ":OPACITY": m.floats(1, opacities),
	}
	for band := range scenes.MaxSHDegree + 1 {
		for k, values := range harmonics[band*band : scenes.SHCount(band)] {
			attributes[fmt.Sprintf("%s:SH_DEGREE_%d_COEF_%d", extension, band, k)] = m.floats(3, values)
		}
	}
	m.primitive["mode"], m.primitive["attributes"] = 0, attributes
	m.extend(extension, object{"kernel": "ellipse", "colorSpace": "srgb_rec709_display"})
	m.writeGLB()
}
