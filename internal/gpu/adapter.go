package gpu

// #include "calls.h"
import "C"

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// Kind is a class of device. A lower one is preferred.
type Kind uint8

// The kinds of device, best first.
const (
	Discrete Kind = iota
	Integrated
	Virtual
	Software
)

func (k Kind) String() string { return [...]string{"discrete", "integrated", "virtual", "software"}[k] }

// Adapter describes a device that Vulkan offers.
type Adapter struct {
	Index  int
	Name   string
	Driver string
	Kind   Kind
	// Memory is the size of the device's own heap in bytes.
	Memory int
	// Lacks names a missing feature, or is empty if the device can be used.
	Lacks string

	SubgroupSize int
	// MaxImageSize bounds each side of an image.
	MaxImageSize int
	// MaxBinding bounds the bytes that a shader sees of one storage buffer.
	MaxBinding int
	// LoopLimit, unless zero, is the number of iterations after which all loops
	// of one invocation silently stop.
	LoopLimit int
	// LanesInStep says that a subgroup is one vector of a CPU, whose lanes never part.
	LanesInStep bool
	// HalfFloats says that shaders may compute in 16-bit floats. lavapipe 22 crashes on them.
	HalfFloats bool

	handle        C.VkPhysicalDevice
	properties    C.VkPhysicalDeviceProperties
	memory        C.VkPhysicalDeviceMemoryProperties
	queueFamily   C.uint32_t
	timestampBits int
}

// Adapters lists the devices, in Vulkan's order.
func Adapters() ([]Adapter, error) {
	inst, err := newInstance(false, false)
	if err != nil {
		return nil, err
	}
	defer inst.destroy()
	return inst.adapters()
}

func (inst *instance) adapters() ([]Adapter, error) {
	handles := enumerate(func(count *C.uint32_t, items *C.VkPhysicalDevice) {
		C.EnumeratePhysicalDevices(inst.handle, count, items)
	})
	if len(handles) == 0 {
		return nil, errNoDriver
	}
	adapters := make([]Adapter, len(handles))
	for i, handle := range handles {
		adapters[i] = describe(handle)
		adapters[i].Index = i
		if adapters[i].Lacks == "" && !inst.canPresent(adapters[i]) {
			adapters[i].Lacks = "a way to show this window"
		}
	}
	return adapters, nil
}

// Choose picks the adapter with the given index or part of a name. With neither
// it picks the best usable one: a real GPU before a software driver.
func Choose(adapters []Adapter, wanted string) (Adapter, error) {
	index, err := strconv.Atoi(wanted)
	byIndex := err == nil && index >= 0 && index < len(adapters)
	candidates := slices.DeleteFunc(slices.Clone(adapters), func(a Adapter) bool {
		if byIndex {
			return a.Index != index
		}
		// A number past the last index can still be a model, such as 4090.
		return len(wanted) == 1 || !strings.Contains(strings.ToLower(a.Name), strings.ToLower(wanted))
	})
	if len(candidates) == 0 {
		return Adapter{}, fmt.Errorf("no device matches %q: `driftview devices` lists them", wanted)
	}
	best := slices.MinFunc(candidates, func(a, b Adapter) int {
		return cmp.Or(cmp.Compare(min(len(a.Lacks), 1), min(len(b.Lacks), 1)), cmp.Compare(a.Kind, b.Kind))
	})
	if best.Lacks != "" {
		return Adapter{}, fmt.Errorf("%s lacks %s: %s", best.Name, best.Lacks, driverAdvice)
	}
	return best, nil
}

func describe(handle C.VkPhysicalDevice) Adapter {
	var a arena
	defer a.free()
	var properties C.VkPhysicalDeviceProperties
	var memory C.VkPhysicalDeviceMemoryProperties
	C.GetPhysicalDeviceProperties(handle, &properties)
	C.GetPhysicalDeviceMemoryProperties(handle, &memory)
	adapter := Adapter{
		Name:         C.GoString(&properties.deviceName[0]),
		Kind:         kindOf(properties.deviceType),
		MaxImageSize: int(properties.limits.maxImageDimension2D),
		MaxBinding:   int(properties.limits.maxStorageBufferRange),
		handle:       handle, properties: properties, memory: memory,
	}
	for _, heap := range memory.memoryHeaps[:memory.memoryHeapCount] {
		if heap.flags&C.VK_MEMORY_HEAP_DEVICE_LOCAL_BIT != 0 {
			adapter.Memory = max(adapter.Memory, int(heap.size))
		}
	}
	if properties.apiVersion < C.VK_API_VERSION_1_3 {
		adapter.Lacks = "Vulkan 1.3"
		return adapter
	}

	v13 := place(&a, C.VkPhysicalDeviceVulkan13Properties{sType: C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES})
	v12 := place(&a, C.VkPhysicalDeviceVulkan12Properties{
		sType: C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES, pNext: unsafe.Pointer(v13),
	})
	v11 := place(&a, C.VkPhysicalDeviceVulkan11Properties{
		sType: C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, pNext: unsafe.Pointer(v12),
	})
	C.GetPhysicalDeviceProperties2(handle, &C.VkPhysicalDeviceProperties2{
		sType: C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, pNext: unsafe.Pointer(v11),
	})
	adapter.Driver = C.GoString(&v12.driverName[0]) + " " + C.GoString(&v12.driverInfo[0])
	adapter.SubgroupSize = int(v11.subgroupSize)
	adapter.LoopLimit, adapter.LanesInStep = loopLimit(adapter.Driver), adapter.Kind == Software
	if v13.minSubgroupSize < 4 || v13.maxSubgroupSize > 64 {
		adapter.Lacks = "subgroups of 4 to 64 lanes"
		return adapter
	}
	adapter.Lacks = adapter.findQueueAndFeatures(v11.subgroupSupportedOperations)
	return adapter
}

func kindOf(deviceType C.VkPhysicalDeviceType) Kind {
	switch deviceType {
	case C.VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
		return Discrete
	case C.VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
		return Integrated
	case C.VK_PHYSICAL_DEVICE_TYPE_CPU:
		return Software
	default:
		return Virtual
	}
}

// loopLimit knows that lavapipe 22 has the limit and 26 does not, and assumes it between.
func loopLimit(driver string) int {
	var major int
	if _, err := fmt.Sscanf(driver, "llvmpipe Mesa %d", &major); err == nil && major < 26 {
		return 65535
	}
	return 0
}

// findQueueAndFeatures returns the first thing that the adapter lacks.
func (adapter *Adapter) findQueueAndFeatures(subgroupOperations C.VkSubgroupFeatureFlags) string {
	handle := adapter.handle
	const graphicsAndCompute = C.VK_QUEUE_GRAPHICS_BIT | C.VK_QUEUE_COMPUTE_BIT
	families := enumerate(func(count *C.uint32_t, items *C.VkQueueFamilyProperties) {
		C.GetPhysicalDeviceQueueFamilyProperties(handle, count, items)
	})
	family := slices.IndexFunc(families, func(family C.VkQueueFamilyProperties) bool {
		return family.queueFlags&graphicsAndCompute == graphicsAndCompute && family.timestampValidBits > 0
	})
	if family < 0 {
		return "a graphics queue with timestamps"
	}
	adapter.queueFamily, adapter.timestampBits = C.uint32_t(family), int(families[family].timestampValidBits)

	if !slices.ContainsFunc(enumerate(func(count *C.uint32_t, items *C.VkExtensionProperties) {
		C.EnumerateDeviceExtensionProperties(handle, nil, count, items)
	}), func(extension C.VkExtensionProperties) bool {
		return C.GoString(&extension.extensionName[0]) == C.VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME
	}) {
		return C.VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME
	}

	const needed = C.VK_SUBGROUP_FEATURE_VOTE_BIT | C.VK_SUBGROUP_FEATURE_ARITHMETIC_BIT |
		C.VK_SUBGROUP_FEATURE_BALLOT_BIT | C.VK_SUBGROUP_FEATURE_SHUFFLE_BIT | C.VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT
	if subgroupOperations&needed != needed {
		return "subgroup vote, arithmetic, ballot and shuffle"
	}

	var format C.VkFormatProperties
	C.GetPhysicalDeviceFormatProperties(handle, C.VkFormat(RGBA32F), &format)
	switch limits := &adapter.properties.limits; {
	case format.optimalTilingFeatures&C.VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT == 0:
		return "blending in 32-bit floats"
	case min(limits.maxColorAttachments, limits.maxPerStageDescriptorStorageImages) < maxColorTargets:
		return fmt.Sprint(maxColorTargets, " colour attachments and storage images")
	}

	var a arena
	defer a.free()
	offered, features, halfFloats := newFeatureChain(&a)
	C.GetPhysicalDeviceFeatures2(handle, offered)
	adapter.HalfFloats = *halfFloats == C.VK_TRUE && adapter.LoopLimit == 0
	for _, feature := range features {
		if *feature.flag == C.VK_FALSE {
			return "the feature " + feature.name
		}
	}
	return ""
}

type feature struct {
	name string
	flag *C.VkBool32
}

// newFeatureChain returns Vulkan's feature structs, all off, the flags in them
// that we need, and the one that we can do without.
func newFeatureChain(a *arena) (_ *C.VkPhysicalDeviceFeatures2, needed []feature, halfFloats *C.VkBool32) {
	v13 := place(a, C.VkPhysicalDeviceVulkan13Features{sType: C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES})
	v12 := place(a, C.VkPhysicalDeviceVulkan12Features{
		sType: C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, pNext: unsafe.Pointer(v13),
	})
	head := place(a, C.VkPhysicalDeviceFeatures2{sType: C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, pNext: unsafe.Pointer(v12)})
	return head, []feature{
		{"depthClamp", &head.features.depthClamp},
		{"drawIndirectFirstInstance", &head.features.drawIndirectFirstInstance},
		{"fragmentStoresAndAtomics", &head.features.fragmentStoresAndAtomics},
		{"multiDrawIndirect", &head.features.multiDrawIndirect},
		{"samplerAnisotropy", &head.features.samplerAnisotropy},
		{"shaderInt64", &head.features.shaderInt64},
		{"shaderStorageImageWriteWithoutFormat", &head.features.shaderStorageImageWriteWithoutFormat},
		{"bufferDeviceAddress", &v12.bufferDeviceAddress},
		{"uniformBufferStandardLayout", &v12.uniformBufferStandardLayout},
		{"computeFullSubgroups", &v13.computeFullSubgroups},
		{"dynamicRendering", &v13.dynamicRendering},
		{"maintenance4", &v13.maintenance4},
		{"shaderDemoteToHelperInvocation", &v13.shaderDemoteToHelperInvocation},
		{"shaderTerminateInvocation", &v13.shaderTerminateInvocation},
		{"subgroupSizeControl", &v13.subgroupSizeControl},
		{"synchronization2", &v13.synchronization2},
	}, &v12.shaderFloat16
}
