package imgui

// #include "shim.h"
import "C"

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/gpu"
)

// Color is 0xAABBGGRR.
type Color uint32

// The overlay's colours.
const (
	White  Color = 0xffffffff
	Dim    Color = 0xff9a9490
	Accent Color = 0xff47a8f2
	Alarm  Color = 0xff7878ff
)

// RGB is an opaque colour.
func RGB(c [3]uint8) Color { return 0xff<<24 | Color(c[2])<<16 | Color(c[1])<<8 | Color(c[0]) }

func point(p mgl32.Vec2) C.Point { return C.Point{C.float(p[0]), C.float(p[1])} }

// cText is good until the next call with the same slot.
func (u *UI) cText(slot int, text string) *C.char {
	u.texts[slot] = append(append(u.texts[slot][:0], text...), 0, 0)
	return (*C.char)(unsafe.Pointer(&u.texts[slot][0]))
}

// Box is where a window goes. It is as large as its contents, unless told otherwise.
type Box struct {
	// Pivot is the part of the box, from 0 to 1 on each axis, that lies at At.
	At, Pivot        mgl32.Vec2
	Width, MaxHeight float32
	// Passive lets the mouse through.
	Passive bool
}

// Window shows a box, which contents fills with widgets.
func (u *UI) Window(name string, box Box, contents func()) {
	C.ui_begin(u.cText(0, name), point(box.At), point(box.Pivot), point(mgl32.Vec2{box.Width, box.MaxHeight}), C.bool(box.Passive))
	defer C.ui_end()
	contents()
}

// Section is a heading that folds. It reports whether its widgets should follow.
func (u *UI) Section(label string, startsOpen bool) bool {
	return bool(C.ui_section(u.cText(0, label), C.bool(startsOpen)))
}

// Text wraps at a distance from the box's left edge, or at its right edge if that is
// zero, or not at all if it is negative.
func (u *UI) Text(text string, color Color, wrap float32) {
	C.ui_text(u.cText(0, text), C.uint32_t(color), C.float(wrap))
}

// Row is a name, and its value from a column on.
func (u *UI) Row(name, value string, column float32) {
	C.ui_row(u.cText(0, name), u.cText(1, value), C.float(column))
}

// Swatch is a patch of colour before the next widget.
func (*UI) Swatch(color Color) { C.ui_swatch(C.uint32_t(color)) }

// SameLine puts the next widget beside the last.
func (*UI) SameLine() { C.ui_same_line() }

// Tooltip explains the last widget while the mouse rests on it.
func (u *UI) Tooltip(text string) { C.ui_tooltip(u.cText(0, text)) }

// Button reports a click. The widgets after it report a change of their value.
func (u *UI) Button(label string) bool { return bool(C.ui_button(u.cText(0, label))) }

// Checkbox edits a flag.
func (u *UI) Checkbox(label string, value *bool) bool {
	return bool(C.ui_checkbox(u.cText(0, label), (*C.bool)(value)))
}

// Combo edits a choice among items.
func (u *UI) Combo(label string, value *string, items []string) bool {
	index := C.int(slices.Index(items, *value))
	changed := bool(C.ui_combo(u.cText(0, label), &index, u.cText(1, strings.Join(items, "\x00"))))
	if changed {
		*value = items[index]
	}
	return changed
}

// Range is a slider's ends, and the printf format that its value is rounded to.
type Range struct {
	Low, High   float32
	Format      string
	Logarithmic bool
}

// Slider edits a number within a range.
func (u *UI) Slider(label string, value *float32, r Range) bool {
	return bool(C.ui_slider(u.cText(0, label), (*C.float)(value), C.float(r.Low), C.float(r.High), u.cText(1, r.Format), C.bool(r.Logarithmic)))
}

// Drag edits numbers by speed for each pixel that the mouse moves.
func (u *UI) Drag(label string, values []float32, speed, low, high float32) bool {
	return bool(C.ui_drag(u.cText(0, label), (*C.float)(&values[0]), C.int(len(values)), C.float(speed), C.float(low), C.float(high)))
}

// ColorPicker edits three channels from 0 to 1.
func (u *UI) ColorPicker(label string, rgb []float32) bool {
	return bool(C.ui_color(u.cText(0, label), (*C.float)(&rgb[:3][0])))
}

// Progress is a bar that is filled to share.
func (u *UI) Progress(share, width float32, label string) {
	C.ui_progress(C.float(share), C.float(width), u.cText(0, label))
}

// Plot draws a ring of values, from the one at first.
func (u *UI) Plot(values []float32, first int, label string) {
	C.ui_plot((*C.float)(&values[0]), C.int(len(values)), C.int(first), u.cText(0, label))
}

// DrawImage shows, behind all windows, the columns from left to right of an image that has the window's size.
func (u *UI) DrawImage(picture *gpu.Image, left, right float32) error {
	texture, err := u.device.Texture(picture, gpu.Sampler{})
	low, high := mgl32.Vec2{left, 0}, mgl32.Vec2{right, u.size.Y()}
	C.ui_draw_image(C.uint32_t(len(u.textures)), point(low), point(high), point(mgl32.Vec2{left / u.size.X(), 0}), point(mgl32.Vec2{right / u.size.X(), 1}))
	u.textures = append(u.textures, texture)
	return err
}

// DrawBox fills a rectangle behind all windows.
func (*UI) DrawBox(low, high mgl32.Vec2, color Color) {
	C.ui_draw_box(point(low), point(high), C.uint32_t(color))
}

// DrawRing draws a circle behind all windows.
func (*UI) DrawRing(center mgl32.Vec2, radius float32, color Color) {
	C.ui_draw_ring(point(center), C.float(radius), C.uint32_t(color))
}
