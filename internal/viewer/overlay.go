package viewer

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/pflag"

	"driftview/internal/app"
	"driftview/internal/viewer/imgui"
)

// Measures in nominal pixels.
const (
	margin     = 8
	panelWidth = 310
)

const noticeTime = 4 * time.Second

type overlayState struct {
	scale float32
	// flags set the viewer's options.
	flags               *pflag.FlagSet
	showPanel, showHelp bool
	// showsPasses tells that the panel lists each pass's time, and marksLight that it edits a light.
	showsPasses, marksLight bool

	// problem stays until it is closed or mended, and notice until noticeEnds.
	problem, notice string
	noticeEnds      time.Time

	cameraIndex, selectedLight int
	lux                        luxProbe
}

// notify shows a line for a few seconds.
func (v *viewer) notify(text string) {
	v.overlay.notice, v.overlay.noticeEnds, v.framesOwed = app.OneLine(text), time.Now().Add(noticeTime), settleFrames
}

// report is notify for a result, which also goes to the terminal.
func (v *viewer) report(text string) {
	v.notify(text)
	fmt.Fprintln(v.job.Out, app.OneLine(text))
}

func (v *viewer) complain(err error) {
	if text := strings.TrimSpace(err.Error()); text != v.overlay.problem {
		v.overlay.problem, v.framesOwed = text, settleFrames
		fmt.Fprintln(v.job.Notes.Out, "driftview:", app.OneLine(text))
	}
}

// drawOverlay adds the picture, and all of the overlay but the panel.
func (v *viewer) drawOverlay() error {
	o, ui := &v.overlay, v.ui
	size, gap := mgl32.Vec2{float32(v.size.X), float32(v.size.Y)}, margin*o.scale
	if err := v.drawPanes(size); err != nil {
		return err
	}
	if time.Now().After(o.noticeEnds) {
		o.noticeEnds = time.Time{}
	}
	if wrap := min(600*o.scale, size.X()-4*gap); v.loading != nil || o.problem != "" || !o.noticeEnds.IsZero() {
		ui.Window("messages", imgui.Box{At: mgl32.Vec2{gap, size.Y() - gap}, Pivot: mgl32.Vec2{0, 1}, Passive: true}, func() {
			if l := v.loading; l != nil {
				ui.Progress(l.share, min(wrap, 360*o.scale), l.doing+" "+strings.TrimSuffix(title(l.inputs), " - driftview"))
			}
			if o.problem != "" {
				ui.Text(o.problem, imgui.Alarm, wrap)
			}
			if !o.noticeEnds.IsZero() {
				ui.Text(o.notice, imgui.White, wrap)
			}
		})
	}
	if o.showHelp {
		middle := size.Mul(0.5)
		if o.showPanel {
			middle[0] -= panelWidth * o.scale / 2
		}
		ui.Window("help", imgui.Box{At: middle, Pivot: mgl32.Vec2{0.5, 0.5}, MaxHeight: size.Y()}, func() {
			for _, s := range shortcuts() {
				ui.Row(s.label, s.help, 200*o.scale)
			}
		})
	}
	return nil
}

func (v *viewer) drawPanes(size mgl32.Vec2) error {
	panes, scale := v.activePanes(), v.overlay.scale
	edges := []float32{0, size.X()}
	if len(panes) == 2 {
		edges = []float32{0, v.dividerX(), size.X()}
	}
	for i, p := range panes {
		if p.frames == 0 || p.shown == nil {
			continue
		}
		if p.config.Transparent {
			v.ui.DrawBox(mgl32.Vec2{edges[i], 0}, mgl32.Vec2{edges[i+1], size.Y()}, imgui.RGB([3]uint8{96, 96, 96}))
		}
		if err := v.ui.DrawImage(p.shown, edges[i], edges[i+1]); err != nil {
			return err
		}
	}
	if len(panes) == 2 {
		x := edges[1]
		v.ui.DrawBox(mgl32.Vec2{x - scale, 0}, mgl32.Vec2{x + scale, size.Y()}, imgui.White)
		v.ui.DrawRing(mgl32.Vec2{x, size.Y() / 2}, 10*scale, imgui.White)
		for i, p := range panes {
			side := float32(2*i - 1)
			box := imgui.Box{At: mgl32.Vec2{x + side*margin*scale, margin * scale}, Pivot: mgl32.Vec2{float32(1 - i), 0}, Passive: true}
			v.ui.Window("pane "+strconv.Itoa(i), box, func() {
				v.ui.Text(p.modeName(), imgui.Accent, -1)
				// The panes share their shadow maps, so only the first would pay for them.
				lighting, frame := p.times.LightAssign+p.times.Shading, p.times.Frame-p.times.Shadows
				v.ui.Text(fmt.Sprintf("lighting %s ms\nframe %s ms\nat %d×%d", app.Rounded(lighting, 3), app.Rounded(frame, 3), p.timedSize.X, p.timedSize.Y), imgui.White, -1)
			})
		}
	}
	if len(panes) > 0 {
		v.drawLegend(size)
		v.markLight()
	}
	return nil
}

// drawLegend puts the scale of a false-colour view at the top left.
func (v *viewer) drawLegend(size mgl32.Vec2) {
	config, scale := v.stage.Config, v.overlay.scale
	if stops := config.HeatScale(); stops != nil {
		v.ui.Window("legend", imgui.Box{At: mgl32.Vec2{margin * scale, margin * scale}, MaxHeight: size.Y(), Passive: true}, func() {
			v.ui.Text(app.LegendTitle(config.Show), imgui.White, -1)
			for _, stop := range stops {
				v.ui.Swatch(imgui.RGB(stop.Color))
				v.ui.Text(app.Rounded(float64(stop.Value), 4), imgui.White, -1)
			}
		})
	}
}

func (v *viewer) markLight() {
	if o := &v.overlay; o.showPanel && o.marksLight && o.selectedLight < len(v.stage.Scene.Lights) {
		position := v.stage.Scene.Lights[o.selectedLight].PositionAt(v.options.Time)
		if x, y, z := v.stage.Shots[0].View.Project(position); z > 0 {
			v.ui.DrawRing(mgl32.Vec2{x, y}, 12*o.scale, imgui.Accent)
		}
	}
}
