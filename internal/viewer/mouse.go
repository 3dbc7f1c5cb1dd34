package viewer

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/parallel"
	"driftview/internal/viewer/imgui"
	"driftview/scenes"
)

const (
	// Degrees for a drag across the window's height.
	orbitRate, lookRate = 200, 90
	zoomPerNotch        = 0.87
	doubleClickTime     = 400 * time.Millisecond
	// grabDistance is how near, in nominal pixels, a click must be to the divider or to the click before.
	grabDistance = 6
)

// drag is what a held button is doing.
type drag uint8

const (
	idle drag = iota
	orbiting
	panning
	flying
	dividing
)

type mouse struct {
	at        mgl32.Vec2
	buttons   [3]bool
	drag      drag
	lastClick mouseEvent
	// overOverlay tells that the mouse belongs to the overlay.
	overOverlay bool
	// flyNotches is how far the wheel has changed the speed of flight.
	flyNotches float32
}

// interact starts the overlay's frame, and turns the window's events into changes of the options.
func (v *viewer) interact(seconds float32) (err error) {
	m, w := &v.mouse, v.window
	events, from := w.nextMouseEvents(), m.at
	for _, event := range events {
		if m.at = event.at; event.isButton {
			m.buttons[event.button], v.lastInput = event.down, time.Now()
		}
	}
	v.overlay.scale, _ = w.GetContentScale()
	input := imgui.Input{Size: v.size, Scale: v.overlay.scale, Seconds: seconds, Mouse: m.at, Buttons: m.buttons}
	// The wheel and the keys wait for the mouse events that came with them.
	caughtUp := len(w.mouseEvents) == 0
	if caughtUp {
		input.Wheel, w.wheel = w.wheel, 0
	}
	if m.overOverlay, err = v.ui.NewFrame(input); err != nil {
		return err
	}
	if m.overOverlay && (m.at != from || input.Wheel != 0) {
		v.lastInput = time.Now()
	}
	if v.stage != nil {
		if len(events) > 0 && events[0].isButton {
			err = v.click(events[0])
		}
		v.steer(m.at.Sub(from), input.Wheel, seconds)
		if v.playing {
			v.options.Time += float64(seconds)
		}
	}
	if caughtUp {
		v.handleKeys()
	}
	if w.dropped != nil {
		v.drop(w.dropped)
		w.dropped = nil
	}
	if v.overlay.showPanel {
		v.buildPanel()
	}
	return v.survive(err)
}

func (v *viewer) click(event mouseEvent) error {
	m, reach := &v.mouse, grabDistance*v.overlay.scale
	m.drag = idle
	switch {
	case !event.down || m.overOverlay:
	case event.button == glfw.MouseButtonRight:
		m.drag = flying
	case event.button == glfw.MouseButtonMiddle || event.shift:
		m.drag = panning
	case v.split && mgl32.Abs(event.at.X()-v.dividerX()) < 2*reach:
		m.drag = dividing
	case event.time.Sub(m.lastClick.time) < doubleClickTime && event.at.Sub(m.lastClick.at).Len() < reach:
		m.lastClick = mouseEvent{}
		return v.pick(event.at)
	default:
		m.drag, m.lastClick = orbiting, event
	}
	return nil
}

func (v *viewer) dividerX() float32 { return float32(int(v.divider * float32(v.size.X))) }

// steer moves the camera for a move of the mouse, a turn of the wheel, and the keys that are held.
func (v *viewer) steer(moved mgl32.Vec2, wheel, seconds float32) {
	m, height := &v.mouse, float32(v.size.Y)
	r := rigOf(v.stage.Shots[0])
	before, by := r, moved.Mul(1/height)
	switch {
	case moved == mgl32.Vec2{}:
	case m.drag == orbiting:
		r.turn(r.focus, -orbitRate*by.X(), orbitRate*by.Y())
	case m.drag == flying:
		r.turn(r.camera.Position, -lookRate*by.X(), lookRate*by.Y())
	case m.drag == panning:
		r.pan(by)
	case m.drag == dividing:
		v.divider, v.lastInput = mgl32.Clamp(m.at.X()/float32(v.size.X), 0.02, 0.98), time.Now()
	}
	switch {
	case m.drag == flying:
		m.flyNotches += wheel
		v.fly(&r, seconds)
	case wheel != 0 && !m.overOverlay:
		r.zoom(zoomFactor(wheel), m.at.Sub(mgl32.Vec2{float32(v.size.X) / 2, height / 2}).Mul(1/height))
	}
	if r != before {
		v.setRig(r)
	}
}

func zoomFactor(notches float32) float32 { return float32(math.Pow(zoomPerNotch, float64(notches))) }

func (v *viewer) fly(r *rig, seconds float32) {
	held := func(key glfw.Key) float32 { return float32(v.window.GetKey(key)) }
	step := 0.4 * v.stage.Subject.Radius() * seconds * (1 + 3*held(glfw.KeyLeftShift)) / zoomFactor(v.mouse.flyNotches)
	r.move(step*(held(glfw.KeyD)-held(glfw.KeyA)), step*(held(glfw.KeyE)-held(glfw.KeyQ)), step*(held(glfw.KeyW)-held(glfw.KeyS)))
}

func (v *viewer) setRig(r rig) {
	file := v.options.Camera.File
	v.options.Camera = r.options(v.stage.FromFile)
	v.options.Camera.File, v.lastInput = file, time.Now()
}

// pickReach is how near to a thin line a click must be, in nominal pixels.
const pickReach = 3

// pick names what is under the cursor, and makes it the point that the camera turns around.
func (v *viewer) pick(at mgl32.Vec2) error {
	shot, scene := v.stage.Shots[0], v.stage.Scene
	origin := shot.View.Unproject(at.X(), at.Y(), 0)
	direction := shot.View.Unproject(at.X(), at.Y(), v.stage.Subject.Radius()+shot.View.Position.Len()).Sub(origin).Normalize()
	ray, reach := scenes.Ray{Origin: origin, Direction: direction}, pickReach*v.overlay.scale/shot.View.Fy
	if shot.View.Orthographic {
		ray.Reach = reach
	} else {
		ray.Spread = reach
	}
	var hit scenes.Hit
	var found bool
	if err := parallel.CatchFaults(func() error {
		hit, found = scene.Posed(v.options.Time).Pick(ray, v.stage.Config.SplatStyle)
		return nil
	}); err != nil {
		return err
	}
	if !found {
		v.notify("Nothing is there")
		return nil
	}
	point, r := origin.Add(direction.Mul(hit.Distance)), rigOf(shot)
	r.centerOn(point)
	v.setRig(r)

	var name string
	if hit.Instance < 0 {
		name = fmt.Sprintf("%s of %s", scene.Splats[hit.Object].Cloud.Describe(hit.Splat), cmp.Or(scene.Splats[hit.Object].Name, fmt.Sprint("splat object ", hit.Object)))
	} else {
		instance := scene.Instances[hit.Instance]
		if name = cmp.Or(instance.Name, fmt.Sprint("mesh ", hit.Instance)); instance.Material.Name != "" {
			name += ", material " + instance.Material.Name
		}
	}
	v.report(fmt.Sprintf("Picked %s at %.4g", name, mgl32.TransformCoordinate(point, v.stage.FromFile.Transpose())))
	return nil
}
