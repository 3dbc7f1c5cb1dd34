package gltf_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/scenes"
)

func TestBareTriangle(t *testing.T) {
	scene := triangle().draw(`"attributes":{"POSITION":0}`).decode(t)
	instance := scene.Instances[0]
	mesh := instance.Mesh
	if !slices.Equal(mesh.Indices, []uint32{0, 1, 2}) || mesh.Bounds != (scenes.Bounds{Max: mgl32.Vec3{1, 1, 0}}) ||
		mesh.Normals != nil || mesh.Tangents != nil || mesh.Colors != nil || mesh.UVs[0] != nil {
		t.Errorf("mesh = %+v", mesh)
	}
	if *instance.Material != *scenes.NewMaterial() || instance.Transform != mgl32.Ident4() || scene.Warnings != nil {
		t.Errorf("instance = %+v, warnings = %q", instance, scene.Warnings)
	}
}

func TestStripsAndFansKeepTheirWinding(t *testing.T) {
	for mode, want := range map[int][]uint32{
		4: {4, 3, 2},
		5: {4, 3, 2, 3, 1, 2, 2, 1, 0},
		6: {3, 2, 4, 2, 1, 4, 1, 0, 4},
	} {
		m := newModel()
		m.draw(`"attributes":{"POSITION":%d},"indices":%d,"mode":%d`, m.floats(3, make([]float32, 15)...), m.indices(4, 3, 2, 1, 0), mode)
		if got := m.mesh(t).Indices; !slices.Equal(got, want) {
			t.Errorf("mode %d: %v, want %v", mode, got, want)
		}
		m = triangle()
		if got := m.draw(`"attributes":{"POSITION":0},"indices":%d,"mode":%d`, m.indices(0), mode).decode(t); len(got.Instances) != 0 {
			t.Errorf("mode %d: one vertex gave an instance", mode)
		}
	}
}

func TestComponentTypes(t *testing.T) {
	for _, c := range []struct {
		code       int
		normalized bool
		values     any
		want       mgl32.Vec3
	}{
		{5120, true, []int8{-128, -127, 127}, mgl32.Vec3{-1, -1, 1}},
		{5121, true, []uint8{0, 51, 255}, mgl32.Vec3{0, 0.2, 1}},
		{5122, true, []int16{-32768, 0, 32767}, mgl32.Vec3{-1, 0, 1}},
		{5123, true, []uint16{0, 13107, 65535}, mgl32.Vec3{0, 0.2, 1}},
		{5120, false, []int8{-128, 0, 127}, mgl32.Vec3{-128, 0, 127}},
		{5122, false, []int16{-300, 0, 300}, mgl32.Vec3{-300, 0, 300}},
		{5125, false, []uint32{0, 1, 1 << 31}, mgl32.Vec3{0, 1, 1 << 31}},
	} {
		m := newModel()
		m.add("accessors", `{"bufferView":%d,"componentType":%d,"normalized":%t,"type":"VEC3","count":1}`, m.view(c.values, 0), c.code, c.normalized)
		mesh := m.draw(`"attributes":{"POSITION":0,"COLOR_0":0},"indices":%d`, m.indices(0, 0, 0)).mesh(t)
		if mesh.Positions[0] != c.want || mesh.Colors[0] != c.want.Vec4(1) {
			t.Errorf("%v: position %v and colour %v, want %v", c.values, mesh.Positions, mesh.Colors, c.want)
		}
	}
}

func TestInterleavedAndSparseAccessors(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := 3 * rapid.IntRange(1, 8).Draw(t, "triangles")
		offset, gap := rapid.IntRange(0, 3).Draw(t, "offset"), rapid.IntRange(0, 4).Draw(t, "gap")
		number := rapid.Float32Range(-9, 9)
		length := offset + count*(3+gap) - gap // the last element has no gap after it
		stored := rapid.SliceOfN(number, length, length).Draw(t, "stored")
		m, want, base := newModel(), make([]mgl32.Vec3, count), `"name":"zeros"`
		m.view(stored, 4*(3+gap))
		if rapid.Bool().Draw(t, "has view") {
			base = `"bufferView":0`
			for i := range want {
				want[i] = mgl32.Vec3(stored[offset+i*(3+gap):])
			}
		}
		places := rapid.SliceOfDistinct(rapid.ByteRange(0, byte(count-1)), rapid.ID).Draw(t, "places")
		values := make([]mgl32.Vec3, len(places))
		for i, place := range places {
			values[i] = mgl32.Vec3{number.Draw(t, "x"), 20, 30}
			want[place] = values[i]
		}
		m.add("accessors", `{%s,"byteOffset":%d,"componentType":5126,"type":"VEC3","count":%d,
			"sparse":{"count":%d,"indices":{"bufferView":%d,"componentType":5121},"values":{"bufferView":%d}}}`,
			base, 4*offset, count, len(places), m.view(places, 0), m.view(values, 0))
		if got := m.draw(`"attributes":{"POSITION":0}`).mesh(t).Positions; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestBrokenAttributesAreRepaired(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	m := textured(plainTexture, dataURI(pixelPNG()))
	m.draw(`"attributes":{"POSITION":0,"NORMAL":%d,"TANGENT":%d,"COLOR_0":%d,"TEXCOORD_0":%d},"material":0`,
		m.floats(3, 0, 0, 0, nan, 1, 0, 5, 0, 0),
		m.floats(4, 1, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 1),
		m.floats(3, 0, 0, 0, 0, inf, 0, 0, 0, 0),
		m.floats(2, 1, 1, 1, nan, 1, 1))
	scene := m.decode(t)
	mesh := scene.Instances[1].Mesh
	if !slices.Equal(mesh.Normals, []mgl32.Vec3{{0, 0, 1}, {0, 0, 1}, {1, 0, 0}}) || mesh.Tangents != nil ||
		mesh.Colors[1] != (mgl32.Vec4{1, 1, 1, 1}) || mesh.UVs[0][1] != (mgl32.Vec2{}) || len(scene.Warnings) != 4 {
		t.Errorf("mesh = %+v, warnings = %q", mesh, scene.Warnings)
	}
}

func TestAnAccessorMayBeBothPositionsAndNormals(t *testing.T) {
	m := newModel()
	m.floats(3, 2, 0, 0, 0, 2, 0, 0, 0, 2)
	mesh := m.draw(`"attributes":{"POSITION":0,"NORMAL":0,"TANGENT":%d}`, m.floats(4, 0, 4, 0, -1, 0, 0, 1, 1, 1, 0, 0, 0)).mesh(t)
	if mesh.Positions[0] != (mgl32.Vec3{2, 0, 0}) || mesh.Normals[0] != (mgl32.Vec3{1, 0, 0}) ||
		!slices.Equal(mesh.Tangents, []mgl32.Vec4{{0, 1, 0, -1}, {0, 0, 1, 1}, {1, 0, 0, 1}}) {
		t.Errorf("mesh = %+v", mesh)
	}
}

func TestEqualGeometryIsShared(t *testing.T) {
	m := triangle().draw(`"attributes":{"POSITION":0}`).draw(`"attributes":{"POSITION":0},"material":0`)
	m.add("materials", `{}`)
	m.add("nodes", `{"mesh":0}`)
	got := m.draw(`"attributes":{"POSITION":0},"indices":%d`, m.indices(2, 1, 0)).decode(t).Instances
	if got[0].Mesh != got[1].Mesh || got[0].Mesh != got[2].Mesh || got[0].Material != got[2].Material {
		t.Error("equal meshes or materials were decoded twice")
	}
	if got[0].Mesh == got[3].Mesh || &got[0].Mesh.Positions[0] != &got[3].Mesh.Positions[0] {
		t.Error("primitives with their own indices should share only their vertices")
	}
}

func TestWhatIsSkippedIsSaidOnce(t *testing.T) {
	for primitive, want := range map[string]string{
		`"attributes":{"POSITION":0},"mode":1`: "left over",
		`"attributes":{}`:                      "without positions",
	} {
		wantWarning(t, triangle().draw("%s", primitive).draw("%s", primitive).decode(t), want)
	}
	m := triangle().draw(`"attributes":{"POSITION":0}`)
	m.more = `"extensionsUsed":["KHR_materials_anisotropy","KHR_materials_unlit"],`
	wantWarning(t, m.decode(t), "KHR_materials_anisotropy")
}
