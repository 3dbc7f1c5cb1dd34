package gpu

// #include "calls.h"
import "C"

import (
	"errors"
	"sync"
	"unsafe"
)

// Options choose and set up a device.
type Options struct {
	// Device is an adapter's index or part of its name. Empty picks the best.
	Device string
	// Validate turns on the validation layer with its synchronisation checks.
	// Whatever the layer says then comes back as an error from Run or Close.
	Validate bool
	// CacheFolder keeps compiled pipelines between runs, unless it is empty.
	CacheFolder string
	// Window, unless zero, is what the device's [Swapchain] shows pictures in.
	Window Window
}

// Device is an open GPU.
type Device struct {
	Adapter
	instance *instance
	device   C.VkDevice

	queueMutex sync.Mutex
	queue      C.VkQueue

	allocator allocator
	uploader  uploader
	pipelines pipelineCache
	samplers  samplerCache

	runMutex sync.Mutex
	commands *Commands
}

// Open starts Vulkan on the chosen device.
func Open(options Options) (_ *Device, err error) {
	inst, err := newInstance(options.Validate, options.Window != Window{})
	if err != nil {
		return nil, err
	}
	d := &Device{instance: inst}
	defer func() {
		if err != nil {
			_ = d.Close() // the first error is the one to report
		}
	}()
	if err := inst.createSurface(options.Window); err != nil {
		return nil, err
	}
	adapters, err := inst.adapters()
	if err != nil {
		return nil, err
	}
	if d.Adapter, err = Choose(adapters, options.Device); err != nil {
		return nil, err
	}
	if err := d.createDevice(); err != nil {
		return nil, err
	}
	d.allocator.device = d
	d.uploader.start(d)
	if err := d.pipelines.open(d, options.CacheFolder); err != nil {
		return nil, err
	}
	if d.commands, err = d.newCommands(); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Device) createDevice() error {
	var a arena
	defer a.free()
	enabled, features, halfFloats := newFeatureChain(&a)
	*halfFloats = vkBool(d.HalfFloats)
	for _, feature := range features {
		*feature.flag = C.VK_TRUE
	}
	extensions := []*C.char{a.text(C.VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME)}
	if d.instance.surface != nil {
		extensions = append(extensions, a.text(C.VK_KHR_SWAPCHAIN_EXTENSION_NAME))
	}
	info := C.VkDeviceCreateInfo{
		sType:                C.VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
		pNext:                unsafe.Pointer(enabled),
		queueCreateInfoCount: 1,
		pQueueCreateInfos: place(&a, C.VkDeviceQueueCreateInfo{
			sType:            C.VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
			queueFamilyIndex: d.queueFamily,
			queueCount:       1,
			pQueuePriorities: place[C.float](&a, 1),
		}),
		enabledExtensionCount:   C.uint32_t(len(extensions)),
		ppEnabledExtensionNames: place(&a, extensions...),
	}
	var device C.VkDevice
	if err := check("vkCreateDevice", C.CreateDevice(d.handle, &info, nil, &device)); err != nil {
		return err
	}
	var queue C.VkQueue
	C.GetDeviceQueue(device, d.queueFamily, 0, &queue)
	d.device, d.queue = device, queue
	return nil
}

// Run records commands, submits them and waits until they are done. They see all
// earlier uploads and runs, and the host sees what they wrote.
func (d *Device) Run(record func(*Commands)) error {
	d.runMutex.Lock()
	defer d.runMutex.Unlock()
	if err := d.commands.submit(func(cmd *Commands) {
		record(cmd)
		cmd.Barrier(AnyAccess, HostRead, nil)
	}); err != nil {
		return err
	}
	if err := d.commands.wait(); err != nil {
		return err
	}
	return d.instance.takeMessages()
}

// waitIdle returns when the queue is empty. A lost device counts as idle.
func (d *Device) waitIdle() {
	d.queueMutex.Lock()
	defer d.queueMutex.Unlock()
	C.QueueWaitIdle(d.queue)
}

// Close saves the pipeline cache and shuts Vulkan down. Scopes must be released first.
func (d *Device) Close() error {
	var err error
	if d.device != nil {
		d.waitIdle()
		d.commands.destroy()
		d.uploader.destroy()
		d.pipelines.close()
		d.samplers.destroy(d)
		err = d.allocator.destroy()
		C.DestroyDevice(d.device, nil)
	}
	err = errors.Join(err, d.instance.takeMessages())
	d.instance.destroy()
	return err
}

// label names an object for validation messages and for debuggers such as RenderDoc.
func (d *Device) label(kind C.VkObjectType, handle unsafe.Pointer, name string) {
	var a arena
	defer a.free()
	C.SetDebugUtilsObjectNameEXT(d.device, &C.VkDebugUtilsObjectNameInfoEXT{
		sType:        C.VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
		objectType:   kind,
		objectHandle: C.uint64_t(uintptr(handle)),
		pObjectName:  a.text(name),
	})
}
