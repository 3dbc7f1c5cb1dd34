package gltf_test

import (
	"bytes"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

func TestFactors(t *testing.T) {
	m := triangle().draw(`"attributes":{"POSITION":0},"material":0`)
	m.add("materials", `{"name":"all","pbrMetallicRoughness":{"baseColorFactor":[0.1,0.2,0.3,0.4],"metallicFactor":0,"roughnessFactor":0.6},
		"emissiveFactor":[1,0.5,0],"alphaMode":"MASK","alphaCutoff":0,"doubleSided":true,
		"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":8}}}`)
	want := scenes.Material{
		Name: "all", BaseColor: mgl32.Vec4{0.1, 0.2, 0.3, 0.4}, Roughness: 0.6, Emissive: mgl32.Vec3{8, 4, 0},
		NormalScale: 1, OcclusionStrength: 1, AlphaMode: scenes.AlphaMask, DoubleSided: true,
	}
	if got := *m.decode(t).Instances[0].Material; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestNegativeEmissionIsNone(t *testing.T) {
	m := triangle().draw(`"attributes":{"POSITION":0},"material":0`)
	m.add("materials", `{"emissiveFactor":[-0.1,0.5,0.25]}`)
	if got := m.decode(t).Instances[0].Material.Emissive; got != (mgl32.Vec3{0, 0.5, 0.25}) {
		t.Errorf("the emission is %v", got)
	}
}

func TestEverySlotSharesOneImage(t *testing.T) {
	uri := dataURI(pixelPNG())
	m := textured(`{"pbrMetallicRoughness":{"baseColorTexture":{"index":0},"metallicRoughnessTexture":{"index":1}},
		"normalTexture":{"index":0,"scale":2},"occlusionTexture":{"index":0,"strength":0.5},"emissiveTexture":{"index":0}}`, uri)
	m.add("textures", `{"source":%d}`, m.add("images", `{"uri":%q}`, uri))
	got := m.decode(t).Instances[0].Material
	pixels := got.BaseColorTexture.Image
	if !bytes.Equal(pixels.Pix, pixel) || got.NormalScale != 2 || got.OcclusionStrength != 0.5 {
		t.Errorf("material = %+v, pixels = %v", got, pixels.Pix)
	}
	for slot, texture := range []*scenes.Texture{got.MetallicRoughnessTexture, got.NormalTexture, got.OcclusionTexture, got.EmissiveTexture} {
		if *texture != *scenes.NewTexture(pixels) {
			t.Errorf("slot %d = %+v", slot, texture)
		}
	}
}

func TestUnlitReadsOnlyItsBaseColour(t *testing.T) {
	m := textured(`{"normalTexture":{"index":0},"alphaMode":"BLEND","extensions":{"KHR_materials_unlit":{}}}`, "absent.png")
	if got := m.decode(t).Instances[0].Material; !got.Unlit || got.NormalTexture != nil || got.AlphaMode != scenes.AlphaBlend {
		t.Errorf("material = %+v", got)
	}
}

func TestSamplers(t *testing.T) {
	for sampler, want := range map[string]scenes.Sampler{
		`"magFilter":9729,"minFilter":9987,"wrapS":10497`: {},
		`"wrapS":33071,"wrapT":33648`:                     {WrapU: scenes.WrapClamp, WrapV: scenes.WrapMirror},
		`"magFilter":9728,"minFilter":9729`:               {NearestMagnify: true, NoMipmaps: true},
		`"minFilter":9728`:                                {NearestMinify: true, NoMipmaps: true},
		`"minFilter":9984`:                                {NearestMinify: true},
		`"minFilter":9986`:                                {NearestMinify: true},
	} {
		m := textured(plainTexture, dataURI(pixelPNG()))
		m.lists["textures"][0] = `{"source":0,"sampler":0}`
		m.add("samplers", "{%s}", sampler)
		if got := m.decode(t).Instances[0].Material.BaseColorTexture.Sampler; got != want {
			t.Errorf("%s: got %+v, want %+v", sampler, got, want)
		}
	}
}

func TestWebPSourceComesBeforeTheFallback(t *testing.T) {
	m := textured(plainTexture, "absent.png")
	m.add("images", `{"bufferView":%d}`, m.view(pixelPNG(), 0))
	m.lists["textures"][0] = `{"source":0,"extensions":{"EXT_texture_webp":{"source":1}}}`
	if got := m.decode(t).Instances[0].Material.BaseColorTexture.Image.Pix; !bytes.Equal(got, pixel) {
		t.Errorf("pixels = %v", got)
	}
}

func TestTextureTransform(t *testing.T) {
	m := textured(`{"emissiveTexture":{"index":0,"extensions":{"KHR_texture_transform":
		{"offset":[0,1],"rotation":1.57079632679,"scale":[0.5,0.25]}}}}`, dataURI(pixelPNG()))
	transform := m.decode(t).Instances[0].Material.EmissiveTexture.Transform
	for uv, want := range map[mgl32.Vec3]mgl32.Vec3{{0, 0, 1}: {0, 1, 1}, {1, 0, 1}: {0, 0.5, 1}, {0, 1, 1}: {0.25, 1, 1}} {
		if got := transform.Mul3x1(uv); !near(got, want) {
			t.Errorf("%v goes to %v, want %v", uv, got, want)
		}
	}
}

func TestAnyTwoUVSetsAreUsed(t *testing.T) {
	m := textured(`{"pbrMetallicRoughness":{"baseColorTexture":{"index":0,"texCoord":3}},
		"normalTexture":{"index":0,"extensions":{"KHR_texture_transform":{"texCoord":2}}},
		"emissiveTexture":{"index":0,"texCoord":3},"occlusionTexture":{"index":0}}`, dataURI(pixelPNG()))
	m.more = `"scenes":[{"nodes":[1]}],`
	m.draw(`"attributes":{"POSITION":0,"TEXCOORD_2":%d,"TEXCOORD_3":%d},"material":0`, m.floats(2, 2, 0, 0, 0, 0, 0), m.floats(2, 3, 0, 0, 0, 0, 0))
	scene := m.decode(t)
	got := scene.Instances[0]
	set := func(texture *scenes.Texture) float32 { return got.Mesh.UVs[texture.UVSet][0].X() }
	if set(got.Material.BaseColorTexture) != 3 || set(got.Material.NormalTexture) != 2 || set(got.Material.EmissiveTexture) != 3 ||
		got.Material.OcclusionTexture != nil {
		t.Errorf("material = %+v, UVs = %v", got.Material, got.Mesh.UVs)
	}
	wantWarning(t, scene, "third UV set")
}
