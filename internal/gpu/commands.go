package gpu

// #include "calls.h"
import "C"

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"driftview/spirv"
)

const (
	// maxBindings is the number of push descriptors that every device allows.
	maxBindings     = 32
	maxColorTargets = 8
)

// commandScratch lives in C memory and is reused, so that recording allocates nothing.
type commandScratch struct {
	submit        C.VkSubmitInfo
	self          C.VkCommandBuffer
	fence         C.VkFence
	begin         C.VkCommandBufferBeginInfo
	dependency    C.VkDependencyInfo
	memoryBarrier C.VkMemoryBarrier2
	imageBarriers [maxBindings + maxColorTargets + 1]C.VkImageMemoryBarrier2
	writes        [maxBindings]C.VkWriteDescriptorSet
	buffers       [maxBindings]C.VkDescriptorBufferInfo
	images        [maxBindings]C.VkDescriptorImageInfo
	rendering     C.VkRenderingInfo
	attachments   [maxColorTargets + 1]C.VkRenderingAttachmentInfo
	viewport      C.VkViewport
	scissor       C.VkRect2D
	clear         C.VkClearAttachment
	clearArea     C.VkClearRect
	vertexBuffer  C.VkBuffer
	vertexOffset  C.VkDeviceSize
	bufferCopy    C.VkBufferCopy
	imageCopy     C.VkBufferImageCopy
	blit          C.VkImageBlit
	label         C.VkDebugUtilsLabelEXT
	labelText     [64]byte
}

// Commands records work for the device.
type Commands struct {
	device  *Device
	pool    C.VkCommandPool
	handle  C.VkCommandBuffer
	memory  arena
	scratch *commandScratch
	pending bool

	pipeline *Pipeline
	// bound has a bit for each of the pipeline's bindings that has been set.
	bound uint32
	// rebound has one for each that has changed since descriptors were last pushed.
	rebound uint32
}

func (d *Device) newCommands() (*Commands, error) {
	cmd := &Commands{device: d}
	cmd.scratch = place(&cmd.memory, commandScratch{})
	s := cmd.scratch
	var pool C.VkCommandPool
	err := check("vkCreateCommandPool", C.CreateCommandPool(d.device, &C.VkCommandPoolCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, queueFamilyIndex: d.queueFamily,
	}, nil, &pool))
	cmd.pool = pool
	if err == nil {
		err = check("vkAllocateCommandBuffers", C.AllocateCommandBuffers(d.device, &C.VkCommandBufferAllocateInfo{
			sType: C.VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, commandPool: pool, commandBufferCount: 1,
		}, &s.self))
	}
	if err == nil {
		err = check("vkCreateFence", C.CreateFence(d.device,
			&C.VkFenceCreateInfo{sType: C.VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, nil, &s.fence))
	}
	if err != nil {
		cmd.destroy()
		return nil, err
	}
	cmd.handle = s.self
	s.submit = C.VkSubmitInfo{sType: C.VK_STRUCTURE_TYPE_SUBMIT_INFO, commandBufferCount: 1, pCommandBuffers: &s.self}
	s.begin = C.VkCommandBufferBeginInfo{
		sType: C.VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, flags: C.VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
	}
	return cmd, nil
}

func (cmd *Commands) destroy() {
	if cmd != nil {
		C.DestroyFence(cmd.device.device, cmd.scratch.fence, nil)
		C.DestroyCommandPool(cmd.device.device, cmd.pool, nil)
		cmd.memory.free()
	}
}

// submit records and queues commands that follow all earlier ones. The last
// submission must have been waited for.
func (cmd *Commands) submit(record func(*Commands)) error {
	d, s := cmd.device, cmd.scratch
	if err := check("vkResetCommandPool", C.ResetCommandPool(d.device, cmd.pool, 0)); err != nil {
		return err
	}
	if err := check("vkBeginCommandBuffer", C.BeginCommandBuffer(cmd.handle, &s.begin)); err != nil {
		return err
	}
	cmd.Barrier(AnyAccess, AnyAccess, nil)
	record(cmd)
	if err := check("vkEndCommandBuffer", C.EndCommandBuffer(cmd.handle)); err != nil {
		return err
	}
	d.queueMutex.Lock()
	defer d.queueMutex.Unlock()
	err := check("vkQueueSubmit", C.QueueSubmit(d.queue, 1, &s.submit, s.fence))
	cmd.pending = err == nil
	return err
}

func (cmd *Commands) wait() error {
	if !cmd.pending {
		return nil
	}
	cmd.pending = false
	return cmd.device.waitFor(&cmd.scratch.fence)
}

// waitFor also resets the fence.
func (d *Device) waitFor(fence *C.VkFence) error {
	device := d.device
	if err := check("vkWaitForFences", C.WaitForFences(device, 1, fence, C.VK_TRUE, math.MaxUint64)); err != nil {
		return err
	}
	return check("vkResetFences", C.ResetFences(device, 1, fence))
}

// BeginLabel opens a named region, which debuggers such as RenderDoc show.
func (cmd *Commands) BeginLabel(name string) {
	s := cmd.scratch
	s.labelText[copy(s.labelText[:len(s.labelText)-1], name)] = 0
	s.label = C.VkDebugUtilsLabelEXT{
		sType: C.VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, pLabelName: (*C.char)(unsafe.Pointer(&s.labelText[0])),
	}
	C.CmdBeginDebugUtilsLabelEXT(cmd.handle, &s.label)
}

// EndLabel closes the region.
func (cmd *Commands) EndLabel() { C.CmdEndDebugUtilsLabelEXT(cmd.handle) }

// Use makes the pipeline current. All its bindings must be set before it runs.
func (cmd *Commands) Use(pipeline *Pipeline) {
	cmd.bound, cmd.rebound = 0, 0
	cmd.Switch(pipeline)
}

// Switch is Use for a pipeline with the same shaders as the current one, whose
// bindings and push constants it keeps.
func (cmd *Commands) Switch(pipeline *Pipeline) {
	cmd.pipeline = pipeline
	C.CmdBindPipeline(cmd.handle, pipeline.bindPoint, pipeline.handle)
}

// slot starts the descriptor write for a name of the current pipeline.
func (cmd *Commands) slot(name string) int {
	i := slices.Index(cmd.pipeline.names, name)
	if i < 0 {
		panic(fmt.Sprintf("gpu: %s has no binding %s", cmd.pipeline.name, name))
	}
	if cmd.rebound>>i&1 != 0 {
		return i
	}
	s := cmd.scratch
	s.writes[bits.OnesCount32(cmd.rebound)] = C.VkWriteDescriptorSet{
		sType:           C.VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
		dstBinding:      C.uint32_t(i),
		descriptorCount: 1,
		descriptorType:  descriptorTypes[cmd.pipeline.kinds[i]],
		pBufferInfo:     &s.buffers[i],
		pImageInfo:      &s.images[i],
	}
	cmd.bound, cmd.rebound = cmd.bound|1<<i, cmd.rebound|1<<i
	return i
}

// BindBuffer sets a storage or uniform block, whose offset is a multiple of BindAlignment.
func (cmd *Commands) BindBuffer(name string, buffer Buffer) {
	cmd.scratch.buffers[cmd.slot(name)] = C.VkDescriptorBufferInfo{buffer.handle, C.VkDeviceSize(buffer.offset), C.VkDeviceSize(buffer.size)}
}

// BindTexture sets a sampled image.
func (cmd *Commands) BindTexture(name string, texture Texture) {
	cmd.scratch.images[cmd.slot(name)] = C.VkDescriptorImageInfo{
		sampler: texture.sampler, imageView: texture.view, imageLayout: vulkanLayouts[Sampled],
	}
}

// BindImage sets a storage image.
func (cmd *Commands) BindImage(name string, image *Image) {
	cmd.scratch.images[cmd.slot(name)] = C.VkDescriptorImageInfo{imageView: image.view, imageLayout: vulkanLayouts[Storage]}
}

var descriptorTypes = [...]C.VkDescriptorType{
	spirv.StorageBuffer: C.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
	spirv.UniformBuffer: C.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
	spirv.SampledImage:  C.VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
	spirv.StorageImage:  C.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
}

func (cmd *Commands) pushDescriptors() {
	p := cmd.pipeline
	if cmd.bound != 1<<len(p.names)-1 {
		panic(fmt.Sprintf("gpu: %s runs with only %b of %v bound", p.name, cmd.bound, p.names))
	}
	// Only what has changed is pushed: lavapipe 22 may compile a shader anew for each uniform block that it is given.
	if cmd.rebound != 0 {
		writes := &cmd.scratch.writes[0] // cgo would copy the array to check it, if this stood in the call
		C.CmdPushDescriptorSetKHR(cmd.handle, p.bindPoint, p.layout, 0, C.uint32_t(bits.OnesCount32(cmd.rebound)), writes)
		cmd.rebound = 0
	}
}

// Push sets the current pipeline's push constants.
func (cmd *Commands) Push(data []byte) {
	C.CmdPushConstants(cmd.handle, cmd.pipeline.layout, cmd.pipeline.stages, 0, C.uint32_t(len(data)), unsafe.Pointer(&data[0]))
}

// Dispatch runs the current compute pipeline on a grid of workgroups.
func (cmd *Commands) Dispatch(x, y, z int) {
	cmd.pushDescriptors()
	C.CmdDispatch(cmd.handle, C.uint32_t(x), C.uint32_t(y), C.uint32_t(z))
}

// DispatchIndirect takes the grid from the first three words of arguments.
func (cmd *Commands) DispatchIndirect(arguments Buffer) {
	cmd.pushDescriptors()
	C.CmdDispatchIndirect(cmd.handle, arguments.handle, C.VkDeviceSize(arguments.offset))
}

// Fill sets every word of the buffer.
func (cmd *Commands) Fill(buffer Buffer, word uint32) {
	C.CmdFillBuffer(cmd.handle, buffer.handle, C.VkDeviceSize(buffer.offset), C.VkDeviceSize(buffer.size), C.uint32_t(word))
}

// Update writes up to 64 KiB, which travel inside the commands, to the start of the buffer.
func (cmd *Commands) Update(buffer Buffer, data []byte) {
	C.CmdUpdateBuffer(cmd.handle, buffer.handle, C.VkDeviceSize(buffer.offset), C.VkDeviceSize(len(data)), unsafe.Pointer(&data[0]))
}

// CopyBuffer copies all of source to the start of target.
func (cmd *Commands) CopyBuffer(target, source Buffer) {
	cmd.scratch.bufferCopy = C.VkBufferCopy{C.VkDeviceSize(source.offset), C.VkDeviceSize(target.offset), C.VkDeviceSize(source.size)}
	C.CmdCopyBuffer(cmd.handle, source.handle, target.handle, 1, &cmd.scratch.bufferCopy)
}

// CopyImage copies the rows of an image in the CopySource layout to target.
func (cmd *Commands) CopyImage(target Buffer, source *Image) {
	cmd.scratch.imageCopy = C.VkBufferImageCopy{
		bufferOffset:     C.VkDeviceSize(target.offset),
		imageSubresource: source.level(0),
		imageExtent:      C.VkExtent3D{C.uint32_t(source.Width), C.uint32_t(source.Height), 1},
	}
	C.CmdCopyImageToBuffer(cmd.handle, source.handle, vulkanLayouts[CopySource], target.handle, 1, &cmd.scratch.imageCopy)
}
