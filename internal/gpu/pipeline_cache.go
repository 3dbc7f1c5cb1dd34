package gpu

// #include "calls.h"
import "C"

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"sync"
	"unsafe"

	"driftview/internal/wholefile"
	"driftview/spirv"
)

// maxCacheSize makes the file start afresh once old shaders have piled up in it.
const maxCacheSize = 64 << 20

// pipelineCache compiles each pipeline once, and keeps the driver's work in a
// file. That file only saves time, so failing to read or write it is no error.
// It is replaced whole, so any number of processes can share it.
type pipelineCache struct {
	device *Device
	handle C.VkPipelineCache
	path   string
	loaded []byte

	mutex     sync.Mutex
	pipelines map[string]func() (*Pipeline, error)
}

// Pipeline returns the pipeline for desc, compiling it on first use. Calls from
// many goroutines compile side by side.
func (d *Device) Pipeline(desc PipelineDesc) (*Pipeline, error) {
	cache, key := &d.pipelines, fmt.Sprintf("%v %p", desc, spirv.InUse())
	cache.mutex.Lock()
	compile := cache.pipelines[key]
	if compile == nil {
		compile = sync.OnceValues(func() (*Pipeline, error) { return d.newPipeline(desc, cache.handle) })
		cache.pipelines[key] = compile
	}
	cache.mutex.Unlock()
	return compile()
}

func (cache *pipelineCache) open(d *Device, folder string) error {
	cache.device, cache.pipelines = d, map[string]func() (*Pipeline, error){}
	if folder != "" {
		cache.path = filepath.Join(folder, fmt.Sprintf("pipelines-%x", Cast[byte](d.properties.pipelineCacheUUID[:])))
		cache.loaded = readChecked(cache.path)
	}
	var a arena
	defer a.free()
	var handle C.VkPipelineCache
	result := C.CreatePipelineCache(d.device, &C.VkPipelineCacheCreateInfo{
		sType:           C.VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
		initialDataSize: C.size_t(len(cache.loaded)), pInitialData: unsafe.Pointer(place(&a, cache.loaded...)),
	}, nil, &handle)
	cache.handle = handle
	return check("vkCreatePipelineCache", result)
}

// readChecked returns the file without its checksum, or nil if they disagree:
// drivers may crash on damaged data.
func readChecked(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxCacheSize {
		return nil
	}
	file, err := os.ReadFile(path)
	if err != nil || len(file) < 4 || binary.LittleEndian.Uint32(file) != crc32.ChecksumIEEE(file[4:]) {
		return nil
	}
	return file[4:]
}

// SavePipelines writes the pipeline cache's file if there is anything new for it.
func (d *Device) SavePipelines() {
	cache := &d.pipelines
	var size C.size_t
	if cache.path == "" || C.GetPipelineCacheData(d.device, cache.handle, &size, nil) != C.VK_SUCCESS || size == 0 {
		return
	}
	data := make([]byte, size)
	if C.GetPipelineCacheData(d.device, cache.handle, &size, unsafe.Pointer(&data[0])) != C.VK_SUCCESS {
		return
	}
	if data = data[:size]; !bytes.Equal(data, cache.loaded) && os.MkdirAll(filepath.Dir(cache.path), 0o755) == nil {
		_ = wholefile.Write(cache.path, func(w io.Writer) error {
			_, err := w.Write(append(binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(data)), data...))
			return err
		})
		cache.loaded = data
	}
}

func (cache *pipelineCache) close() {
	if cache.handle == nil {
		return
	}
	cache.device.SavePipelines()
	for _, compile := range cache.pipelines {
		if pipeline, err := compile(); err == nil {
			pipeline.destroy(cache.device)
		}
	}
	C.DestroyPipelineCache(cache.device.device, cache.handle, nil)
}
