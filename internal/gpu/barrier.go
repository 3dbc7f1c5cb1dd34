package gpu

// #include "calls.h"
import "C"

// Access is a set of ways in which commands touch a resource.
type Access uint16

// The ways to touch a resource.
const (
	ComputeRead Access = 1 << iota
	ComputeWrite
	RasterRead // in a vertex or fragment shader
	RasterWrite
	IndirectRead
	VertexRead
	ColorTarget
	DepthTarget
	CopyRead
	CopyWrite
	HostRead
	// AnyAccess stands for whatever any command does.
	AnyAccess
)

// Writes reports whether any access in the set changes memory.
func (a Access) Writes() bool {
	return a&(ComputeWrite|RasterWrite|ColorTarget|DepthTarget|CopyWrite|AnyAccess) != 0
}

// Vulkan's first synchronisation flags, unlike the second, are constants to cgo; the values are the same.
const (
	rasterStages = C.VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | C.VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT
	depthStages  = C.VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | C.VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT
	shaderRead   = C.VK_ACCESS_SHADER_READ_BIT | C.VK_ACCESS_UNIFORM_READ_BIT
)

// vulkanAccesses has a row for each bit of Access, in order.
var vulkanAccesses = [...]struct {
	stages C.VkPipelineStageFlags2
	access C.VkAccessFlags2
}{
	{C.VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, shaderRead},
	{C.VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, C.VK_ACCESS_SHADER_WRITE_BIT},
	{rasterStages, shaderRead},
	{rasterStages, C.VK_ACCESS_SHADER_WRITE_BIT},
	{C.VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT, C.VK_ACCESS_INDIRECT_COMMAND_READ_BIT},
	{C.VK_PIPELINE_STAGE_VERTEX_INPUT_BIT, C.VK_ACCESS_INDEX_READ_BIT | C.VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT},
	{C.VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, C.VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | C.VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT},
	{depthStages, C.VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT | C.VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT},
	{C.VK_PIPELINE_STAGE_TRANSFER_BIT, C.VK_ACCESS_TRANSFER_READ_BIT},
	{C.VK_PIPELINE_STAGE_TRANSFER_BIT, C.VK_ACCESS_TRANSFER_WRITE_BIT},
	{C.VK_PIPELINE_STAGE_HOST_BIT, C.VK_ACCESS_HOST_READ_BIT},
	{C.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, C.VK_ACCESS_MEMORY_READ_BIT | C.VK_ACCESS_MEMORY_WRITE_BIT},
}

func (a Access) vulkan() (stages C.VkPipelineStageFlags2, access C.VkAccessFlags2) {
	for bit, row := range vulkanAccesses {
		if a>>bit&1 != 0 {
			stages, access = stages|row.stages, access|row.access
		}
	}
	return stages, access
}

// Transition changes an image's layout between two sets of accesses.
type Transition struct {
	Image         *Image
	From, To      Layout
	Before, After Access
}

// Barrier makes accesses of the kinds in after, to any resource, wait for earlier
// ones of the kinds in before. It also carries out the transitions.
func (cmd *Commands) Barrier(before, after Access, transitions []Transition) {
	if before == 0 && len(transitions) == 0 {
		return
	}
	s := cmd.scratch
	s.dependency = C.VkDependencyInfo{
		sType:                   C.VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
		pMemoryBarriers:         &s.memoryBarrier,
		imageMemoryBarrierCount: C.uint32_t(len(transitions)),
		pImageMemoryBarriers:    &s.imageBarriers[0],
	}
	if before != 0 {
		s.dependency.memoryBarrierCount = 1
		s.memoryBarrier.sType = C.VK_STRUCTURE_TYPE_MEMORY_BARRIER_2
		s.memoryBarrier.srcStageMask, s.memoryBarrier.srcAccessMask = before.vulkan()
		s.memoryBarrier.dstStageMask, s.memoryBarrier.dstAccessMask = after.vulkan()
	}
	for i, transition := range transitions {
		barrier := &s.imageBarriers[i]
		*barrier = C.VkImageMemoryBarrier2{
			sType:               C.VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
			oldLayout:           vulkanLayouts[transition.From],
			newLayout:           vulkanLayouts[transition.To],
			srcQueueFamilyIndex: C.VK_QUEUE_FAMILY_IGNORED,
			dstQueueFamilyIndex: C.VK_QUEUE_FAMILY_IGNORED,
			image:               transition.Image.handle,
			subresourceRange:    transition.Image.everything(),
		}
		barrier.srcStageMask, barrier.srcAccessMask = transition.Before.vulkan()
		barrier.dstStageMask, barrier.dstAccessMask = transition.After.vulkan()
	}
	C.CmdPipelineBarrier2(cmd.handle, &s.dependency)
}
