package gltf_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/gltf"
	"driftview/scenes"
)

func TestPointsAndLinesBecomeUnlitLists(t *testing.T) {
	for mode, want := range [][]uint32{{2, 0, 1}, {2, 0}, {2, 0, 0, 1, 1, 2}, {2, 0, 0, 1}} {
		m := triangle()
		scene := m.draw(`"attributes":{"POSITION":0},"mode":%d,"indices":%d`, mode, m.indices(2, 0, 1)).decode(t)
		got := scene.Instances[0]
		if !slices.Equal(got.Mesh.Indices, want) || got.Mesh.Topology.Corners() != min(mode+1, 2) || !got.Material.Unlit || scene.TriangleCount() != 0 {
			t.Errorf("mode %d: mesh = %+v, material = %+v", mode, got.Mesh, got.Material)
		}
	}
}

func TestChoosingScenesAndVariants(t *testing.T) {
	m := triangle().draw(`"attributes":{"POSITION":0},"material":0`).
		draw(`"attributes":{"POSITION":0},"material":1,"extensions":{"KHR_materials_variants":{"mappings":[{"material":2,"variants":[1]}]}}`)
	m.more = `"scene":1,"scenes":[{"name":"hall","nodes":[0]},{"nodes":[1]}],"materials":[{"name":"a"},{"name":"b"},{"name":"c"}],
		"extensions":{"KHR_materials_variants":{"variants":[{"name":"day"},{"name":"night"}]}},`
	for selection, want := range map[scenes.Selection]string{
		{}: "b", {Scene: "hall"}: "a", {Scene: "0"}: "a", {Variant: "day"}: "b", {Variant: "night"}: "c", {Variant: "1"}: "c", {Variant: "dusk"}: "b",
	} {
		if got := m.selecting(t, selection).Instances; len(got) != 1 || got[0].Material.Name != want {
			t.Errorf("%+v: instances = %+v, want material %s", selection, got, want)
		}
	}
}

func TestMaterialExtensions(t *testing.T) {
	const layered = `{"extensions":{"KHR_materials_ior":{"ior":0},
		"KHR_materials_specular":{"specularFactor":0.1,"specularTexture":@,"specularColorTexture":@},
		"KHR_materials_clearcoat":{"clearcoatFactor":0.2,"clearcoatRoughnessFactor":0.3,"clearcoatTexture":@,
			"clearcoatRoughnessTexture":@,"clearcoatNormalTexture":{"index":0,"scale":2}},
		"KHR_materials_sheen":{"sheenColorFactor":[1,0,0],"sheenRoughnessFactor":0.4,"sheenColorTexture":@,"sheenRoughnessTexture":@},
		"KHR_materials_transmission":{"transmissionFactor":0.5,"transmissionTexture":@},
		"KHR_materials_volume":{"thicknessFactor":6,"attenuationDistance":7,"attenuationColor":[0,1,0],"thicknessTexture":@},
		"KHR_materials_pbrSpecularGlossiness":{"diffuseFactor":[0,0,1,1],"glossinessFactor":0.8,"diffuseTexture":@,"specularGlossinessTexture":@}}}`
	got := textured(strings.ReplaceAll(layered, "@", `{"index":0}`), dataURI(pixelPNG())).decode(t).Instances[0].Material
	want, texture, white := scenes.NewMaterial(), got.BaseColorTexture, mgl32.Vec3{1, 1, 1}
	want.BaseColor, want.BaseColorTexture, want.IOR = mgl32.Vec4{0, 0, 1, 1}, texture, float32(math.Inf(1))
	want.Specular = &scenes.Specular{Factor: 0.1, Color: white, Texture: texture, ColorTexture: texture}
	want.Clearcoat = scenes.Clearcoat{Factor: 0.2, Roughness: 0.3, NormalScale: 2, Texture: texture, RoughnessTexture: texture, NormalTexture: texture}
	want.Sheen = scenes.Sheen{Color: mgl32.Vec3{1, 0, 0}, Roughness: 0.4, ColorTexture: texture, RoughnessTexture: texture}
	want.Transmission = scenes.Transmission{Factor: 0.5, Texture: texture}
	want.Volume = scenes.Volume{Thickness: 6, AttenuationDistance: 7, AttenuationColor: mgl32.Vec3{0, 1, 0}, ThicknessTexture: texture}
	want.SpecularGlossiness = &scenes.SpecularGlossiness{Specular: white, Glossiness: 0.8, Texture: texture}
	if texture == nil || !reflect.DeepEqual(got, want) {
		t.Errorf("material = %+v, want %+v", got, want)
	}
}

func TestKTX2UsesItsFallbackOrSaysSo(t *testing.T) {
	m := textured(plainTexture, dataURI(pixelPNG()))
	m.more = `"extensionsRequired":["KHR_texture_basisu"],`
	m.lists["textures"][0] = `{"source":0,"extensions":{"KHR_texture_basisu":{"source":1}}}`
	if scene := m.decode(t); scene.Instances[0].Material.BaseColorTexture == nil || scene.Warnings != nil {
		t.Errorf("the fallback was not used; warnings = %q", scene.Warnings)
	}
	m.lists["textures"][0] = `{"extensions":{"KHR_texture_basisu":{"source":1}}}`
	wantWarning(t, m.decode(t), "KTX2")
}

func TestBrokenCompression(t *testing.T) {
	meshopt := triangle().draw(`"attributes":{"POSITION":0}`)
	meshopt.lists["bufferViews"][0] = `{"extensions":{"KHR_meshopt_compression":{"byteLength":36,"byteStride":12,"count":3,"mode":"ATTRIBUTES"}}}`
	draco := triangle().draw(`"attributes":{"POSITION":0},"extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0}}}`)
	for name, m := range map[string]*model{"meshopt": meshopt, "Draco data": draco} {
		if _, err := gltf.Decode([]byte(m.gltf()), "", scenes.Selection{}); err == nil || !strings.Contains(err.Error(), name+": the compressed data is broken") {
			t.Errorf("%s: error = %v", name, err)
		}
	}
}
