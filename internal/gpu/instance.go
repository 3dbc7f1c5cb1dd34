package gpu

/*
#include "calls.h"
extern VkBool32 reportValidation(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT, VkDebugUtilsMessengerCallbackDataEXT*, void*);
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime/cgo"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

const (
	validationLayer = "VK_LAYER_KHRONOS_validation"
	driverAdvice    = "install your GPU's Vulkan driver, or mesa-vulkan-drivers to draw in software"
)

var (
	errNoDriver = errors.New("no Vulkan 1.3 driver found: " + driverAdvice)
	// ErrValidation wraps what the validation layer reported.
	ErrValidation = errors.New("validation failed")

	loadLoader = sync.OnceValue(func() error {
		if C.volkInitialize() != C.VK_SUCCESS {
			return errors.New("no Vulkan loader found: install libvulkan1, and " + driverAdvice)
		}
		return nil
	})
	// The loader's entry points serve every instance, so the first one fetches them
	// for all, and the first with a window adds those for windows.
	loadEntryPoints, loadWindowEntryPoints sync.Once
)

// instance is a Vulkan instance and what its validation layer has said.
type instance struct {
	handle    C.VkInstance
	messenger C.VkDebugUtilsMessengerEXT
	surface   C.VkSurfaceKHR
	self      cgo.Handle
	memory    arena

	mutex    sync.Mutex
	messages []string
}

func newInstance(validate, forWindow bool) (*instance, error) {
	if err := loadLoader(); err != nil {
		return nil, err
	}
	inst := &instance{}
	a := &inst.memory
	info := C.VkInstanceCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
		pApplicationInfo: place(a, C.VkApplicationInfo{
			sType:            C.VK_STRUCTURE_TYPE_APPLICATION_INFO,
			pApplicationName: a.text("driftview"),
			apiVersion:       C.VK_API_VERSION_1_3,
		}),
	}
	extensions := []*C.char{a.text(C.VK_EXT_DEBUG_UTILS_EXTENSION_NAME)}
	if forWindow {
		extensions = append(extensions, a.text(C.VK_KHR_SURFACE_EXTENSION_NAME), a.text(C.VK_KHR_XLIB_SURFACE_EXTENSION_NAME))
	}
	if validate {
		extensions = append(extensions, a.text(C.VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME))
		info.enabledLayerCount, info.ppEnabledLayerNames = 1, place(a, a.text(validationLayer))
		info.pNext = unsafe.Pointer(place(a, C.VkValidationFeaturesEXT{
			sType:                         C.VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
			enabledValidationFeatureCount: 1,
			pEnabledValidationFeatures: place[C.VkValidationFeatureEnableEXT](a,
				C.VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT),
		}))
	}
	info.enabledExtensionCount, info.ppEnabledExtensionNames = C.uint32_t(len(extensions)), place(a, extensions...)
	var handle C.VkInstance
	if result := C.CreateInstance(&info, nil, &handle); result != C.VK_SUCCESS {
		a.free()
		switch result {
		case C.VK_ERROR_LAYER_NOT_PRESENT:
			return nil, errors.New("validation needs the Khronos layer: install vulkan-validationlayers")
		case C.VK_ERROR_INCOMPATIBLE_DRIVER, C.VK_ERROR_EXTENSION_NOT_PRESENT:
			return nil, errNoDriver
		}
		return nil, check("vkCreateInstance", result)
	}
	inst.handle = handle
	loadEntryPoints.Do(func() { C.volkLoadInstance(handle) })
	if forWindow {
		loadWindowEntryPoints.Do(func() { C.volkLoadInstance(handle) })
	}
	if validate {
		if err := inst.listen(); err != nil {
			inst.destroy()
			return nil, err
		}
	}
	return inst, nil
}

func (inst *instance) listen() error {
	inst.self = cgo.NewHandle(inst)
	info := C.VkDebugUtilsMessengerCreateInfoEXT{
		sType:           C.VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
		messageSeverity: C.VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | C.VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
		messageType:     C.VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
		pfnUserCallback: C.PFN_vkDebugUtilsMessengerCallbackEXT(C.reportValidation),
		pUserData:       unsafe.Pointer(place(&inst.memory, inst.self)),
	}
	var messenger C.VkDebugUtilsMessengerEXT
	result := C.CreateDebugUtilsMessengerEXT(inst.handle, &info, nil, &messenger)
	inst.messenger = messenger
	return check("vkCreateDebugUtilsMessengerEXT", result)
}

//export reportValidation
func reportValidation(_ C.VkDebugUtilsMessageSeverityFlagBitsEXT, kinds C.VkDebugUtilsMessageTypeFlagsEXT,
	data *C.VkDebugUtilsMessengerCallbackDataEXT, user unsafe.Pointer,
) C.VkBool32 {
	_ = kinds // cgo exports at most one blank parameter
	inst := (*cgo.Handle)(user).Value().(*instance)
	inst.mutex.Lock()
	defer inst.mutex.Unlock()
	inst.messages = append(inst.messages, strings.Join(strings.Fields(C.GoString(data.pMessage)), " "))
	return C.VK_FALSE
}

// takeMessages turns what the layer has said since the last call into an error.
func (inst *instance) takeMessages() error {
	inst.mutex.Lock()
	defer inst.mutex.Unlock()
	if len(inst.messages) == 0 {
		return nil
	}
	messages := slices.Compact(inst.messages)
	inst.messages = nil
	return fmt.Errorf("%w (first of %d messages): %s", ErrValidation, len(messages), messages[0])
}

func (inst *instance) destroy() {
	if inst.surface != nil {
		C.DestroySurfaceKHR(inst.handle, inst.surface, nil)
	}
	if inst.messenger != nil {
		C.DestroyDebugUtilsMessengerEXT(inst.handle, inst.messenger, nil)
	}
	C.DestroyInstance(inst.handle, nil)
	if inst.self != 0 {
		inst.self.Delete()
	}
	inst.memory.free()
}
