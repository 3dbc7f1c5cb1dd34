package splats

import (
	"unsafe"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/spirv"
)

// blendBatch is the push constants of splats/tile.glsl.
type blendBatch struct {
	first uint32
	veils spirv.SplatVeils
}

// addBlend adds a pass for each batch of the lists.
func (f *Frame) addBlend(d *drawing, wide bool, schedule, launches framegraph.Buffer, sorted addressed) {
	shader, images := f.blendShader(d)
	bind := images.With(framegraph.Bindings{"CameraBlock": f.camera, "TablesBlock": f.tablesBlock, "Schedule": schedule})
	for first := uint32(0); first < f.tables.MaxLength; first += f.tables.BatchLength {
		batch := &blendBatch{first: first}
		f.graph.Compute(framegraph.Compute{
			Name: "blend tiles", Shader: "splats/blend_" + shader + ".comp",
			Constants: []uint32{bit(f.set.device.LanesInStep), bit(first > 0), bit(wide), uint32(d.features)},
			Bind:      bind, Push: gpu.BytesOf(batch), Uses: append(f.layerUses(d, read, &batch.veils), sorted.use(read)),
			Indirect: launches.Slice(int(unsafe.Offsetof(spirv.SplatLaunches{}.BlendGroups)), gpu.SizeOf[[3]uint32]()),
		})
	}
}

// blendShader chooses the leanest blend that will do, and binds its images.
func (f *Frame) blendShader(d *drawing) (string, framegraph.Bindings) {
	name, bind := "float", framegraph.Bindings{"meshDepth": f.depthOrBlank(d.MeshDepth), "glassDepth": f.depthOrBlank(d.GlassDepth)}
	if f.set.device.HalfFloats {
		name = "half"
	}
	for _, layer := range d.layers() {
		if layer.used {
			bind[layer.name+"Layer"] = *layer.image
		}
	}
	if !d.features.styled() {
		if d.features.Relit() {
			name += "_relit"
		}
		return name, bind
	}

	// One texel stands in for each image that is not used.
	for _, layer := range d.layers() {
		if !layer.used {
			bind[layer.name+"Layer"] = f.graph.Image("no "+layer.name, layer.format, 1, 1)
		}
	}
	width, height := 1, 1
	if d.features.unsorted() && !d.features.Emits() {
		width, height = f.width, f.height
	}
	bind["nearestSoFar"] = f.graph.Image("nearest splat", gpu.RGBA32Uint, width, height)
	return "styled", bind
}
