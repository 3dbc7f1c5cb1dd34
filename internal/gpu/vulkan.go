// Package gpu is the only package that touches Vulkan. It wraps the calls in use
// of Vulkan 1.3, loaded at run time by volk.
//
// A [Device] has one queue. A [Scope] owns buffers and images, which are cut from
// large blocks of memory. Uploads pass through a ring of staging buffers and may
// come from many goroutines; [Device.Run] records commands and waits for them.
// Descriptors are pushed, and are bound by the names that the shaders give them.
package gpu

/*
#cgo CFLAGS: -DVK_USE_PLATFORM_XLIB_KHR
#cgo LDFLAGS: -ldl
#include "calls.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"unsafe"
)

// Conditions that a caller can act on.
var (
	ErrOutOfMemory = errors.New("out of GPU memory")
	ErrDeviceLost  = errors.New("the GPU stopped responding")
)

// check names the call that failed.
func check(call string, result C.VkResult) error {
	switch result {
	case C.VK_SUCCESS, C.VK_INCOMPLETE:
		return nil
	case C.VK_ERROR_OUT_OF_DEVICE_MEMORY, C.VK_ERROR_OUT_OF_HOST_MEMORY:
		return fmt.Errorf("%w (%s): close what else uses it, or try another --device", ErrOutOfMemory, call)
	case C.VK_ERROR_DEVICE_LOST, C.VK_ERROR_SURFACE_LOST_KHR:
		return fmt.Errorf("%w (%s)", ErrDeviceLost, call)
	default:
		return fmt.Errorf("%s failed with VkResult %d", call, int(result))
	}
}

// arena holds, in C memory, the structs that Vulkan's structs point to: cgo
// forbids passing Go memory that holds pointers to Go memory.
type arena struct{ blocks []unsafe.Pointer }

func (a *arena) free() {
	for _, block := range a.blocks {
		C.free(block)
	}
	a.blocks = nil
}

// place copies values into the arena and returns the first, or nil for none.
func place[T any](a *arena, values ...T) *T {
	if len(values) == 0 {
		return nil
	}
	block := C.calloc(C.size_t(len(values)), C.size_t(unsafe.Sizeof(values[0])))
	a.blocks = append(a.blocks, block)
	copy(unsafe.Slice((*T)(block), len(values)), values)
	return (*T)(block)
}

func (a *arena) text(s string) *C.char {
	text := C.CString(s)
	a.blocks = append(a.blocks, unsafe.Pointer(text))
	return text
}

// enumerate runs Vulkan's idiom of asking for a count and then for the list.
func enumerate[T any](query func(count *C.uint32_t, items *T)) []T {
	var count C.uint32_t
	query(&count, nil)
	if count == 0 {
		return nil
	}
	items := make([]T, count)
	query(&count, &items[0])
	return items[:count]
}

func vkBool(b bool) C.VkBool32 {
	if b {
		return C.VK_TRUE
	}
	return C.VK_FALSE
}

// Bytes views values that hold no pointers as their memory.
func Bytes[T any](values []T) []byte { return Cast[byte](values) }

// BytesOf views one value that holds no pointers as its memory, so that later
// changes to the value show through.
func BytesOf[T any](value *T) []byte { return Bytes(unsafe.Slice(value, 1)) }

// Cast views the memory of values as another type. Neither may hold pointers.
func Cast[To, From any](values []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*SizeOf[From]()/SizeOf[To]())
}

// SizeOf is the size of a T in bytes.
func SizeOf[T any]() int {
	var value T
	return int(unsafe.Sizeof(value))
}

// DivCeil is how many groups of size cover count.
func DivCeil(count, size int) int { return (count + size - 1) / size }
