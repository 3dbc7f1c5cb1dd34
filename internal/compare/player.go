package compare

import (
	"driftview/internal/app"
	"driftview/internal/framegraph"
	"driftview/renderer"
)

// player is one variant on the device, for one run.
type player struct {
	stage  *app.Stage
	easel  *app.Easel
	canvas *renderer.Canvas
	shot   app.Shot
	// start is the moment of frame 0, and of the picture, in seconds.
	start float64
}

func newPlayer(session *app.Session, options app.Options) (*player, error) {
	stage, err := session.Stage(options)
	if err != nil {
		return nil, err
	}
	p := &player{stage: stage, easel: stage.NewEasel(stage.Config), shot: stage.Shots[0], start: options.Time}
	if len(stage.Shots) > 1 {
		err = app.Usagef("a comparison is of one view, not %d: choose it with --camera-index N, and without --orbit or --camera-path", len(stage.Shots))
	} else {
		p.canvas, err = p.easel.Canvas(p.shot)
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *player) close() {
	p.easel.Close()
	p.stage.Close()
}

func (p *player) draw(frame int, timing framegraph.Timing) (*renderer.Times, error) {
	p.stage.Renderer.SetTime(p.start + float64(frame)*app.FrameSeconds)
	return p.canvas.Draw(p.shot.View, timing)
}

// describe gives the entry all that is not a time.
func (p *player) describe(e *entry, withHeatMap bool) (err error) {
	config := p.stage.Config
	p.stage.Renderer.SetTime(p.start)
	if e.picture, err = p.easel.Paint(p.shot); err != nil {
		return err
	}
	e.ModeInUse, e.Lights = p.canvas.LightingMode().String(), len(p.stage.Scene.Lights)
	e.Width, e.Height, e.Samples, e.Exposure = p.shot.View.Width, p.shot.View.Height, config.Samples, config.Exposure
	if e.Occupancy, err = p.canvas.Occupancy(); err != nil || !withHeatMap || e.Entries == 0 {
		return err
	}

	config.Show, config.Samples, config.Shadows = renderer.ShowLightCount, 1, false
	easel := p.stage.NewEasel(config)
	defer easel.Close()
	canvas, err := easel.Canvas(p.shot)
	if err != nil {
		return err
	}
	e.heatMap, err = canvas.Render(p.shot.View) // Paint would add a legend, which the page has once for all
	return err
}
