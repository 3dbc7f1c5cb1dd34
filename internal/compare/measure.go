package compare

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"driftview/internal/app"
	"driftview/internal/gpu"
	"driftview/renderer"
)

// softwareSide is the longer side of the picture on a software device, by default.
const softwareSide = 320

// measure opens the inputs, and compares the variants at each light count.
func (j Job) measure(variants []variant) (_ *result, err error) {
	session, err := j.Open()
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, session.Close()) }()
	r, err := newResult(session, j.Runs)
	if err != nil {
		return nil, err
	}
	counts := j.Lights
	if len(counts) == 0 {
		counts = []int{session.Options.AddLights}
	}
	options := session.Options
	options.AddLights = slices.Max(counts)
	if err := settle(session, &options, variants[0]); err != nil {
		return nil, err
	}

	progress := app.NewProgress(len(counts)*j.Runs, j.Notes.Out)
	defer progress.Close()
	for _, options.AddLights = range counts {
		c := newContest(variants, options, j.Frames)
		for number := range j.Runs {
			progress.Describe(fmt.Sprintf("run %d of %d, %s", number+1, j.Runs, counted(options.AddLights, "added light")))
			if err := j.run(session, c, number); err != nil {
				return nil, err
			}
			_ = progress.Add(1) // a progress bar must not fail the job
		}
		c.judge()
		r.add(c)
	}
	return r, nil
}

// settle sets one variant up, and fixes for all what the scene decides: the exposure and the size.
func settle(session *app.Session, options *app.Options, v variant) error {
	chosen := v.applyTo(*options)
	stage, err := session.Stage(chosen)
	if err != nil {
		return err
	}
	defer stage.Close()
	options.Exposure = app.Optional[float32]{Value: stage.Config.Exposure, Given: true}
	if stage.Config.Show == renderer.ShowIlluminance {
		options.MaxLux = app.Optional[float32]{Value: stage.Config.MaxLux, Given: true}
	}
	size := stage.Shots[0].Size
	if side := max(size.X, size.Y); session.Device.Kind == gpu.Software && side > softwareSide && !chosen.Resolution.Given && !chosen.Viewport.Given {
		small := image.Pt(gpu.DivCeil(size.X*softwareSide, side), gpu.DivCeil(size.Y*softwareSide, side))
		options.Resolution = app.Optional[image.Point]{Value: small, Given: true}
		session.Notes.Say("a software device is slow, so this compares at %d×%d: --resolution %dx%d gives the full size", small.X, small.Y, size.X, size.Y)
	}
	if len(stage.Scene.Lights) == 0 && len(v.settings) == 1 && slices.Contains(lightListKeys, v.settings[0].key) {
		session.Notes.Say("the scene has no lights, so the variants do the same work: --lights 32,128,1024 adds some")
	}
	return nil
}

// run gives every variant a fresh stage, and adds their frames to the contest.
func (j Job) run(session *app.Session, c *contest, number int) error {
	drawers := make([]drawer, len(c.entries))
	players := make([]*player, len(c.entries))
	for i, e := range c.entries {
		p, err := newPlayer(session, e.options)
		if err != nil {
			return fmt.Errorf("%s: %w", e.Name, err)
		}
		defer p.close()
		players[i], drawers[i] = p, p.draw
	}
	if err := c.time(drawers, number); err != nil || number < j.Runs-1 {
		return err
	}
	for i, e := range c.entries {
		if err := players[i].describe(e, j.Report != ""); err != nil {
			return fmt.Errorf("%s: %w", e.Name, err)
		}
	}
	return nil
}
