package gpu

// #include "calls.h"
import "C"

import (
	"image"
	"runtime"
	"sync/atomic"
)

// StagingSize is the most that one call of [Device.Upload] can carry.
const StagingSize = 2 << 20

// stagingSlot is a piece of host memory and the commands that copy from it.
type stagingSlot struct {
	buffer   Buffer
	commands *Commands
}

// uploader lends staging slots, which it makes when they are first needed.
type uploader struct {
	scope *Scope
	slots chan *stagingSlot
	made  atomic.Int32
}

func (u *uploader) start(d *Device) {
	u.scope = d.NewScope()
	// One slot a core, and two more so that filling overlaps copying.
	u.slots = make(chan *stagingSlot, min(runtime.GOMAXPROCS(0), 16)+2)
	for range cap(u.slots) {
		u.slots <- &stagingSlot{}
	}
}

func (u *uploader) destroy() {
	for range cap(u.slots) {
		(<-u.slots).commands.destroy()
	}
	u.scope.Release()
}

// stage lets fill write size bytes of staging memory, and submits the commands
// that copy them. It does not wait for the copy.
func (u *uploader) stage(size int, fill func([]byte), record func(cmd *Commands, staged Buffer)) (err error) {
	slot := <-u.slots
	defer func() { u.slots <- slot }()
	if slot.commands == nil {
		if slot.buffer, err = u.scope.NewBuffer("staging", StagingSize, OnHost); err != nil {
			return err
		}
		u.made.Add(1)
		if slot.commands, err = u.scope.device.newCommands(); err != nil {
			return err
		}
	}
	if err := slot.commands.wait(); err != nil {
		return err
	}
	staged := slot.buffer.Slice(0, size)
	fill(staged.Bytes())
	return slot.commands.submit(func(cmd *Commands) { record(cmd, staged) })
}

// Upload has fill write the whole of target, of at most StagingSize bytes,
// straight into staging memory. Calls from many goroutines run side by side.
func (d *Device) Upload(target Buffer, fill func([]byte)) error {
	return d.uploader.stage(target.size, fill, func(cmd *Commands, staged Buffer) { cmd.CopyBuffer(target, staged) })
}

// Write copies data of any length to the start of target.
func (d *Device) Write(target Buffer, data []byte) error {
	for offset := 0; offset < len(data); offset += StagingSize {
		piece := target.Slice(offset, min(StagingSize, len(data)-offset))
		if err := d.Upload(piece, func(staged []byte) { copy(staged, data[offset:]) }); err != nil {
			return err
		}
	}
	return nil
}

// NewTexture returns an image in the Sampled layout. Each of levels holds one
// mip level's texels, face after face; the levels after them are filtered from
// the last on the device.
func (s *Scope) NewTexture(name string, desc ImageDesc, levels ...[]byte) (*Image, error) {
	image, err := s.NewImage(name, desc)
	if err != nil {
		return nil, err
	}
	pieces := image.cutIntoPieces(levels)
	for i, piece := range pieces {
		err := s.device.uploader.stage(len(piece.texels), func(staged []byte) { copy(staged, piece.texels) },
			func(cmd *Commands, staged Buffer) {
				if i == 0 {
					cmd.Barrier(0, 0, []Transition{{Image: image, To: CopyTarget, Before: AnyAccess, After: CopyWrite}})
				}
				region := piece.region
				region.bufferOffset = C.VkDeviceSize(staged.offset)
				C.CmdCopyBufferToImage(cmd.handle, staged.handle, image.handle, vulkanLayouts[CopyTarget], 1, &region)
				if i == len(pieces)-1 {
					cmd.finishTexture(image, len(levels))
				}
			})
		if err != nil {
			return nil, err
		}
	}
	return image, nil
}

// NewBlankImage returns an image in the Sampled layout with undefined contents.
func (s *Scope) NewBlankImage(name string, desc ImageDesc) (*Image, error) {
	image, err := s.NewImage(name, desc)
	if err != nil {
		return nil, err
	}
	return image, s.device.Run(func(cmd *Commands) {
		cmd.Barrier(0, 0, []Transition{{Image: image, To: Sampled, Before: AnyAccess, After: AnyAccess}})
	})
}

// texturePiece is a band of rows that fits a staging slot.
type texturePiece struct {
	texels []byte
	region C.VkBufferImageCopy
}

func (i *Image) cutIntoPieces(levels [][]byte) []texturePiece {
	var pieces []texturePiece
	for level, texels := range levels {
		width, height := i.levelSize(level)
		rowSize := width * i.Format.Size()
		rowsAtOnce, facesAtOnce := StagingSize/rowSize, 1
		if len(texels) <= StagingSize {
			facesAtOnce = i.layers()
		}
		for face := 0; face < i.layers(); face += facesAtOnce {
			for row := 0; row < height; row += rowsAtOnce {
				rows := min(rowsAtOnce, height-row)
				subresource := i.level(level)
				subresource.baseArrayLayer, subresource.layerCount = C.uint32_t(face), C.uint32_t(facesAtOnce)
				pieces = append(pieces, texturePiece{
					texels: texels[(face*height+row)*rowSize:][:rows*rowSize*facesAtOnce],
					region: C.VkBufferImageCopy{
						imageSubresource: subresource,
						imageOffset:      C.VkOffset3D{y: C.int32_t(row)},
						imageExtent:      C.VkExtent3D{C.uint32_t(width), C.uint32_t(rows), 1},
					},
				})
			}
		}
	}
	return pieces
}

func (i *Image) levelArea(level int) image.Rectangle {
	return image.Rectangle{Max: image.Pt(i.levelSize(level))}
}

func (i *Image) level(level int) C.VkImageSubresourceLayers {
	return C.VkImageSubresourceLayers{aspectMask: i.Format.aspect(), mipLevel: C.uint32_t(level), layerCount: C.uint32_t(i.layers())}
}

// finishTexture fills the mip levels from firstMissing on, and leaves the image Sampled.
func (cmd *Commands) finishTexture(image *Image, firstMissing int) {
	// The general layout lets one level be read while the next is written.
	cmd.Barrier(0, 0, []Transition{{Image: image, From: CopyTarget, To: Storage, Before: CopyWrite, After: CopyRead | CopyWrite}})
	cmd.filterLevels(image, firstMissing)
	cmd.Barrier(0, 0, []Transition{{Image: image, From: Storage, To: Sampled, Before: CopyRead | CopyWrite, After: AnyAccess}})
}
