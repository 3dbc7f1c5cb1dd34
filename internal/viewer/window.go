package viewer

import (
	"errors"
	"image"
	"io"
	"log"
	"time"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/gpu"
)

var errNoDisplay = errors.New("there is no display to open a window on: `driftview render INPUT -o OUT.png` draws without one")

// window is the GLFW window and the events that have come from it.
type window struct {
	*glfw.Window
	mouseEvents []mouseEvent
	keys        []keystroke
	dropped     []string
	wheel       float32
	// disturbed tells that anything at all has happened.
	disturbed bool
}

// mouseEvent is a move, or a change of one button.
type mouseEvent struct {
	at             mgl32.Vec2
	isButton, down bool
	button         glfw.MouseButton
	shift          bool
	time           time.Time
}

type keystroke struct {
	key     glfw.Key
	control bool
}

// openWindow must be called, like all that follows, on one locked thread.
func openWindow(size image.Point, exactSize bool) (w *window, err error) {
	// Without a display glfw.Init logs and returns nil, and the next call panics.
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	defer func() {
		if cause := recover(); cause != nil {
			if _, fromGLFW := cause.(*glfw.Error); !fromGLFW {
				panic(cause)
			}
			err = errNoDisplay
		}
	}()
	if glfw.Init() != nil {
		return nil, errNoDisplay
	}
	glfw.WindowHint(glfw.ClientAPI, glfw.NoAPI)
	glfw.WindowHintString(glfw.X11ClassName, "driftview")
	glfw.WindowHintString(glfw.X11InstanceName, "driftview")
	if !exactSize {
		glfw.WindowHint(glfw.ScaleToMonitor, glfw.True)
	}
	handle, err := glfw.CreateWindow(size.X, size.Y, "driftview", nil, nil)
	if err != nil {
		glfw.Terminate()
		return nil, err
	}
	w = &window{Window: handle}
	w.listen()
	return w, nil
}

func (w *window) listen() {
	var cursor mgl32.Vec2
	w.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) {
		cursor = mgl32.Vec2{float32(x), float32(y)}
		w.mouseEvents = append(w.mouseEvents, mouseEvent{at: cursor})
	})
	w.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, mods glfw.ModifierKey) {
		if button <= glfw.MouseButtonMiddle {
			w.mouseEvents = append(w.mouseEvents, mouseEvent{
				at: cursor, isButton: true, down: action == glfw.Press, button: button, shift: mods&glfw.ModShift != 0, time: time.Now(),
			})
		}
	})
	w.SetScrollCallback(func(_ *glfw.Window, _, y float64) { w.wheel, w.disturbed = w.wheel+float32(y), true })
	w.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, scancode int, action glfw.Action, mods glfw.ModifierKey) {
		// GLFW's keys are places on a US keyboard, but a shortcut goes by its letter.
		if name := glfw.GetKeyName(key, scancode); len(name) == 1 && 'a' <= name[0] && name[0] <= 'z' {
			key = glfw.KeyA + glfw.Key(name[0]-'a')
		}
		if w.disturbed = true; action == glfw.Press && key < glfw.KeyLeftShift { // the modifiers come last
			w.keys = append(w.keys, keystroke{key, mods&glfw.ModControl != 0})
		}
	})
	w.SetDropCallback(func(_ *glfw.Window, paths []string) { w.dropped, w.disturbed = paths, true })
	w.SetRefreshCallback(func(*glfw.Window) { w.disturbed = true })
	w.SetFramebufferSizeCallback(func(*glfw.Window, int, int) { w.disturbed = true })
	w.SetIconifyCallback(func(*glfw.Window, bool) { w.disturbed = true })
}

func (w *window) close() {
	w.Destroy()
	glfw.Terminate()
}

func (w *window) native() gpu.Window {
	return gpu.Window{Display: unsafe.Pointer(glfw.GetX11Display()), ID: uint64(w.GetX11Window())}
}

// size is zero while the window is minimised.
func (w *window) size() image.Point {
	if w.GetAttrib(glfw.Iconified) == glfw.True {
		return image.Point{}
	}
	return image.Pt(w.GetFramebufferSize())
}

// nextMouseEvents takes the moves that have come, or else one change of a button, so that
// the overlay sees every click where it happened however long a frame takes.
func (w *window) nextMouseEvents() (events []mouseEvent) {
	count := min(len(w.mouseEvents), 1)
	for count < len(w.mouseEvents) && !w.mouseEvents[0].isButton && !w.mouseEvents[count].isButton {
		count++
	}
	events, w.mouseEvents = w.mouseEvents[:count], w.mouseEvents[count:]
	return events
}
