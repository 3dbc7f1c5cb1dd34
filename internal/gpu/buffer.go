package gpu

// #include "calls.h"
import "C"

import (
	"fmt"
	"unsafe"
)

// BindAlignment divides every offset at which a buffer is bound. It is the most
// that Vulkan lets a device ask for.
const BindAlignment = 256

// Buffer is a range of a Vulkan buffer, which can be put to any use.
type Buffer struct {
	handle       C.VkBuffer
	offset, size int
	mapped       []byte
	address      uint64
}

// Size is the buffer's length in bytes.
func (b Buffer) Size() int { return b.size }

// Bytes is the memory of a buffer that lives OnHost.
func (b Buffer) Bytes() []byte { return b.mapped[b.offset : b.offset+b.size] }

// Address is where shaders find the buffer without a binding.
func (b Buffer) Address() uint64 { return b.address + uint64(b.offset) }

// Slice is size bytes from offset on.
func (b Buffer) Slice(offset, size int) Buffer {
	if offset < 0 || size < 0 || offset+size > b.size {
		panic(fmt.Sprintf("gpu: bytes %d to %d of a buffer of %d", offset, offset+size, b.size))
	}
	b.offset, b.size = b.offset+offset, size
	return b
}

// NewBuffer returns a buffer with undefined contents. Vulkan has no empty
// buffers, so the size is at least 16 bytes.
func (s *Scope) NewBuffer(name string, size int, where Memory) (Buffer, error) {
	buffer, err := s.newBuffer(max(size, 16), where)
	if err != nil {
		return Buffer{}, fmt.Errorf("%s (%d MiB): %w", name, size>>20, err)
	}
	s.device.label(C.VK_OBJECT_TYPE_BUFFER, unsafe.Pointer(buffer.handle), name)
	return buffer, nil
}

// NewBufferWith returns a buffer on the device that holds data.
func (s *Scope) NewBufferWith(name string, data []byte) (Buffer, error) {
	buffer, err := s.NewBuffer(name, len(data), OnDevice)
	if err != nil {
		return Buffer{}, err
	}
	return buffer, s.device.Write(buffer, data)
}

func (s *Scope) newBuffer(size int, where Memory) (Buffer, error) {
	d := s.device
	info := C.VkBufferCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
		size:  C.VkDeviceSize(size),
		usage: C.VK_BUFFER_USAGE_TRANSFER_SRC_BIT | C.VK_BUFFER_USAGE_TRANSFER_DST_BIT |
			C.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | C.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
			C.VK_BUFFER_USAGE_INDEX_BUFFER_BIT | C.VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
			C.VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | C.VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
	}
	var handle C.VkBuffer
	if err := check("vkCreateBuffer", C.CreateBuffer(d.device, &info, nil, &handle)); err != nil {
		return Buffer{}, err
	}
	var needs C.VkMemoryRequirements
	C.GetBufferMemoryRequirements(d.device, handle, &needs)
	memory, err := d.allocator.allocate(needs, where)
	s.onRelease(func() {
		C.DestroyBuffer(d.device, handle, nil)
		d.allocator.release(memory)
	})
	if err != nil {
		return Buffer{}, err
	}
	result := C.BindBufferMemory(d.device, handle, memory.block.handle, C.VkDeviceSize(memory.offset))
	if err := check("vkBindBufferMemory", result); err != nil {
		return Buffer{}, err
	}
	buffer := Buffer{handle: handle, size: size, address: uint64(C.GetBufferDeviceAddress(d.device,
		&C.VkBufferDeviceAddressInfo{sType: C.VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, buffer: handle}))}
	if where == OnHost {
		buffer.mapped = memory.block.mapped[memory.offset:]
	}
	return buffer, nil
}
