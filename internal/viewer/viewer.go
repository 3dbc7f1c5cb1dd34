// Package viewer is the interactive window.
//
// Its whole state is an [app.Options], the same as `driftview render` takes: the
// mouse and the panel only change options. So whatever is shown can be printed as
// a command or saved as a scene file, and gives the same picture there.
//
// One thread runs the loop. It sleeps until something happens, and then:
//
//  1. takes in what the loader and the file watcher have sent;
//  2. builds the overlay, and applies the mouse and keys;
//  3. draws one step of each [pane], until the picture is finished;
//  4. shows the panes and the overlay.
package viewer

import (
	"errors"
	"fmt"
	"image"
	"io"
	"runtime"
	"sync"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"driftview/internal/app"
	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/internal/viewer/imgui"
	"driftview/lighting"
)

const (
	// settleFrames is how long the overlay takes to lay itself out after an event.
	settleFrames = 3
	// calm is how long a slow device waits after an input before it refines, since
	// it could not answer the next one at once.
	calm = 350 * time.Millisecond
	// maxRecoveries is how often in a row a lost device is opened again.
	maxRecoveries = 3
)

// Job is `driftview view`.
type Job struct {
	app.Request
	// ShaderDir, unless empty, is a copy of shaders/glsl that is compiled whenever it changes.
	ShaderDir string
	// Out takes what the user asks to have printed.
	Out io.Writer
}

type viewer struct {
	job    Job
	window *window
	// mail carries work from other goroutines to the loop.
	mail    mailbox
	watcher *watcher
	// loaders counts the goroutines that may still use the device.
	loaders sync.WaitGroup

	device    *gpu.Device
	swapchain *gpu.Swapchain
	ui        *imgui.UI
	// panes holds the picture, and the right half of a split view.
	panes      [2]*pane
	recoveries int

	document
	loading *load
	mouse   mouse
	overlay overlayState

	vsync, playing  bool
	split, wasSplit bool
	timing          framegraph.Timing
	splitMode       lighting.Mode
	// divider is the split's place, as a share of the width.
	divider float32

	size                 image.Point
	lastFrame, lastInput time.Time
	// framesOwed counts frames to show even if the picture is finished.
	framesOwed int
	// afterFrame holds slow work that waits until the window has shown what it is doing.
	afterFrame []func() error
}

// Run opens the window, and returns when it is closed.
func (j Job) Run() (err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	v, err := newViewer(j)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, v.close()) }()
	for !v.window.ShouldClose() {
		v.wait()
		if err := v.tick(); err != nil {
			return err
		}
	}
	return nil
}

func newViewer(job Job) (_ *viewer, err error) {
	v := &viewer{job: job, vsync: true, splitMode: lighting.Forward, divider: 0.5}
	v.size = job.Options.Resolution.Or(image.Pt(1280, 720))
	v.overlay.showPanel = v.size.X >= 3*panelWidth
	if v.window, err = openWindow(v.size, job.Options.Resolution.Given); err != nil {
		return nil, err
	}
	if v.watcher, err = newWatcher(); err == nil {
		err = v.openDevice()
	}
	if err != nil {
		return nil, errors.Join(err, v.close())
	}
	v.adoptCommandLine()
	v.open(job.Inputs, v.settings)
	v.watchShaders()
	return v, nil
}

func (v *viewer) openDevice() (err error) {
	options := v.job.Options.DeviceOptions()
	options.Window = v.window.native()
	if v.device, err = gpu.Open(options); err != nil {
		return err
	}
	v.panes = [2]*pane{newPane(v.device), newPane(v.device)}
	if v.swapchain, err = v.device.NewSwapchain(); err != nil {
		return err
	}
	v.ui, err = imgui.New(v.device, v.swapchain.Format)
	return err
}

func (v *viewer) closeDevice() error {
	if v.device == nil {
		return nil
	}
	v.cancelLoad()
	v.loaders.Wait()
	for _, p := range v.panes {
		p.close()
	}
	if v.stage != nil {
		v.stage.Close()
	}
	if v.ui != nil {
		v.ui.Close()
	}
	if v.swapchain != nil {
		v.swapchain.Close()
	}
	err := v.device.Close()
	v.device, v.swapchain, v.ui, v.stage = nil, nil, nil, nil
	return err
}

func (v *viewer) close() error {
	v.window.Hide() // a load may take a while to end
	v.watcher.close()
	err := v.closeDevice()
	v.mail.close()
	v.window.close()
	return err
}

// wait sleeps until there is something to do.
func (v *viewer) wait() {
	var due time.Time
	switch p := v.unfinishedPane(); {
	case v.size == image.Point{}:
	case v.framesOwed > 0 || len(v.window.mouseEvents) > 0 || v.playing || v.mouse.drag == flying:
		due = time.Now()
	case p != nil:
		due = v.refineAt(p)
	default:
		due = v.overlay.noticeEnds
	}
	switch remaining := time.Until(due); {
	case due.IsZero():
		glfw.WaitEvents()
		v.lastFrame = time.Now()
	case remaining > 0:
		glfw.WaitEventsTimeout(remaining.Seconds())
	default:
		glfw.PollEvents()
	}
}

func (v *viewer) refineAt(p *pane) time.Time {
	if p.isSlow() {
		return v.lastInput.Add(calm)
	}
	return time.Now()
}

func (v *viewer) activePanes() []*pane {
	switch {
	case v.stage == nil:
		return nil
	case v.split:
		return v.panes[:]
	default:
		return v.panes[:1]
	}
}

func (v *viewer) unfinishedPane() *pane {
	for _, p := range v.activePanes() {
		if !p.done {
			return p
		}
	}
	return nil
}

// tick is one turn of the loop. It opens a lost device again, and reloads the scene.
func (v *viewer) tick() error {
	err := v.frame()
	if !errors.Is(err, gpu.ErrDeviceLost) || v.recoveries == maxRecoveries {
		return err
	}
	v.recoveries++
	settings := v.userSettings()
	_ = v.closeDevice() // a lost device has nothing more to tell
	if err := v.openDevice(); err != nil {
		return err
	}
	v.open(v.wanted, settings)
	v.notify(fmt.Sprint(err, ", and was started again"))
	return nil
}

func (v *viewer) frame() error {
	if err := v.mail.deliver(); err != nil {
		return err
	}
	if v.window.disturbed || len(v.window.mouseEvents) > 0 {
		v.window.disturbed, v.framesOwed = false, settleFrames
	}
	if v.size = v.window.size(); v.size.X == 0 || v.size.Y == 0 {
		v.size = image.Point{}
		return nil
	}
	now := time.Now()
	seconds := float32(min(now.Sub(v.lastFrame).Seconds(), 0.25))
	v.lastFrame = now

	if err := v.interact(seconds); err != nil {
		return err
	}
	if err := v.survive(v.draw()); err != nil {
		return err
	}
	if err := errors.Join(v.drawOverlay(), v.ui.EndFrame()); err != nil {
		return err
	}
	shown, err := v.swapchain.Show(v.size, v.vsync, v.ui.Draw)
	if err != nil {
		return err
	}
	if v.framesOwed--; !shown {
		v.framesOwed = settleFrames
	}
	return v.runAfterFrame()
}

func (v *viewer) runAfterFrame() error {
	for len(v.afterFrame) > 0 && v.framesOwed < settleFrames-1 {
		work := v.afterFrame[0]
		v.afterFrame = v.afterFrame[1:]
		if err := v.survive(work()); err != nil {
			return err
		}
	}
	return nil
}

// draw advances the panes.
func (v *viewer) draw() error {
	if v.stage == nil {
		return nil
	}
	if err := v.applyChanges(); err != nil {
		return err
	}
	// A slow step would hold up the events that are waiting, and the overlay's answer to them.
	moving := len(v.window.mouseEvents) > 0 || time.Since(v.lastInput) < calm
	timing := framegraph.ByStage
	if v.overlay.showsPasses {
		timing = framegraph.ByPass
	}
	if timing != v.timing || v.split != v.wasSplit {
		v.timing, v.wasSplit = timing, v.split
		v.redraw()
	}
	for i, p := range v.activePanes() {
		config := v.stage.Config
		if i == 1 {
			config.LightingMode = v.splitMode
		}
		if p.use(v.stage.Renderer, config) {
			v.redraw()
		}
	}
	if left, right := v.panes[0], v.panes[1]; v.split {
		// Their times can be compared only at one size.
		left.coarseness = max(left.coarseness, right.coarseness)
		right.coarseness = left.coarseness
	}
	for _, p := range v.activePanes() {
		if p.done || p.isSlow() && moving {
			continue
		}
		if err := p.advance(v.stage.Shots[0].View, moving, timing); err != nil {
			p.closeCanvases()
			p.done = true
			return err
		}
		if p.done {
			v.recoveries, v.framesOwed = 0, settleFrames // the panel has readings that wait for this
		}
	}
	return nil
}

// survive shows an error in the window, and passes on only those that nothing can follow.
func (v *viewer) survive(err error) error {
	if errors.Is(err, gpu.ErrDeviceLost) || errors.Is(err, gpu.ErrValidation) {
		return err
	}
	if err != nil {
		v.complain(err)
	}
	return nil
}
