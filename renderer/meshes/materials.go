package meshes

import (
	"cmp"
	"image"
	"runtime"

	"golang.org/x/sync/errgroup"

	"driftview/internal/gpu"
	"driftview/scenes"
	"driftview/spirv"
)

// materialMaps describes the maps by their numbers in the shaders.
var materialMaps = [spirv.MaterialMaps]struct {
	binding string
	format  gpu.Format
}{
	spirv.BaseColorMap:         {"baseColorMap", gpu.RGBA8SRGB},
	spirv.MetallicRoughnessMap: {"metallicRoughnessMap", gpu.RGBA8},
	spirv.NormalMap:            {"normalMap", gpu.RGBA8},
	spirv.OcclusionMap:         {"occlusionMap", gpu.RGBA8},
	spirv.EmissiveMap:          {"emissiveMap", gpu.RGBA8SRGB},
	spirv.SpecularMap:          {"specularMap", gpu.RGBA8},
	spirv.SpecularColorMap:     {"specularColorMap", gpu.RGBA8SRGB},
	spirv.CoatMap:              {"coatMap", gpu.RGBA8},
	spirv.CoatRoughnessMap:     {"coatRoughnessMap", gpu.RGBA8},
	spirv.CoatNormalMap:        {"coatNormalMap", gpu.RGBA8},
	spirv.SheenColorMap:        {"sheenColorMap", gpu.RGBA8SRGB},
	spirv.SheenRoughnessMap:    {"sheenRoughnessMap", gpu.RGBA8},
	spirv.TransmissionMap:      {"transmissionMap", gpu.RGBA8},
	spirv.ThicknessMap:         {"thicknessMap", gpu.RGBA8},
	spirv.FilmMap:              {"filmMap", gpu.RGBA8},
	spirv.FilmThicknessMap:     {"filmThicknessMap", gpu.RGBA8},
}

// absentMap fills the binding of a map that is never read.
var absentMap = scenes.NewTexture(image.NewNRGBA(image.Rect(0, 0, 1, 1)))

type material struct {
	*scenes.Material
	// flags are those of the shaders' MeshMaterial.
	flags uint32
	// layered tells that an extension changes its look.
	layered  bool
	textures [spirv.MaterialMaps]*scenes.Texture
	uniforms gpu.Buffer
	maps     [spirv.MaterialMaps]gpu.Texture
}

func (m *material) texture(slot int) *scenes.Texture { return cmp.Or(m.textures[slot], absentMap) }

func (m *material) isIn(layer Layer) bool {
	switch {
	case layer == Blended:
		return m.AlphaMode == scenes.AlphaBlend
	case m.AlphaMode == scenes.AlphaBlend && m.BaseColor[3] < opaqueAlpha:
		return false
	case m.flags&spirv.MeshGlass != 0:
		return layer == Glass
	case m.layered:
		return layer == Layered
	default:
		return layer == Opaque && m.AlphaMode == scenes.AlphaOpaque || layer == Masked && m.AlphaMode != scenes.AlphaOpaque
	}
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
	size := gpu.SizeOf[spirv.MeshMaterial]()
	stride := gpu.DivCeil(size, gpu.BindAlignment) * gpu.BindAlignment
	blocks := make([]byte, len(materials)*stride)
	for i, m := range materials {
		packed := m.pack()
		copy(blocks[i*stride:], gpu.BytesOf(&packed))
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
		m.uniforms = uniforms.Slice(i*stride, size)
		for slot := range m.maps {
			if m.maps[slot], err = scope.Device().Texture(*images[m.imageKey(slot)], samplerOf(m.texture(slot).Sampler)); err != nil {
				return nil, err
			}
		}
	}
	return bySource, nil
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
