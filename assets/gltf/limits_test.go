package gltf_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/readtest"
	"driftview/assets/internal/splattest"
)

// overlapping starts a model with 2,000 accessors, which each read 2 MiB from the byte after the last one's.
func overlapping(kind string, width int) *model {
	const numbers = 1 << 21
	m := newModel()
	m.view(make([]byte, numbers+2000), 0)
	for i := range 2000 {
		m.add("accessors", `{"bufferView":0,"byteOffset":%d,"componentType":5121,"type":%q,"count":%d}`, i, kind, numbers/width)
	}
	return m
}

func repeated(text string, count int) string {
	return strings.Join(slices.Repeat([]string{text}, count), ",")
}

// weighed puts mesh 0 at nodes that each have another weight.
func weighed(m *model, nodes int) *model {
	for i := range nodes {
		m.add("nodes", `{"mesh":0,"weights":[%d]}`, i+1)
	}
	return m
}

func chain(length int) *model {
	m := newModel()
	for i := range length - 1 {
		m.add("nodes", `{"children":[%d]}`, i+1)
	}
	m.add("nodes", `{}`)
	return m
}

func TestTheDeepestAndDensestNodesOpen(t *testing.T) {
	chain(10_000).decode(t)
	m := triangle().draw(`"attributes":{"POSITION":0}`)
	m.add("nodes", "%s", repeated(`{"mesh":0}`, 250_000))
	m.more = `"scenes":[{"nodes":[250000]}],`
	m.decode(t)
}

func TestLimits(t *testing.T) {
	const tooMuchGeometry, repeats = "more than 8192 MiB", "repeats its data"
	for name, c := range map[string]struct {
		cause string
		build func() *model
	}{
		"a chain of nodes":      {"10000 deep", func() *model { return chain(10_001) }},
		"a long chain of nodes": {"10000 deep", func() *model { return chain(300_000) }},
		"nodes": {"more than 4194304 nodes", func() *model {
			m := newModel()
			m.add("nodes", "%s", repeated(`{}`, 1<<22+1))
			m.more = strings.Repeat(" ", 16<<20) // so that they are not too dense
			return m
		}},
		"empty materials": {"MiB once decoded", func() *model {
			m := newModel()
			m.add("materials", "%s", repeated(`{}`, 200_000))
			return m
		}},
		"nodes times primitives times copies": {"4194304 mesh instances", func() *model {
			m := triangle()
			m.add("meshes", `{"primitives":[%s]}`, repeated(`{"attributes":{"POSITION":0}}`, 200))
			node := fmt.Sprintf(`{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":%d}}}}`, m.floats(3, make([]float32, 3*200)...))
			m.add("nodes", "%s", repeated(node, 200))
			return m
		}},
		"copies of splats": {"2147483648 splats", func() *model {
			m := overlapping("VEC3", 4)
			quads := m.add("accessors", `{"bufferView":0,"componentType":5121,"type":"VEC4","count":524288}`)
			m.draw(`"attributes":{"POSITION":0,"_SCALE":0,"_ROTATION":%d,"COLOR_0":%[1]d},"extensions":{"KHR_gaussian_splatting":{}}`, quads)
			m.add("nodes", "%s", repeated(`{"mesh":0}`, 4096))
			return m
		}},
		"flat images": {"2415919104 pixels in 324 bytes", func() *model {
			m := triangle()
			for i := range 9 {
				m.add("textures", `{"source":%d}`, m.add("images", `{"uri":%q}`, dataURI(readtest.FlatWebP(16384, 16384, byte(i)))))
				m.draw(`"attributes":{"POSITION":0},"material":%d`, m.add("materials", `{"emissiveTexture":{"index":%d}}`, i))
			}
			return m
		}},
		"overlapping positions": {repeats, func() *model {
			m := overlapping("VEC3", 3)
			for i := range 2000 {
				m.draw(`"attributes":{"POSITION":%d}`, i)
			}
			return m
		}},
		"overlapping keys": {repeats, func() *model {
			m := overlapping("SCALAR", 1)
			for i := range 2000 {
				m.add("animations", `{"channels":[{"sampler":0}],"samplers":[{"input":%d}]}`, i)
			}
			return m
		}},
		"a mesh posed at many nodes": {tooMuchGeometry, func() *model {
			m := overlapping("VEC3", 3)
			m.add("meshes", `{"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":0}]}]}`)
			return weighed(m, 1000)
		}},
		"vertices that are posed but not drawn": {repeats, func() *model {
			m := overlapping("VEC3", 3)
			m.add("meshes", `{"primitives":[{"attributes":{"POSITION":0},"indices":%d,"targets":[{"POSITION":0}]}]}`, m.indices(0, 1, 2))
			return weighed(m, 100)
		}},
		"nodes times targets": {repeats, func() *model {
			m := triangle()
			m.add("meshes", `{"primitives":[{"attributes":{"POSITION":0},"targets":[%s]}]}`, repeated(`{}`, 10_000))
			return weighed(m, 2000)
		}},
		"primitives times skins": {repeats, func() *model {
			m := triangle()
			m.add("meshes", `{"primitives":[%s]}`, repeated(`{"attributes":{"POSITION":0,"JOINTS_0":0}}`, 1000))
			for range 1000 {
				m.add("nodes", `{"mesh":0,"skin":%d}`, m.add("skins", `{"joints":[0]}`))
			}
			return m
		}},
		"primitives times joints": {repeats, func() *model {
			m := triangle()
			primitive := fmt.Sprintf(`{"attributes":{"POSITION":0,"JOINTS_0":%d,"WEIGHTS_0":%[1]d}}`, m.floats(4, make([]float32, 12)...))
			m.add("meshes", `{"primitives":[%s]}`, repeated(primitive, 500))
			m.add("nodes", `{"mesh":0,"skin":%d}`, m.add("skins", `{"joints":[%s]}`, repeated("0", 10_000)))
			return m
		}},
		"a count without bytes": {"no buffer view", func() *model {
			m := triangle()
			return m.draw(`"attributes":{"POSITION":%d}`, m.add("accessors", `{"componentType":5126,"type":"VEC3","count":16000000,
				"sparse":{"count":1,"indices":{"bufferView":0,"componentType":5121},"values":{"bufferView":0}}}`))
		}},
		"overlapping meshopt views": {"would unpack to", func() *model {
			m := triangle().draw(`"attributes":{"POSITION":0}`)
			m.add("bufferViews", "%s", repeated(`{"extensions":{"KHR_meshopt_compression":{"byteLength":36,"byteStride":12,"count":100000,"mode":"ATTRIBUTES"}}}`, 100))
			return m
		}},
	} {
		t.Run(name, func(t *testing.T) { readtest.ExpectCheapRefusal(t, c.cause, decodeBytes, []byte(c.build().glb())) })
	}
}

func TestSparseTargetsMayBeAsLongAsTheirMesh(t *testing.T) {
	m := overlapping("VEC3", 3)
	var targets []string
	for range 5 { // 10 million numbers
		targets = append(targets, fmt.Sprintf(`{"POSITION":%d}`, m.add("accessors", `{"componentType":5126,"type":"VEC3","count":699050}`)))
	}
	m.draw(`"mode":0,"attributes":{"POSITION":0},"targets":[%s]`, strings.Join(targets, ","))
	m.lists["nodes"][0] = `{"mesh":0,"weights":[1]}`
	if got := len(decodeIn(t, "", m.glb()).Instances[0].Mesh.Positions); got != 699050 {
		t.Errorf("%d positions", got)
	}
}

func TestSharedNormalsAreRepairedOnce(t *testing.T) {
	m := newModel()
	m.floats(3, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1)
	m.floats(3, make([]float32, 12)...)
	for _, corners := range [][]uint16{{0, 1, 2}, {0, 2, 3}} {
		m.draw(`"attributes":{"POSITION":0,"NORMAL":1},"indices":%d`, m.indices(corners...))
	}
	scene := m.decode(t)
	first, second := scene.Instances[0].Mesh.Normals, scene.Instances[1].Mesh.Normals
	if &first[0] != &second[0] || !near(first[0], mgl32.Vec3{1, 0, 1}.Normalize()) || first[1] != (mgl32.Vec3{0, 0, 1}) || first[3] != (mgl32.Vec3{1, 0, 0}) {
		t.Errorf("normals = %v and %v", first, second)
	}
}

// The scales' accessor is past the file's list, and is one that the Draco primitive adds to it.
func TestSplatsCannotReadDracosAccessors(t *testing.T) {
	m := compressed(t)
	quads := m.floats(4, make([]float32, 12)...)
	m.draw(`"attributes":{"POSITION":0,"_SCALE":%d,"_ROTATION":%d,"COLOR_0":%[2]d},"extensions":{"KHR_gaussian_splatting":{}}`, quads+2, quads)
	splattest.ExpectError(t, decodeBytes, []byte(m.glb()), "it has 0 elements, but POSITION has 3")
}
