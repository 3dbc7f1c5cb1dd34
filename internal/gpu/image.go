package gpu

// #include "calls.h"
import "C"

import (
	"fmt"
	"math/bits"
	"unsafe"
)

// Format is the type of a texel or of a vertex attribute.
type Format uint32

// The formats in use.
const (
	RGBA8       Format = C.VK_FORMAT_R8G8B8A8_UNORM
	BGRA8       Format = C.VK_FORMAT_B8G8R8A8_UNORM
	RGBA8SRGB   Format = C.VK_FORMAT_R8G8B8A8_SRGB
	RGBA16      Format = C.VK_FORMAT_R16G16B16A16_UNORM
	RGBA16Snorm Format = C.VK_FORMAT_R16G16B16A16_SNORM
	RG16F       Format = C.VK_FORMAT_R16G16_SFLOAT
	RGBA16F     Format = C.VK_FORMAT_R16G16B16A16_SFLOAT
	R32F        Format = C.VK_FORMAT_R32_SFLOAT
	RG32F       Format = C.VK_FORMAT_R32G32_SFLOAT
	RGB32F      Format = C.VK_FORMAT_R32G32B32_SFLOAT
	RGBA32F     Format = C.VK_FORMAT_R32G32B32A32_SFLOAT
	RGBA32Uint  Format = C.VK_FORMAT_R32G32B32A32_UINT
	Depth32     Format = C.VK_FORMAT_D32_SFLOAT
)

// Size is the bytes that one texel takes.
func (f Format) Size() int {
	switch f {
	case RGBA16, RGBA16Snorm, RGBA16F, RG32F:
		return 8
	case RGB32F:
		return 12
	case RGBA32F, RGBA32Uint:
		return 16
	default:
		return 4
	}
}

func (f Format) aspect() C.VkImageAspectFlags {
	if f == Depth32 {
		return C.VK_IMAGE_ASPECT_DEPTH_BIT
	}
	return C.VK_IMAGE_ASPECT_COLOR_BIT
}

// Layout is the arrangement of an image that suits one kind of use.
type Layout uint8

// The layouts. Leaving Undefined discards an image's contents.
const (
	Undefined Layout = iota
	Storage
	Sampled
	Target
	CopySource
	CopyTarget
	presented
)

var vulkanLayouts = [...]C.VkImageLayout{
	Undefined:  C.VK_IMAGE_LAYOUT_UNDEFINED,
	Storage:    C.VK_IMAGE_LAYOUT_GENERAL,
	Sampled:    C.VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
	Target:     C.VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
	CopySource: C.VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
	CopyTarget: C.VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
	presented:  C.VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
}

// Layouts is a set of layouts.
type Layouts uint8

// With adds a layout to the set.
func (set Layouts) With(layout Layout) Layouts { return set | 1<<layout }

// ImageDesc describes a two-dimensional image or a cube.
type ImageDesc struct {
	Format        Format
	Width, Height int
	// Levels counts mip levels. Zero means one.
	Levels int
	Cube   bool
	// Uses holds the layouts that the image will be put in. Sampling and
	// copying are always allowed.
	Uses Layouts
}

// FullMipChain is the number of levels down to a single texel.
func FullMipChain(width, height int) int { return bits.Len(uint(max(width, height))) }

func (desc ImageDesc) layers() int {
	if desc.Cube {
		return 6
	}
	return 1
}

func (desc ImageDesc) levelSize(level int) (width, height int) {
	return max(desc.Width>>level, 1), max(desc.Height>>level, 1)
}

func (desc ImageDesc) usage() C.VkImageUsageFlags {
	var usage C.VkImageUsageFlags = C.VK_IMAGE_USAGE_SAMPLED_BIT | C.VK_IMAGE_USAGE_TRANSFER_SRC_BIT | C.VK_IMAGE_USAGE_TRANSFER_DST_BIT
	if desc.Uses.With(Storage) == desc.Uses {
		usage |= C.VK_IMAGE_USAGE_STORAGE_BIT
	}
	switch {
	case desc.Uses.With(Target) != desc.Uses:
	case desc.Format == Depth32:
		usage |= C.VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
	default:
		usage |= C.VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
	}
	return usage
}

// Image is an image on the device, with a view of all of it.
type Image struct {
	ImageDesc
	handle C.VkImage
	view   C.VkImageView
}

func (i *Image) everything() C.VkImageSubresourceRange {
	return C.VkImageSubresourceRange{
		aspectMask: i.Format.aspect(), levelCount: C.uint32_t(i.Levels), layerCount: C.uint32_t(i.layers()),
	}
}

// NewImage returns an image in the Undefined layout.
func (s *Scope) NewImage(name string, desc ImageDesc) (*Image, error) {
	image, err := s.newImage(desc)
	if err != nil {
		return nil, fmt.Errorf("%s (%d×%d): %w", name, desc.Width, desc.Height, err)
	}
	s.device.label(C.VK_OBJECT_TYPE_IMAGE, unsafe.Pointer(image.handle), name)
	return image, nil
}

func (s *Scope) newImage(desc ImageDesc) (*Image, error) {
	d := s.device
	if max(desc.Width, desc.Height) > d.MaxImageSize {
		return nil, fmt.Errorf("%s allows %d pixels a side", d.Name, d.MaxImageSize)
	}
	desc.Levels = max(desc.Levels, 1)
	info := C.VkImageCreateInfo{
		sType:       C.VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
		imageType:   C.VK_IMAGE_TYPE_2D,
		format:      C.VkFormat(desc.Format),
		extent:      C.VkExtent3D{C.uint32_t(desc.Width), C.uint32_t(desc.Height), 1},
		mipLevels:   C.uint32_t(desc.Levels),
		arrayLayers: C.uint32_t(desc.layers()),
		samples:     C.VK_SAMPLE_COUNT_1_BIT,
		usage:       desc.usage(),
	}
	if desc.Cube {
		info.flags = C.VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT
	}
	var handle C.VkImage
	if err := check("vkCreateImage", C.CreateImage(d.device, &info, nil, &handle)); err != nil {
		return nil, err
	}
	image := &Image{ImageDesc: desc, handle: handle}
	var needs C.VkMemoryRequirements
	C.GetImageMemoryRequirements(d.device, handle, &needs)
	memory, err := d.allocator.allocate(needs, OnDevice)
	s.onRelease(func() {
		C.DestroyImageView(d.device, image.view, nil)
		C.DestroyImage(d.device, handle, nil)
		d.allocator.release(memory)
	})
	if err != nil {
		return nil, err
	}
	result := C.BindImageMemory(d.device, handle, memory.block.handle, C.VkDeviceSize(memory.offset))
	if err := check("vkBindImageMemory", result); err != nil {
		return nil, err
	}
	return image, image.createView(d)
}

func (i *Image) createView(d *Device) error {
	info := C.VkImageViewCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
		image: i.handle, viewType: C.VK_IMAGE_VIEW_TYPE_2D, format: C.VkFormat(i.Format), subresourceRange: i.everything(),
	}
	if i.Cube {
		info.viewType = C.VK_IMAGE_VIEW_TYPE_CUBE
	}
	var view C.VkImageView
	result := C.CreateImageView(d.device, &info, nil, &view)
	i.view = view
	return check("vkCreateImageView", result)
}
