package gltf_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/gltf"
	"driftview/assets/internal/readtest"
	"driftview/assets/internal/splattest"
	"driftview/scenes"
)

// surfaces has each kind of accessor, primitive, node and material.
func surfaces() *model {
	m := textured(`{"alphaMode":"MASK","alphaCutoff":0.5,"emissiveFactor":[1,2,3],"normalTexture":{"index":0,"texCoord":1,"scale":2},
		"pbrMetallicRoughness":{"baseColorFactor":[1,1,1,1],"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":{"rotation":1,"texCoord":0}}}},
		"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":2},"KHR_materials_clearcoat":{"clearcoatFactor":1,"clearcoatTexture":{"index":0}}}}`, "")
	m.lists["images"][0] = fmt.Sprintf(`{"bufferView":%d}`, m.view(pixelPNG(), 0))
	m.more = `"extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","intensity":2,"range":3,"spot":{"outerConeAngle":1}}]}},`
	sparse := m.add("accessors", `{"componentType":5126,"type":"VEC3","count":3,"sparse":{"count":1,
		"indices":{"bufferView":%d,"byteOffset":0,"componentType":5121},"values":{"bufferView":0,"byteOffset":12}}}`, m.view([]byte{2}, 0))
	small := m.add("accessors", `{"bufferView":%d,"byteOffset":4,"componentType":5120,"normalized":true,"type":"VEC4","count":3}`, m.view([]byte("abcdefghijklmnopqrstuvwx"), 8))
	m.draw(`"attributes":{"POSITION":0,"NORMAL":%d,"TANGENT":%d,"COLOR_0":%[2]d},"mode":5,"indices":%d`, sparse, small, m.indices(0, 1, 2, 1))
	m.add("cameras", `{"type":"perspective","perspective":{"yfov":1,"znear":1,"zfar":2}}`)
	m.add("nodes", `{"camera":0,"mesh":1,"children":[0],"rotation":[0,1,0,1],"scale":[1,2,3],
		"extensions":{"KHR_lights_punctual":{"light":0},"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0,"ROTATION":%d}}}}`, small)
	return m.animate("", 2, "rotation", "LINEAR", m.floats(4, 0, 0, 0, 1, 0, 1, 0, 0))
}

func compressed(t testing.TB) *model {
	stream, err := os.ReadFile("../internal/draco/testdata/edgebreaker.drc")
	if err != nil {
		t.Fatal(err)
	}
	m := triangle()
	m.draw(`"attributes":{"POSITION":0,"NORMAL":0},"mode":4,"extensions":{"KHR_draco_mesh_compression":{"bufferView":%d,"attributes":{"POSITION":0,"NORMAL":1}}}`, m.view(stream, 0))
	m.view([]byte("\xd1\x00\x04\x04\x00\x00\x00\x00"), 0) // the indices 0, 1 and 2
	view := m.add("bufferViews", `{"extensions":{"EXT_meshopt_compression":{"buffer":0,"byteOffset":%d,"byteLength":8,"byteStride":2,"count":3,"mode":"INDICES"}}}`, len(m.binary)-8)
	return m.draw(`"attributes":{"POSITION":0},"indices":%d`, m.add("accessors", `{"bufferView":%d,"componentType":5123,"type":"SCALAR","count":3}`, view))
}

func TestCompressedPrimitives(t *testing.T) {
	scene := compressed(t).decode(t)
	grid, plain := scene.Instances[0].Mesh, scene.Instances[1].Mesh
	if grid.TriangleCount() != 18 || !near(grid.Bounds.Max, mgl32.Vec3{3, 3, 1}) || !slices.Equal(plain.Indices, []uint32{0, 1, 2}) {
		t.Errorf("got %+v and %+v", grid, plain)
	}
}

// FuzzDecode changes the JSON and the buffer apart, since a GLB's lengths stop most changes.
func FuzzDecode(f *testing.F) {
	splats, morph := splattest.Random(1, 2), morphing("")
	seeds := [][2]string{{surfaces().glb()}, {textured(plainTexture, dataURI(pixelPNG())).gltf()}}
	for _, m := range []*model{
		surfaces(), compressed(f), skinned(), splatModel(splats, 1, false, ""), splatModel(splats, 0, true, `"colorSpace":"lin_rec709_display"`),
		morph.animate("", 0, "weights", "CUBICSPLINE", morph.numbers("SCALAR", 12, make([]float32, 12)...)),
	} {
		m.decode(f)
		seeds = append(seeds, [2]string{m.text(""), string(m.binary)})
	}
	dir := f.TempDir()
	readtest.FuzzPair(f, func(text, buffer []byte) (*scenes.Scene, error) {
		if len(buffer) > 0 {
			text = []byte(glb(string(text), buffer))
		}
		return gltf.Decode(text, dir, scenes.Selection{})
	}, seeds...)
}
