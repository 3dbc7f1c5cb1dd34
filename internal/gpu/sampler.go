package gpu

// #include "calls.h"
import "C"

import "sync"

// Wrap says what a sampler reads outside an image.
type Wrap uint8

// The wrap modes.
const (
	Clamp Wrap = iota
	Repeat
	Mirror
)

var vulkanWraps = [...]C.VkSamplerAddressMode{
	Clamp:  C.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
	Repeat: C.VK_SAMPLER_ADDRESS_MODE_REPEAT,
	Mirror: C.VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
}

// Sampler describes filtering. The zero value reads the nearest texel and clamps.
type Sampler struct {
	LinearMagnify, LinearMinify bool
	Mipmaps, Anisotropic        bool
	WrapU, WrapV                Wrap
}

// Trilinear filters within and between mip levels, and clamps.
var Trilinear = Sampler{LinearMagnify: true, LinearMinify: true, Mipmaps: true}

// Texture is an image in the Sampled layout and the sampler that reads it.
type Texture struct {
	view    C.VkImageView
	sampler C.VkSampler
}

type samplerCache struct {
	mutex    sync.Mutex
	samplers map[Sampler]C.VkSampler
}

// Texture pairs an image with a sampler, which the device makes once and keeps.
func (d *Device) Texture(image *Image, sampler Sampler) (Texture, error) {
	cache := &d.samplers
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	handle, found := cache.samplers[sampler]
	if !found {
		info := d.samplerInfo(sampler)
		if err := check("vkCreateSampler", C.CreateSampler(d.device, &info, nil, &handle)); err != nil {
			return Texture{}, err
		}
		if cache.samplers == nil {
			cache.samplers = map[Sampler]C.VkSampler{}
		}
		cache.samplers[sampler] = handle
	}
	return Texture{image.view, handle}, nil
}

func (d *Device) samplerInfo(sampler Sampler) C.VkSamplerCreateInfo {
	info := C.VkSamplerCreateInfo{
		sType:        C.VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
		addressModeU: vulkanWraps[sampler.WrapU],
		addressModeV: vulkanWraps[sampler.WrapV],
		addressModeW: vulkanWraps[Clamp],
		// The specification's way to tell minifying from magnifying without mipmaps.
		maxLod: 0.25,
		// Anisotropy makes lavapipe several times slower.
		anisotropyEnable: vkBool(sampler.Anisotropic && d.Kind != Software),
		maxAnisotropy:    d.properties.limits.maxSamplerAnisotropy,
	}
	if sampler.LinearMagnify {
		info.magFilter = C.VK_FILTER_LINEAR
	}
	if sampler.LinearMinify {
		info.minFilter = C.VK_FILTER_LINEAR
	}
	if sampler.Mipmaps {
		info.mipmapMode, info.maxLod = C.VK_SAMPLER_MIPMAP_MODE_LINEAR, C.VK_LOD_CLAMP_NONE
	}
	return info
}

func (cache *samplerCache) destroy(d *Device) {
	for _, sampler := range cache.samplers {
		C.DestroySampler(d.device, sampler, nil)
	}
}
