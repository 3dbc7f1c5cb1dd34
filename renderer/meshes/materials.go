package meshes

import (
	"image"
	"runtime"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/sync/errgroup"

	"driftview/internal/gpu"
	"driftview/scenes"
	"driftview/spirv"
)

// opaqueAlpha is where a blended material counts as opaque: above 254 of 255.
const opaqueAlpha = 0.998

// materialMaps describes the maps in the order of frame/material.glsl.
var materialMaps = [spirv.MaterialMaps]struct {
	binding string
	format  gpu.Format
	of      func(*scenes.Material) *scenes.Texture
}{
	{"baseColorMap", gpu.RGBA8SRGB, func(m *scenes.Material) *scenes.Texture { return m.BaseColorTexture }},
	{"metallicRoughnessMap", gpu.RGBA8, func(m *scenes.Material) *scenes.Texture { return m.MetallicRoughnessTexture }},
	{"normalMap", gpu.RGBA8, func(m *scenes.Material) *scenes.Texture { return m.NormalTexture }},
	{"occlusionMap", gpu.RGBA8, func(m *scenes.Material) *scenes.Texture { return m.OcclusionTexture }},
	{"emissiveMap", gpu.RGBA8SRGB, func(m *scenes.Material) *scenes.Texture { return m.EmissiveTexture }},
}

// absentMap fills the binding of a map that is never read.
var absentMap = scenes.NewTexture(image.NewNRGBA(image.Rect(0, 0, 1, 1)))

type material struct {
	*scenes.Material
	uniforms gpu.Buffer
	maps     [spirv.MaterialMaps]gpu.Texture
}

func (m *material) texture(slot int) *scenes.Texture {
	if texture := materialMaps[slot].of(m.Material); texture != nil {
		return texture
	}
	return absentMap
}

func uploadMaterials(scope *gpu.Scope, instances []scenes.Instance) (map[*scenes.Material]*material, error) {
	bySource := map[*scenes.Material]*material{}
	var materials []*material
	for _, instance := range instances {
		if bySource[instance.Material] == nil {
			bySource[instance.Material] = &material{Material: instance.Material}
			materials = append(materials, bySource[instance.Material])
		}
	}
	blocks := make([]byte, len(materials)*gpu.BindAlignment)
	for i, m := range materials {
		packed := m.pack()
		copy(blocks[i*gpu.BindAlignment:], gpu.BytesOf(&packed))
	}
	uniforms, err := scope.NewBufferWith("materials", blocks)
	if err != nil {
		return nil, err
	}
	images, err := uploadImages(scope, materials)
	if err != nil {
		return nil, err
	}
	for i, m := range materials {
		m.uniforms = uniforms.Slice(i*gpu.BindAlignment, gpu.SizeOf[spirv.MeshMaterial]())
		for slot := range m.maps {
			if m.maps[slot], err = scope.Device().Texture(*images[m.imageKey(slot)], samplerOf(m.texture(slot).Sampler)); err != nil {
				return nil, err
			}
		}
	}
	return bySource, nil
}

func (m *material) pack() spirv.MeshMaterial {
	packed := spirv.MeshMaterial{
		BaseColor: m.BaseColor, Emissive: m.Emissive, AlphaCutoff: m.AlphaCutoff,
		Metallic: mgl32.Clamp(m.Metallic, 0, 1), Roughness: mgl32.Clamp(m.Roughness, 0, 1),
		NormalScale: m.NormalScale, OcclusionStrength: m.OcclusionStrength,
	}
	if m.AlphaMode == scenes.AlphaBlend {
		packed.AlphaCutoff = opaqueAlpha
		if m.BaseColor[3] < opaqueAlpha {
			packed.AlphaCutoff = 2 // nothing is left to the masked layer
		}
	}
	if m.Unlit {
		packed.Flags = spirv.MaterialUnlit
	}
	for slot := range materialMaps {
		if texture := m.texture(slot); texture != absentMap {
			packed.Flags |= 1 << slot
			packed.MapRows[2*slot] = texture.Transform.Row(0).Vec4(float32(texture.UVSet))
			packed.MapRows[2*slot+1] = texture.Transform.Row(1).Vec4(0)
		}
	}
	return packed
}

// imageKey tells apart the colour and data uses of one picture, whose mipmaps differ.
type imageKey struct {
	pixels *image.NRGBA
	format gpu.Format
}

func (m *material) imageKey(slot int) imageKey {
	return imageKey{m.texture(slot).Image, materialMaps[slot].format}
}

func uploadImages(scope *gpu.Scope, materials []*material) (map[imageKey]**gpu.Image, error) {
	images := map[imageKey]**gpu.Image{}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, m := range materials {
		for slot := range materialMaps {
			key := m.imageKey(slot)
			if images[key] != nil {
				continue
			}
			uploaded := new(*gpu.Image)
			images[key] = uploaded
			group.Go(func() (err error) {
				size := key.pixels.Rect.Size()
				desc := gpu.ImageDesc{Format: key.format, Width: size.X, Height: size.Y, Levels: gpu.FullMipChain(size.X, size.Y)}
				*uploaded, err = scope.NewTexture(materialMaps[slot].binding+" of material "+m.Name, desc, key.pixels.Pix)
				return err
			})
		}
	}
	return images, group.Wait()
}

func samplerOf(source scenes.Sampler) gpu.Sampler {
	wraps := [...]gpu.Wrap{scenes.WrapRepeat: gpu.Repeat, scenes.WrapClamp: gpu.Clamp, scenes.WrapMirror: gpu.Mirror}
	return gpu.Sampler{
		LinearMagnify: !source.NearestMagnify, LinearMinify: !source.NearestMinify, Mipmaps: !source.NoMipmaps,
		// Anisotropic filtering would blur what asks for hard texels.
		Anisotropic: !source.NearestMagnify && !source.NearestMinify && !source.NoMipmaps,
		WrapU:       wraps[source.WrapU], WrapV: wraps[source.WrapV],
	}
}
