package gpu

// #include "calls.h"
import "C"

import "image"

// Attachment is an image in the Target layout that is drawn into.
type Attachment struct {
	Image *Image
	// Clear starts from zero rather than from the image's contents.
	Clear bool
}

// BeginRendering starts drawing into all of the attachments, which have one
// size. A depth attachment comes last.
func (cmd *Commands) BeginRendering(attachments []Attachment) {
	s, first := cmd.scratch, attachments[0].Image
	cmd.SetViewport(image.Rect(0, 0, first.Width, first.Height))
	s.rendering = C.VkRenderingInfo{
		sType: C.VK_STRUCTURE_TYPE_RENDERING_INFO, renderArea: s.scissor, layerCount: 1, pColorAttachments: &s.attachments[0],
	}
	for i, attachment := range attachments {
		info := &s.attachments[i]
		*info = C.VkRenderingAttachmentInfo{
			sType: C.VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, imageView: attachment.Image.view, imageLayout: vulkanLayouts[Target],
		}
		if attachment.Clear {
			info.loadOp = C.VK_ATTACHMENT_LOAD_OP_CLEAR
		}
		if attachment.Image.Format == Depth32 {
			s.rendering.pDepthAttachment = info
		} else {
			s.rendering.colorAttachmentCount++
		}
	}
	C.CmdBeginRendering(cmd.handle, &s.rendering)
	cmd.SetFacing(CullNone, false)
}

// EndRendering stops drawing into the attachments.
func (cmd *Commands) EndRendering() { C.CmdEndRendering(cmd.handle) }

// SetViewport maps clip space to a part of the attachments, and draws nowhere else.
func (cmd *Commands) SetViewport(area image.Rectangle) {
	s := cmd.scratch
	s.viewport = C.VkViewport{C.float(area.Min.X), C.float(area.Min.Y), C.float(area.Dx()), C.float(area.Dy()), 0, 1}
	C.CmdSetViewport(cmd.handle, 0, 1, &s.viewport)
	cmd.SetScissor(area)
}

// SetScissor draws only within a part of the viewport.
func (cmd *Commands) SetScissor(area image.Rectangle) {
	s := cmd.scratch
	s.scissor = C.VkRect2D{
		offset: C.VkOffset2D{C.int32_t(area.Min.X), C.int32_t(area.Min.Y)},
		extent: C.VkExtent2D{C.uint32_t(area.Dx()), C.uint32_t(area.Dy())},
	}
	C.CmdSetScissor(cmd.handle, 0, 1, &s.scissor)
}

// ClearDepth empties the part of the depth attachment that SetViewport chose.
func (cmd *Commands) ClearDepth() {
	s := cmd.scratch
	s.clear, s.clearArea = C.VkClearAttachment{aspectMask: Depth32.aspect()}, C.VkClearRect{rect: s.scissor, layerCount: 1}
	C.CmdClearAttachments(cmd.handle, 1, &s.clear, 1, &s.clearArea)
}

// Cull names the faces that are not drawn.
type Cull uint32

// The choices of faces to skip.
const (
	CullNone  Cull = C.VK_CULL_MODE_NONE
	CullFront Cull = C.VK_CULL_MODE_FRONT_BIT
	CullBack  Cull = C.VK_CULL_MODE_BACK_BIT
)

// SetFacing says which faces are skipped, and whether front faces are those
// that look clockwise in the picture.
func (cmd *Commands) SetFacing(cull Cull, clockwise bool) {
	var front C.VkFrontFace = C.VK_FRONT_FACE_COUNTER_CLOCKWISE
	if clockwise {
		front = C.VK_FRONT_FACE_CLOCKWISE
	}
	C.CmdSetCullMode(cmd.handle, C.VkCullModeFlags(cull))
	C.CmdSetFrontFace(cmd.handle, front)
}

// BindVertices sets the buffer of one of the pipeline's vertex streams.
func (cmd *Commands) BindVertices(stream int, buffer Buffer) {
	s := cmd.scratch
	s.vertexBuffer, s.vertexOffset = buffer.handle, C.VkDeviceSize(buffer.offset)
	C.CmdBindVertexBuffers(cmd.handle, C.uint32_t(stream), 1, &s.vertexBuffer, &s.vertexOffset)
}

// BindIndices sets the buffer of 32-bit indices.
func (cmd *Commands) BindIndices(buffer Buffer) {
	C.CmdBindIndexBuffer(cmd.handle, buffer.handle, C.VkDeviceSize(buffer.offset), C.VK_INDEX_TYPE_UINT32)
}

// Draw draws triangles from vertices in order.
func (cmd *Commands) Draw(vertices, instances int) {
	cmd.pushDescriptors()
	C.CmdDraw(cmd.handle, C.uint32_t(vertices), C.uint32_t(instances), 0, 0)
}

// IndexedDraw is Vulkan's VkDrawIndexedIndirectCommand.
type IndexedDraw struct {
	Indices, Instances, FirstIndex uint32
	FirstVertex                    int32
	FirstInstance                  uint32
}

// DrawIndexed draws triangles through the index buffer.
func (cmd *Commands) DrawIndexed(draw IndexedDraw) {
	cmd.pushDescriptors()
	C.CmdDrawIndexed(cmd.handle, C.uint32_t(draw.Indices), C.uint32_t(draw.Instances),
		C.uint32_t(draw.FirstIndex), C.int32_t(draw.FirstVertex), C.uint32_t(draw.FirstInstance))
}

// DrawIndexedIndirect takes one IndexedDraw from the start of arguments.
func (cmd *Commands) DrawIndexedIndirect(arguments Buffer) {
	cmd.pushDescriptors()
	C.CmdDrawIndexedIndirect(cmd.handle, arguments.handle, C.VkDeviceSize(arguments.offset), 1, 0)
}

// DrawAllIndirect draws every IndexedDraw in arguments, in order.
func (cmd *Commands) DrawAllIndirect(arguments Buffer) {
	const mostAtOnce = 1<<16 - 1 // what every device allows
	cmd.pushDescriptors()
	stride := SizeOf[IndexedDraw]()
	for first, count := 0, arguments.size/stride; first < count; first += mostAtOnce {
		C.CmdDrawIndexedIndirect(cmd.handle, arguments.handle, C.VkDeviceSize(arguments.offset+first*stride),
			C.uint32_t(min(count-first, mostAtOnce)), C.uint32_t(stride))
	}
}
