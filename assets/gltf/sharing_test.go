package gltf_test

import (
	"strings"
	"testing"

	"driftview/assets/internal/splattest"
)

func TestEqualAccessorsShareOneCopy(t *testing.T) {
	m := newModel()
	m.view(make([]byte, 1<<21), 0)
	for range 200 { // whose copies would be past the limit
		m.draw(`"mode":0,"attributes":{"POSITION":%d}`, m.add("accessors", `{"bufferView":0,"componentType":5121,"type":"VEC3","count":600000}`))
	}
	instances := m.decode(t).Instances
	if first, last := instances[0].Mesh, instances[199].Mesh; &first.Positions[0] != &last.Positions[0] || &first.Indices[0] != &last.Indices[0] {
		t.Error("the copies are apart")
	}
}

func TestAccessorsThatReadTheSameBytesDifferentlyStayApart(t *testing.T) {
	m := newModel()
	m.view([]byte(strings.Repeat("\xff", 300)), 0)
	for _, kind := range []string{`5121`, `5120`, `5121,"normalized":true`} {
		m.draw(`"mode":0,"attributes":{"POSITION":%d}`, m.add("accessors", `{"bufferView":0,"componentType":%s,"type":"VEC3","count":100}`, kind))
	}
	instances := m.decode(t).Instances
	for i, want := range []float32{255, -1, 1} {
		if got := instances[i].Mesh.Positions[0][0]; got != want {
			t.Errorf("accessor %d gives %g, want %g", i, got, want)
		}
	}
}

func TestSharedIndicesAreCheckedForEachMesh(t *testing.T) {
	m := triangle()
	indices := m.indices(0, 1, 2)
	m.draw(`"attributes":{"POSITION":0},"indices":%d`, indices).draw(`"attributes":{"POSITION":%d},"indices":%d`, m.floats(3, 0, 0, 0, 1, 1, 1), indices)
	splattest.ExpectError(t, decodeBytes, []byte(m.glb()), "index 2 is out of range for 2 elements")
}

func TestNodesWithEqualWeightsShareOneShape(t *testing.T) {
	m := triangle()
	m.add("meshes", `{"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":0}]}]}`)
	weights := []float32{1, 2, 1, 0}
	for _, weight := range weights {
		m.add("nodes", `{"mesh":0,"weights":[%g]}`, weight)
	}
	instances := m.decode(t).Instances
	for i, weight := range weights {
		if got := instances[i].Mesh.Positions[1][0]; got != 1+weight {
			t.Errorf("node %d has x = %g, want %g", i, got, 1+weight)
		}
	}
	if instances[0].Mesh != instances[2].Mesh {
		t.Error("the shapes are apart")
	}
}

func TestACrowdSharesItsInfluences(t *testing.T) {
	m := triangle()
	m.add("meshes", `{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":%d,"WEIGHTS_0":%[1]d}}]}`, m.floats(4, make([]float32, 12)...))
	for node := range 2 {
		m.add("nodes", `{"mesh":0,"skin":%d}`, m.add("skins", `{"joints":[%d]}`, node))
		m.animate("", node, "translation", "LINEAR", m.floats(3, 0, 0, 0, 1, 1, 1))
	}
	instances := m.decode(t).Instances
	if first, second := instances[0].Mesh.Deformation, instances[1].Mesh.Deformation; first == second || &first.Influences[0] != &second.Influences[0] {
		t.Errorf("got %+v and %+v", first, second)
	}
}
