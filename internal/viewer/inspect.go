package viewer

import (
	"cmp"
	"fmt"
	"image"
	"time"

	"driftview/internal/app"
	"driftview/internal/viewer/imgui"
	"driftview/scenes"
)

// valueColumn is where the values of the panel's rows start, in nominal pixels.
const valueColumn = 160

func (p panel) row(name, format string, args ...any) {
	p.ui.Row(name, fmt.Sprintf(format, args...), valueColumn*p.overlay.scale)
}

// luxProbe is the last reading under the cursor.
type luxProbe struct {
	known bool
	at    image.Point
	lux   float64
	taken time.Time
}

// luxInterval spaces the readings while the mouse moves, since each draws a frame of one pixel.
const luxInterval = 50 * time.Millisecond

func (p panel) lux() {
	probe, at := &p.overlay.lux, image.Pt(int(p.mouse.at.X()), int(p.mouse.at.Y()))
	view := p.stage.Shots[0].View
	wanted := (!probe.known || probe.at != at) && !p.mouse.overOverlay && p.mouse.drag == idle && (p.panes[0].done || !p.panes[0].isSlow()) && at.In(image.Rect(0, 0, view.Width, view.Height))
	switch {
	case !wanted:
	case time.Since(probe.taken) < luxInterval:
		p.framesOwed = settleFrames
	default:
		lux, err := p.stage.Renderer.LuxAt(p.stage.Config, view, at)
		*probe = luxProbe{known: true, at: at, lux: lux, taken: time.Now()}
		if err != nil {
			p.afterFrame = append(p.afterFrame, func() error { return err })
		}
	}
	p.row("under the cursor", "%s lux", app.Rounded(probe.lux, 3))
	p.ui.Tooltip("Illuminance on the mesh under the cursor. It is direct light only.")
}

func (p panel) oneLight() {
	o, ui, lights := &p.overlay, p.ui, p.stage.Scene.Lights
	o.marksLight = true
	number := float32(min(o.selectedLight, len(lights)-1))
	ui.Slider("number", &number, imgui.Range{High: float32(len(lights) - 1), Format: "%.0f"})
	o.selectedLight = int(number)
	if ui.Button("Nearest to the focus") {
		focus := p.stage.Shots[0].Focus
		distance := func(index int) float32 { return lights[index].PositionAt(p.options.Time).Sub(focus).LenSqr() }
		for index := range lights {
			if lights[index].Kind != scenes.DirectionalLight && distance(index) < distance(o.selectedLight) {
				o.selectedLight = index
			}
		}
	}
	ui.Tooltip("Double click a surface first, to put the focus there.")

	light := lights[o.selectedLight]
	kind := [...]string{scenes.PointLight: "point", scenes.SpotLight: "spot", scenes.DirectionalLight: "directional"}[light.Kind]
	p.row(kind, "%s", cmp.Or(app.OneLine(light.Name), "unnamed"))
	fields, step := app.LightFields(&light), p.stage.Subject.Radius()/500
	edit := func(key string, changed bool) {
		if changed {
			p.options.LightEdits = p.options.LightEdits.With(o.selectedLight, key, fields[key])
		}
	}
	intensity, unit := max(light.Intensity/100, 1e-4), "candela"
	if light.Kind == scenes.DirectionalLight {
		unit = "lux"
	}
	edit("color", ui.ColorPicker("linear colour", fields["color"]))
	edit("intensity", ui.Drag(unit, fields["intensity"], intensity, 0, 1e18))
	edit("weight", ui.Drag("weight", fields["weight"], 0.005, 0, 1))
	if light.Kind != scenes.DirectionalLight {
		edit("position", ui.Drag("position", fields["position"], step, -1e18, 1e18))
		edit("range", ui.Drag("range (0: endless)", fields["range"], step, 0, 1e18))
		edit("radius", ui.Drag("radius", fields["radius"], step/10, 0, 1e18))
	}
}

func (p panel) statistics() {
	shown, scene := p.panes[0], p.stage.Scene
	p.overlay.showsPasses = true
	p.ui.Text(p.device.Name, imgui.White, 0)
	p.ui.Plot(shown.history[:], shown.frames%historyLength, fmt.Sprintf("GPU %.3g ms at %d×%d", shown.times.Frame, shown.timedSize.X, shown.timedSize.Y))
	for _, pass := range shown.passes {
		p.row(cmp.Or(pass.Pass, pass.Stage, "uniforms"), "%.3f ms", pass.Milliseconds)
	}
	p.row("CPU", "%.3f ms", shown.times.CPU)
	p.row("GPU memory", "%d MiB", p.device.BytesInUse()>>20)
	p.row("triangles", "%d", scene.TriangleCount())
	p.row("lights", "%d", len(scene.Lights))
	if canvas := shown.canvas(); canvas != nil && len(scene.Lights) > 0 {
		p.row("lighting mode", "%s", shown.modeName())
		p.row("without a shadow slot", "%d", canvas.LightsWithoutShadow())
	}
	if count := scene.SplatCount(); count > 0 {
		p.row("splats", "%d", count)
	}
}
