// Stands in for the Vulkan loader, and makes the real device look worse than it is:
//
//	FAULT_HEAP=N     reports a memory of N MiB
//	FAULT_MEMORY=N   refuses to hold more than N MiB
//	FAULT_SUBMITS=N  is lost after N submissions
//	FAULT_FEATURE=1  lacks multiDrawIndirect
//
// REAL_LOADER is defined by the test that compiles this.
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

#define MAX_BLOCKS 4096

static PFN_vkAllocateMemory realAllocateMemory;
static PFN_vkFreeMemory realFreeMemory;
static PFN_vkQueueSubmit realQueueSubmit;
static PFN_vkGetPhysicalDeviceMemoryProperties realGetPhysicalDeviceMemoryProperties;
static PFN_vkGetPhysicalDeviceFeatures2 realGetPhysicalDeviceFeatures2;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct { VkDeviceMemory handle; VkDeviceSize size; } blocks[MAX_BLOCKS];
static VkDeviceSize held, submissions;

static VkDeviceSize setting(const char* name, VkDeviceSize unit, VkDeviceSize otherwise) {
	const char* text = getenv(name);
	return text && *text ? atoll(text) * unit : otherwise;
}

static int blockOf(VkDeviceMemory handle) {
	for (int i = 0; i < MAX_BLOCKS; i++) {
		if (blocks[i].handle == handle) return i;
	}
	abort();
}

static VkResult faultyAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
	pthread_mutex_lock(&mutex);
	VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
	if (held + info->allocationSize <= setting("FAULT_MEMORY", 1 << 20, UINT64_MAX)) {
		result = realAllocateMemory(device, info, callbacks, memory);
	}
	if (result == VK_SUCCESS) {
		int i = blockOf(VK_NULL_HANDLE);
		blocks[i].handle = *memory;
		held += blocks[i].size = info->allocationSize;
	}
	pthread_mutex_unlock(&mutex);
	return result;
}

static void faultyFreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* callbacks) {
	pthread_mutex_lock(&mutex);
	int i = blockOf(memory);
	blocks[i].handle = VK_NULL_HANDLE;
	held -= blocks[i].size;
	realFreeMemory(device, memory, callbacks);
	pthread_mutex_unlock(&mutex);
}

static VkResult faultyQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo* submits, VkFence fence) {
	if (submissions++ >= setting("FAULT_SUBMITS", 1, UINT64_MAX)) return VK_ERROR_DEVICE_LOST;
	return realQueueSubmit(queue, count, submits, fence);
}

static void faultyGetPhysicalDeviceMemoryProperties(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties* memory) {
	realGetPhysicalDeviceMemoryProperties(device, memory);
	for (uint32_t i = 0; i < memory->memoryHeapCount; i++) {
		memory->memoryHeaps[i].size = setting("FAULT_HEAP", 1 << 20, memory->memoryHeaps[i].size);
	}
}

static void faultyGetPhysicalDeviceFeatures2(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* features) {
	realGetPhysicalDeviceFeatures2(device, features);
	features->features.multiDrawIndirect &= !setting("FAULT_FEATURE", 1, 0);
}

#define REPLACE(call) \
	if (found && strcmp(name, "vk" #call) == 0) { \
		real##call = (PFN_vk##call)found; \
		return (PFN_vkVoidFunction)faulty##call; \
	}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
	PFN_vkGetInstanceProcAddr find = (PFN_vkGetInstanceProcAddr)dlsym(dlopen(REAL_LOADER, RTLD_NOW), "vkGetInstanceProcAddr");
	PFN_vkVoidFunction found = find(instance, name);
	REPLACE(AllocateMemory)
	REPLACE(FreeMemory)
	REPLACE(QueueSubmit)
	REPLACE(GetPhysicalDeviceMemoryProperties)
	REPLACE(GetPhysicalDeviceFeatures2)
	return found;
}
