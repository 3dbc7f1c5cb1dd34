package viewer

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"driftview/internal/app"
	"driftview/lighting"
)

// shortcut is a line of the help, and what its keys do. A line without keys tells of the mouse.
type shortcut struct {
	label, help string
	keys        []glfw.Key
	control     bool
	// anytime lets it work before there is a scene.
	anytime bool
	// act is told which of the keys it was.
	act func(v *viewer, which int)
}

func keys(list ...glfw.Key) []glfw.Key { return list }

func shortcuts() []shortcut {
	return []shortcut{
		{label: "Left drag", help: "Orbit"},
		{label: "Middle or Shift+left drag", help: "Pan"},
		{label: "Wheel", help: "Zoom towards the cursor"},
		{label: "Right drag, with WASD, Q, E", help: "Fly; Shift or the wheel changes the speed"},
		{label: "Double click", help: "Name what is there, and orbit around it"},
		{label: "Drop a file", help: "Open it, or light the scene with an .hdr"},
		{label: "Enter", help: "Reset the camera", keys: keys(glfw.KeyEnter, glfw.KeyKPEnter), act: func(v *viewer, _ int) {
			v.options.Camera = v.home
		}},
		{label: "1, 3, 7", help: "Front, side, top", keys: keys(glfw.Key1, glfw.Key3, glfw.Key7, glfw.KeyKP1, glfw.KeyKP3, glfw.KeyKP7), act: (*viewer).viewAlongAxis},
		{label: "5", help: "Orthographic", keys: keys(glfw.Key5, glfw.KeyKP5), act: func(v *viewer, _ int) {
			r := rigOf(v.stage.Shots[0])
			r.orthographic = !r.orthographic
			v.setRig(r)
		}},
		{label: "Left, Right", help: "The file's previous or next camera", keys: keys(glfw.KeyLeft, glfw.KeyRight), act: (*viewer).stepCamera},
		{label: "U", help: "Try the next axis as up", keys: keys(glfw.KeyU), act: (*viewer).nextUpAxis},
		{label: "M", help: "Next lighting mode", keys: keys(glfw.KeyM), act: func(v *viewer, _ int) {
			mode := &v.options.Config.LightingMode
			*mode = (*mode + 1) % (lighting.Clustered + 1)
			v.notify("Lighting mode: " + mode.String())
		}},
		{label: "V", help: "Split view of two lighting modes", keys: keys(glfw.KeyV), act: func(v *viewer, _ int) { v.split = !v.split }},
		{label: "Space", help: "Play or pause", keys: keys(glfw.KeySpace), act: func(v *viewer, _ int) { v.playing = !v.playing && v.stage.Renderer.Animated() }},
		{label: "F12", help: "Save a screenshot", keys: keys(glfw.KeyF12), act: func(v *viewer, _ int) { v.saveScreenshot() }},
		{label: "Ctrl+S", help: "Save the view as a scene file", keys: keys(glfw.KeyS), control: true, act: func(v *viewer, _ int) { v.saveScene() }},
		{label: "P", help: "Print and copy the render command", keys: keys(glfw.KeyP), act: func(v *viewer, _ int) { v.printCommand() }},
		{label: "R", help: "Reload", keys: keys(glfw.KeyR), anytime: true, act: func(v *viewer, _ int) { v.reload() }},
		{label: "Tab", help: "Show or hide the panel", keys: keys(glfw.KeyTab), anytime: true, act: func(v *viewer, _ int) { v.overlay.showPanel = !v.overlay.showPanel }},
		{label: "Esc", help: "Close messages and this help", keys: keys(glfw.KeyEscape), anytime: true, act: func(v *viewer, _ int) {
			v.overlay.showHelp, v.overlay.problem, v.overlay.noticeEnds = false, "", time.Time{}
		}},
		{label: "H", help: "This help", keys: keys(glfw.KeyH), anytime: true, act: func(v *viewer, _ int) { v.overlay.showHelp = !v.overlay.showHelp }},
		{label: "Ctrl+Q", help: "Quit", keys: keys(glfw.KeyQ), control: true, anytime: true, act: func(v *viewer, _ int) { v.window.SetShouldClose(true) }},
	}
}

// handleKeys takes one key a frame, so that each acts on what the one before has done.
func (v *viewer) handleKeys() {
	w := v.window
	if len(w.keys) == 0 {
		return
	}
	stroke := w.keys[0]
	w.keys, w.disturbed, v.lastInput = w.keys[1:], true, time.Now()
	for _, s := range shortcuts() {
		if which := slices.Index(s.keys, stroke.key); which >= 0 && s.control == stroke.control && (s.anytime || v.stage != nil) {
			s.act(v, which)
		}
	}
}

func (v *viewer) viewAlongAxis(which int) {
	camera := app.CameraOptions{
		File: v.options.Camera.File, Index: app.Optional[int]{Value: app.NoCamera, Given: true}, Orthographic: v.stage.Shots[0].View.Orthographic,
	}
	switch which % 3 {
	case 1:
		camera.AzimuthAngle = 90
	case 2:
		camera.ElevationAngle = 90
	}
	v.options.Camera = camera
}

func (v *viewer) stepCamera(which int) {
	cameras := v.stage.Scene.Cameras
	if len(cameras) == 0 {
		v.notify("The scene has no cameras")
		return
	}
	if index := v.options.Camera.Index.Value; index != app.NoCamera {
		v.overlay.cameraIndex = index + 2*which - 1
	}
	index := (v.overlay.cameraIndex + len(cameras)) % len(cameras)
	v.overlay.cameraIndex = index
	v.options.Camera = app.CameraOptions{File: v.options.Camera.File, Index: app.Optional[int]{Value: index, Given: true}}
	v.notify(strings.TrimSpace(fmt.Sprintf("Camera %d of %d %s", index+1, len(cameras), cameras[index].Name)))
}

func (v *viewer) nextUpAxis(int) {
	axes := []string{"+Y", "-Y", "+Z", "-Z", "+X", "-X"}
	current := slices.IndexFunc(axes, func(axis string) bool {
		var o app.Options
		return o.Set("up", axis) == nil && o.Up.Value.Dot(v.stage.FromFile.Row(1).Vec3()) > 0.7
	})
	settings := v.userSettings()
	for flag := range settings {
		if strings.HasPrefix(flag, "camera-") || flag == "light-frame" {
			delete(settings, flag)
		}
	}
	settings["up"] = axes[(current+1)%len(axes)]
	v.open(v.inputs, settings)
	v.notify("Up is " + settings["up"])
}
