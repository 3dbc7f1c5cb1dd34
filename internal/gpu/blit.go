package gpu

// #include "calls.h"
import "C"

import (
	"image"
)

// ReadImage copies the rows of an image in the Sampled layout to target, and waits.
func (d *Device) ReadImage(target Buffer, image *Image) error {
	return d.Run(func(cmd *Commands) {
		cmd.Barrier(0, 0, []Transition{{Image: image, From: Sampled, To: CopySource, Before: AnyAccess, After: CopyRead}})
		cmd.CopyImage(target, image)
		cmd.Barrier(0, 0, []Transition{{Image: image, From: CopySource, To: Sampled, Before: CopyRead, After: AnyAccess}})
	})
}

// Stretch copies all of source onto a part of target, and waits. Both are in the Sampled layout.
func (d *Device) Stretch(target *Image, area image.Rectangle, source *Image) error {
	return d.Run(func(cmd *Commands) {
		cmd.Barrier(0, 0, []Transition{{source, Sampled, CopySource, AnyAccess, CopyRead}, {target, Sampled, CopyTarget, AnyAccess, CopyWrite}})
		cmd.blit(blitEnd{target, CopyTarget, 0, area}, source.whole(CopySource, 0))
		cmd.Barrier(0, 0, []Transition{{source, CopySource, Sampled, CopyRead, AnyAccess}, {target, CopyTarget, Sampled, CopyWrite, AnyAccess}})
	})
}

func corners(area image.Rectangle) [2]C.VkOffset3D {
	return [2]C.VkOffset3D{{C.int32_t(area.Min.X), C.int32_t(area.Min.Y), 0}, {C.int32_t(area.Max.X), C.int32_t(area.Max.Y), 1}}
}

// CopyWithLevels copies an image in the CopySource layout to one in the Storage
// layout, and fills the mip levels of that.
func (cmd *Commands) CopyWithLevels(target, source *Image) {
	cmd.blit(target.whole(Storage, 0), source.whole(CopySource, 0))
	cmd.filterLevels(target, 1)
}

func (cmd *Commands) filterLevels(image *Image, first int) {
	for level := first; level < image.Levels; level++ {
		cmd.Barrier(CopyWrite, CopyRead, nil)
		cmd.blit(image.whole(Storage, level), image.whole(Storage, level-1))
	}
}

// blitEnd is the part of an image that a blit reads or writes.
type blitEnd struct {
	image  *Image
	layout Layout
	level  int
	area   image.Rectangle
}

func (i *Image) whole(layout Layout, level int) blitEnd {
	return blitEnd{i, layout, level, i.levelArea(level)}
}

func (cmd *Commands) blit(target, source blitEnd) {
	cmd.scratch.blit = C.VkImageBlit{
		srcSubresource: source.image.level(source.level), srcOffsets: corners(source.area),
		dstSubresource: target.image.level(target.level), dstOffsets: corners(target.area),
	}
	C.CmdBlitImage(cmd.handle, source.image.handle, vulkanLayouts[source.layout], target.image.handle, vulkanLayouts[target.layout],
		1, &cmd.scratch.blit, C.VK_FILTER_LINEAR)
}
