// Package imgui is the viewer's overlay: Dear ImGui behind a small shim, and the
// pass that draws its lists. All measures are in pixels of the window. There is
// one [UI] at a time, on one goroutine.
package imgui

/*
#cgo CXXFLAGS: -I/usr/include/imgui
#cgo LDFLAGS: -l:libimgui.a -l:libstb.a -lm
#include "shim.h"
*/
import "C"

import (
	"image"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/image/font/gofont/goregular"

	"driftview/internal/gpu"
	"driftview/spirv"
)

// vertex is ImDrawVert.
type vertex struct {
	pixel, uv mgl32.Vec2
	color     uint32
}

// UI builds and draws the overlay of one device.
type UI struct {
	device   *gpu.Device
	pipeline *gpu.Pipeline

	fontScope *gpu.Scope
	scale     float32
	// textures holds the font, and then the frame's images.
	textures []gpu.Texture

	listScope         *gpu.Scope
	vertices, indices gpu.Buffer
	batches           []C.Batch
	size              mgl32.Vec2
	texts             [2][]byte
}

// New returns an overlay for targets of the given format. It must be closed.
func New(device *gpu.Device, format gpu.Format) (*UI, error) {
	pipeline, err := device.Pipeline(gpu.PipelineDesc{
		Shaders:  []string{"overlay/overlay.vert", "overlay/overlay.frag"},
		Bindings: map[string]spirv.Kind{"image": spirv.SampledImage}, PushSize: gpu.SizeOf[mgl32.Vec2](),
		Targets: []gpu.Format{format},
		RasterState: gpu.RasterState{
			Streams: []gpu.VertexStream{{Attributes: []gpu.Format{gpu.RG32F, gpu.RG32F, gpu.RGBA8}}}, Blend: gpu.Over,
		},
	})
	if err != nil {
		return nil, err
	}
	C.ui_create()
	return &UI{device: device, pipeline: pipeline, fontScope: device.NewScope(), listScope: device.NewScope()}, nil
}

// Close releases the overlay.
func (u *UI) Close() {
	C.ui_destroy()
	u.fontScope.Release()
	u.listScope.Release()
}

// Input is the state of the window for one frame.
type Input struct {
	Size image.Point
	// Scale is the display's pixels to a nominal one. Text is rasterised for it.
	Scale   float32
	Seconds float32
	Mouse   mgl32.Vec2
	// Buttons is left, right and middle.
	Buttons [3]bool
	Wheel   float32
}

// NewFrame starts a frame, and reports whether the mouse belongs to the overlay.
func (u *UI) NewFrame(input Input) (hasMouse bool, err error) {
	if input.Scale != u.scale {
		if err := u.setScale(input.Scale); err != nil {
			return false, err
		}
	}
	u.textures, u.size = u.textures[:1], mgl32.Vec2{float32(input.Size.X), float32(input.Size.Y)}
	return bool(C.ui_new_frame(C.Input{
		size: point(u.size), mouse: point(input.Mouse), seconds: C.float(max(input.Seconds, 1e-6)), wheel: C.float(input.Wheel),
		buttons: [3]C.bool{C.bool(input.Buttons[0]), C.bool(input.Buttons[1]), C.bool(input.Buttons[2])},
	})), nil
}

func (u *UI) setScale(scale float32) error {
	var width, height C.int
	pixels := C.ui_set_font(unsafe.Pointer(&goregular.TTF[0]), C.int(len(goregular.TTF)), C.float(scale), &width, &height)
	u.fontScope.Release()
	atlas, err := u.fontScope.NewTexture("font", gpu.ImageDesc{Format: gpu.RGBA8, Width: int(width), Height: int(height)},
		unsafe.Slice((*byte)(pixels), 4*width*height))
	if err != nil {
		return err
	}
	font, err := u.device.Texture(atlas, gpu.Sampler{LinearMagnify: true, LinearMinify: true})
	u.textures, u.scale = []gpu.Texture{font}, scale
	return err
}

// EndFrame readies the frame's lists for Draw.
func (u *UI) EndFrame() (err error) {
	counts := C.ui_render()
	vertexBytes, indexBytes := int(counts.vertices+1)*gpu.SizeOf[vertex](), 4*int(counts.indices+1)
	if vertexBytes > u.vertices.Size() || indexBytes > u.indices.Size() {
		u.listScope.Release()
		if u.vertices, err = u.listScope.NewBuffer("overlay vertices", max(2*vertexBytes, 1<<19), gpu.OnHost); err != nil {
			return err
		}
		if u.indices, err = u.listScope.NewBuffer("overlay indices", max(2*indexBytes, 1<<18), gpu.OnHost); err != nil {
			return err
		}
	}
	u.batches = append(u.batches[:0], make([]C.Batch, counts.batches)...)
	C.ui_copy_lists(unsafe.Pointer(&u.vertices.Bytes()[0]), (*C.uint32_t)(unsafe.Pointer(&u.indices.Bytes()[0])), unsafe.SliceData(u.batches))
	return nil
}

// Draw records the frame into a target that is being drawn to.
func (u *UI) Draw(cmd *gpu.Commands, target *gpu.Image) {
	u.size = mgl32.Vec2{float32(target.Width), float32(target.Height)}
	cmd.Use(u.pipeline)
	cmd.Push(gpu.BytesOf(&u.size))
	cmd.BindVertices(0, u.vertices)
	cmd.BindIndices(u.indices)
	for _, batch := range u.batches {
		clip := image.Rect(int(batch.clip[0]), int(batch.clip[1]), int(batch.clip[2]), int(batch.clip[3]))
		if clip = clip.Intersect(image.Rect(0, 0, target.Width, target.Height)); clip.Empty() || batch.indices == 0 {
			continue
		}
		cmd.SetScissor(clip)
		cmd.BindTexture("image", u.textures[batch.texture])
		cmd.DrawIndexed(gpu.IndexedDraw{
			Indices: uint32(batch.indices), FirstIndex: uint32(batch.firstIndex), FirstVertex: int32(batch.firstVertex), Instances: 1,
		})
	}
}
