package gpu

// #include "calls.h"
import "C"

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"unsafe"
)

// Window is an X11 window.
type Window struct {
	Display unsafe.Pointer
	ID      uint64
}

func (inst *instance) createSurface(window Window) error {
	if window == (Window{}) {
		return nil
	}
	var surface C.VkSurfaceKHR
	result := C.CreateXlibSurfaceKHR(inst.handle, &C.VkXlibSurfaceCreateInfoKHR{
		sType: C.VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR, dpy: (*C.Display)(window.Display), window: C.Window(window.ID),
	}, nil, &surface)
	inst.surface = surface
	return check("vkCreateXlibSurfaceKHR", result)
}

// canPresent is true without a window.
func (inst *instance) canPresent(adapter Adapter) bool {
	var supported C.VkBool32 = C.VK_TRUE
	if inst.surface != nil && C.GetPhysicalDeviceSurfaceSupportKHR(adapter.handle, adapter.queueFamily, inst.surface, &supported) != C.VK_SUCCESS {
		return false
	}
	return supported == C.VK_TRUE
}

// Swapchain shows pictures in the device's window. It makes itself anew when the
// window's size or the choice of vsync changes, or the driver asks.
type Swapchain struct {
	device *Device
	// Format is that of the targets. Shaders write encoded colours to it.
	Format Format
	memory arena
	shared *swapchainScratch

	images   []*Image
	size     image.Point
	vsync    bool
	outdated bool
}

type swapchainScratch struct {
	handle   C.VkSwapchainKHR
	acquired C.VkFence
	index    C.uint32_t
	present  C.VkPresentInfoKHR
}

// NewSwapchain returns the swapchain of a device that was opened with a window. It must be closed.
func (d *Device) NewSwapchain() (*Swapchain, error) {
	formats := enumerate(func(count *C.uint32_t, items *C.VkSurfaceFormatKHR) {
		C.GetPhysicalDeviceSurfaceFormatsKHR(d.handle, d.instance.surface, count, items)
	})
	plain := slices.IndexFunc(formats, func(f C.VkSurfaceFormatKHR) bool {
		return (Format(f.format) == BGRA8 || Format(f.format) == RGBA8) && f.colorSpace == C.VK_COLOR_SPACE_SRGB_NONLINEAR_KHR
	})
	if plain < 0 {
		return nil, errors.New("the display offers no 8-bit colour")
	}
	s := &Swapchain{device: d, Format: Format(formats[plain].format), outdated: true}
	s.shared = place(&s.memory, swapchainScratch{})
	s.shared.present = C.VkPresentInfoKHR{
		sType: C.VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, swapchainCount: 1, pSwapchains: &s.shared.handle, pImageIndices: &s.shared.index,
	}
	result := C.CreateFence(d.device, &C.VkFenceCreateInfo{sType: C.VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, nil, &s.shared.acquired)
	if err := check("vkCreateFence", result); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close releases the swapchain.
func (s *Swapchain) Close() {
	s.destroyChain()
	C.DestroyFence(s.device.device, s.shared.acquired, nil)
	s.memory.free()
}

func (s *Swapchain) destroyChain() {
	s.device.waitIdle()
	for _, target := range s.images {
		C.DestroyImageView(s.device.device, target.view, nil)
	}
	C.DestroySwapchainKHR(s.device.device, s.shared.handle, nil)
	s.images, s.shared.handle = nil, nil
}

// recreate leaves no images if the window has no area.
func (s *Swapchain) recreate() error {
	d := s.device
	s.destroyChain()
	var limits C.VkSurfaceCapabilitiesKHR
	result := C.GetPhysicalDeviceSurfaceCapabilitiesKHR(d.handle, d.instance.surface, &limits)
	// On X11 the extent is always the window's own.
	extent := limits.currentExtent
	if err := check("vkGetPhysicalDeviceSurfaceCapabilitiesKHR", result); err != nil || extent.width == 0 || extent.height == 0 {
		return err
	}
	result = C.CreateSwapchainKHR(d.device, &C.VkSwapchainCreateInfoKHR{
		sType:   C.VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
		surface: d.instance.surface, minImageCount: limits.minImageCount,
		imageFormat: C.VkFormat(s.Format), imageExtent: extent, imageArrayLayers: 1, imageUsage: C.VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
		preTransform:   limits.currentTransform,
		compositeAlpha: C.VkCompositeAlphaFlagBitsKHR(limits.supportedCompositeAlpha & -limits.supportedCompositeAlpha), // opaque, if offered
		presentMode:    s.presentMode(), clipped: C.VK_TRUE,
	}, nil, &s.shared.handle)
	if err := check("vkCreateSwapchainKHR", result); err != nil {
		return fmt.Errorf("%s cannot show pictures on this display, so try another --device: %w", d.Name, err)
	}
	for _, handle := range enumerate(func(count *C.uint32_t, items *C.VkImage) {
		C.GetSwapchainImagesKHR(d.device, s.shared.handle, count, items)
	}) {
		target := &Image{ImageDesc: ImageDesc{Format: s.Format, Width: int(extent.width), Height: int(extent.height), Levels: 1}, handle: handle}
		s.images = append(s.images, target)
		if err := target.createView(d); err != nil {
			return err
		}
	}
	s.outdated = false
	return nil
}

func (s *Swapchain) presentMode() C.VkPresentModeKHR {
	offered := enumerate(func(count *C.uint32_t, items *C.VkPresentModeKHR) {
		C.GetPhysicalDeviceSurfacePresentModesKHR(s.device.handle, s.device.instance.surface, count, items)
	})
	for _, mode := range []C.VkPresentModeKHR{C.VK_PRESENT_MODE_IMMEDIATE_KHR, C.VK_PRESENT_MODE_MAILBOX_KHR} {
		if !s.vsync && slices.Contains(offered, mode) {
			return mode
		}
	}
	return C.VK_PRESENT_MODE_FIFO_KHR
}

// Show lets draw fill a cleared target, and shows it. size is the window's, as far
// as the caller knows. If shown is false the window changed meanwhile, and needs another call.
func (s *Swapchain) Show(size image.Point, vsync bool, draw func(cmd *Commands, target *Image)) (shown bool, err error) {
	d, shared := s.device, s.shared
	if s.outdated || size != s.size || vsync != s.vsync {
		s.size, s.vsync, s.outdated = size, vsync, true
		if err := s.recreate(); err != nil || s.images == nil {
			return false, err
		}
	}
	result := C.AcquireNextImageKHR(d.device, shared.handle, math.MaxUint64, nil, shared.acquired, &shared.index)
	if err := s.note("vkAcquireNextImageKHR", result); err != nil || result == C.VK_ERROR_OUT_OF_DATE_KHR {
		return false, err
	}
	// The host waits for the image and then for the drawing, so no semaphores are needed.
	if err := d.waitFor(&shared.acquired); err != nil {
		return false, err
	}
	target := s.images[shared.index]
	if err := d.Run(func(cmd *Commands) {
		cmd.Barrier(0, 0, []Transition{{target, Undefined, Target, AnyAccess, ColorTarget}})
		cmd.BeginRendering([]Attachment{{Image: target, Clear: true}})
		draw(cmd, target)
		cmd.EndRendering()
		cmd.Barrier(0, 0, []Transition{{target, Target, presented, ColorTarget, AnyAccess}})
	}); err != nil {
		return false, err
	}
	d.queueMutex.Lock()
	defer d.queueMutex.Unlock()
	err = s.note("vkQueuePresentKHR", C.QueuePresentKHR(d.queue, &shared.present))
	return !s.outdated, err
}

func (s *Swapchain) note(call string, result C.VkResult) error {
	if result == C.VK_ERROR_OUT_OF_DATE_KHR || result == C.VK_SUBOPTIMAL_KHR {
		s.outdated = true
		return nil
	}
	return check(call, result)
}
