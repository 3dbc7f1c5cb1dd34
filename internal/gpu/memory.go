package gpu

// #include "calls.h"
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"
)

// Memory says where a buffer lives.
type Memory uint8

// The kinds of memory.
const (
	// OnDevice is fastest for shaders, and out of the host's reach.
	OnDevice Memory = iota
	// OnHost is mapped and cached, for the host to read and write.
	OnHost
)

// blockSize is how much is asked of the driver at a time. Host blocks are
// smaller because pinning their pages takes time.
var blockSize = [...]int{OnDevice: 64 << 20, OnHost: 16 << 20}

type block struct {
	handle     C.VkDeviceMemory
	memoryType int
	size       int
	mapped     []byte
	free       freeSpans
}

type allocation struct {
	block *block
	span
}

// allocator cuts allocations from blocks, first fit.
type allocator struct {
	device *Device
	mutex  sync.Mutex
	blocks []*block
	used   int
}

// BytesInUse is the memory that buffers and images take. It leaves out the ring
// of staging buffers, whose size follows the number of cores and not the scene.
func (d *Device) BytesInUse() int {
	d.allocator.mutex.Lock()
	defer d.allocator.mutex.Unlock()
	return d.allocator.used - StagingSize*int(d.uploader.made.Load())
}

func (m *allocator) allocate(needs C.VkMemoryRequirements, where Memory) (allocation, error) {
	memoryType, err := m.memoryType(needs.memoryTypeBits, where)
	if err != nil {
		return allocation{}, err
	}
	// Aligning everything to the granularity lets buffers and images share a block.
	align := max(int(needs.alignment), int(m.device.properties.limits.bufferImageGranularity))
	size := DivCeil(int(needs.size), align) * align

	m.mutex.Lock()
	defer m.mutex.Unlock()
	for i := 0; ; i++ {
		if i == len(m.blocks) {
			fresh, err := m.newBlock(memoryType, max(size, blockSize[where]), where)
			if errors.Is(err, ErrOutOfMemory) && size < blockSize[where] {
				fresh, err = m.newBlock(memoryType, size, where) // the last of the memory may still hold this
			}
			if err != nil {
				return allocation{}, err
			}
			m.blocks = append(m.blocks, fresh)
		}
		if b := m.blocks[i]; b.memoryType == memoryType && (b.mapped != nil) == (where == OnHost) {
			if taken, ok := b.free.take(size, align); ok {
				m.used += size
				return allocation{b, taken}, nil
			}
		}
	}
}

func (m *allocator) memoryType(allowed C.uint32_t, where Memory) (int, error) {
	const mappable = C.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | C.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
	preferences := [...][]C.VkMemoryPropertyFlags{
		OnDevice: {C.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
		OnHost:   {mappable | C.VK_MEMORY_PROPERTY_HOST_CACHED_BIT, mappable},
	}
	memory := &m.device.memory
	for _, flags := range preferences[where] {
		for i, memoryType := range memory.memoryTypes[:memory.memoryTypeCount] {
			if allowed>>i&1 != 0 && memoryType.propertyFlags&flags == flags {
				return i, nil
			}
		}
	}
	return 0, fmt.Errorf("%w (no memory of the right type)", ErrOutOfMemory)
}

func (m *allocator) newBlock(memoryType, size int, where Memory) (*block, error) {
	var a arena
	defer a.free()
	device := m.device.device
	info := C.VkMemoryAllocateInfo{
		sType: C.VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
		pNext: unsafe.Pointer(place(&a, C.VkMemoryAllocateFlagsInfo{
			sType: C.VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
			flags: C.VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT,
		})),
		allocationSize:  C.VkDeviceSize(size),
		memoryTypeIndex: C.uint32_t(memoryType),
	}
	var handle C.VkDeviceMemory
	if err := check("vkAllocateMemory", C.AllocateMemory(device, &info, nil, &handle)); err != nil {
		return nil, err
	}
	b := &block{handle: handle, memoryType: memoryType, size: size, free: freeSpans{{0, size}}}
	if where == OnHost {
		var mapped unsafe.Pointer
		if err := check("vkMapMemory", C.MapMemory(device, handle, 0, C.VK_WHOLE_SIZE, 0, &mapped)); err != nil {
			C.FreeMemory(device, handle, nil)
			return nil, err
		}
		b.mapped = unsafe.Slice((*byte)(mapped), size)
	}
	return b, nil
}

// release gives a block back to the driver as soon as it is empty.
func (m *allocator) release(a allocation) {
	if a.block == nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.used -= a.size
	a.block.free.give(a.span)
	if a.block.free[0].size == a.block.size {
		C.FreeMemory(m.device.device, a.block.handle, nil)
		m.blocks = slices.DeleteFunc(m.blocks, func(b *block) bool { return b == a.block })
	}
}

func (m *allocator) destroy() error {
	for _, b := range m.blocks {
		C.FreeMemory(m.device.device, b.handle, nil)
	}
	if m.used != 0 {
		return fmt.Errorf("%d bytes of GPU memory were never released", m.used)
	}
	return nil
}
