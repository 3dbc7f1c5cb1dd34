package gpu_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftview/internal/gpu"
	"driftview/internal/gpu/gputest"
	"driftview/spirv"
)

func scalePipeline() gpu.PipelineDesc {
	return gpu.PipelineDesc{
		Shaders:   []string{"selftest/scale.comp"},
		Constants: []uint32{7},
		Bindings:  map[string]spirv.Kind{"Source": spirv.StorageBuffer, "Target": spirv.StorageBuffer},
		PushSize:  8,
	}
}

func scale(cmd *gpu.Commands, pipeline *gpu.Pipeline, target, source gpu.Buffer, factor uint32) {
	count := source.Size() / 4
	cmd.Use(pipeline)
	cmd.BindBuffer("Source", source)
	cmd.BindBuffer("Target", target)
	cmd.Push(gpu.Bytes([]uint32{uint32(count), factor}))
	cmd.Dispatch(gpu.DivCeil(count, 64), 1, 1)
}

func TestUploadComputeAndReadBack(t *testing.T) {
	scope := gputest.NewScope(t)
	values := make([]uint32, gpu.StagingSize/4+1000) // more than one staging slot holds
	for i := range values {
		values[i] = uint32(i)
	}
	source := gputest.Must(scope.NewBufferWith("source", gpu.Bytes(values)))
	target := gputest.Must(scope.NewBuffer("target", source.Size(), gpu.OnHost))
	pipeline := gputest.Must(scope.Device().Pipeline(scalePipeline()))
	if err := scope.Device().Run(func(cmd *gpu.Commands) { scale(cmd, pipeline, target, source, 3) }); err != nil {
		t.Fatal(err)
	}
	for i, got := range gpu.Cast[uint32](target.Bytes()) {
		if want := uint32(3*i + 7); got != want {
			t.Fatalf("value %d is %d, want %d", i, got, want)
		}
	}
}

// Every other GPU test is only as good as this one: it proves that hazards are seen.
func TestValidationSeesAMissingBarrier(t *testing.T) {
	scope := gputest.NewScope(t)
	var buffers [3]gpu.Buffer
	for i := range buffers {
		buffers[i] = gputest.Must(scope.NewBuffer("words", 256, gpu.OnDevice))
	}
	pipeline := gputest.Must(scope.Device().Pipeline(scalePipeline()))
	run := func(before gpu.Access) error {
		return scope.Device().Run(func(cmd *gpu.Commands) {
			scale(cmd, pipeline, buffers[1], buffers[0], 1)
			cmd.Barrier(before, gpu.ComputeRead, nil)
			scale(cmd, pipeline, buffers[2], buffers[1], 1)
		})
	}
	if err := run(gpu.ComputeWrite); err != nil {
		t.Errorf("with the barrier: %v", err)
	}
	if err := run(0); !errors.Is(err, gpu.ErrValidation) || !strings.Contains(err.Error(), "SYNC-HAZARD-READ") {
		t.Errorf("without the barrier: got %v, want a read-after-write hazard", err)
	}
}

func TestPipelineIsCheckedAgainstItsShader(t *testing.T) {
	device := gputest.Open(t)
	for want, spoil := range map[string]func(*gpu.PipelineDesc){
		"needs Source as storage buffer but is given nothing":       func(d *gpu.PipelineDesc) { delete(d.Bindings, "Source") },
		"needs Target as storage buffer but is given storage image": func(d *gpu.PipelineDesc) { d.Bindings["Target"] = spirv.StorageImage },
		"does not use [Extra]":            func(d *gpu.PipelineDesc) { d.Bindings["Extra"] = spirv.StorageBuffer },
		"needs 8 bytes of push constants": func(d *gpu.PipelineDesc) { d.PushSize = 12 },
		"no shader nothing.comp":          func(d *gpu.PipelineDesc) { d.Shaders[0] = "nothing.comp" },
	} {
		desc := scalePipeline()
		spoil(&desc)
		if _, err := device.Pipeline(desc); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTextureLargerThanStagingArrivesWhole(t *testing.T) {
	scope := gputest.NewScope(t)
	desc := gpu.ImageDesc{Format: gpu.RGBA8, Width: 1031, Height: 777, Levels: gpu.FullMipChain(1031, 777)}
	texels := make([]byte, 4*desc.Width*desc.Height)
	_, _ = rand.NewChaCha8([32]byte{}).Read(texels)
	image := gputest.Must(scope.NewTexture("noise", desc, texels))
	target := gputest.Must(scope.NewBuffer("target", len(texels), gpu.OnHost))
	if err := scope.Device().ReadImage(target, image); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(target.Bytes(), texels) {
		t.Error("the texels came back changed")
	}
}

func TestReleaseReturnsAllMemory(t *testing.T) {
	scope := gputest.NewScope(t)
	buffer := gputest.Must(scope.NewBuffer("buffer", 1<<20, gpu.OnDevice))
	gputest.Must(0, scope.Device().Upload(buffer, func([]byte) {}))
	gputest.Must(scope.NewImage("image", gpu.ImageDesc{Format: gpu.RGBA8, Width: 512, Height: 512}))
	if used := scope.Device().BytesInUse(); used < 2<<20 {
		t.Errorf("%d bytes in use, want at least 2 MiB", used)
	}
	scope.Release()
	if used := scope.Device().BytesInUse(); used != 0 {
		t.Errorf("%d bytes in use after release", used)
	}
}

func TestDamagedPipelineCacheIsRebuilt(t *testing.T) {
	folder := t.TempDir()
	openAndClose := func() (path string, contents []byte) {
		device := gputest.Must(gpu.Open(gpu.Options{Validate: true, CacheFolder: folder}))
		gputest.Must(device.Pipeline(scalePipeline()))
		if err := device.Close(); err != nil {
			t.Fatal(err)
		}
		files := gputest.Must(filepath.Glob(filepath.Join(folder, "*")))
		if len(files) != 1 {
			t.Fatalf("the cache folder holds %v, want one file", files)
		}
		return files[0], gputest.Must(os.ReadFile(files[0]))
	}
	path, good := openAndClose()
	if err := os.WriteFile(path, good[:len(good)/2], 0o644); err != nil {
		t.Fatal(err)
	}
	// A driver need not write the same bytes twice, nor as many.
	if _, rebuilt := openAndClose(); len(rebuilt) <= len(good)/2 || binary.LittleEndian.Uint32(rebuilt) != crc32.ChecksumIEEE(rebuilt[4:]) {
		t.Errorf("the cache of %d bytes is still damaged, at %d", len(good), len(rebuilt))
	}
}

func TestChoose(t *testing.T) {
	adapters := []gpu.Adapter{
		{Index: 0, Name: "llvmpipe", Kind: gpu.Software},
		{Index: 1, Name: "Old Card 9", Kind: gpu.Discrete, Lacks: "Vulkan 1.3"},
		{Index: 2, Name: "Laptop Graphics", Kind: gpu.Integrated},
		{Index: 3, Name: "Card 4090", Kind: gpu.Discrete},
	}
	for wanted, want := range map[string]string{
		"": "Card 4090", "0": "llvmpipe", "LAPTOP": "Laptop Graphics", "4090": "Card 4090", "card": "Card 4090",
		"1": "Old Card 9 lacks Vulkan 1.3", "9": "no device matches", "other": "no device matches",
	} {
		adapter, err := gpu.Choose(adapters, wanted)
		got := adapter.Name
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("Choose(%q) gives %q, want %q", wanted, got, want)
		}
	}
}
