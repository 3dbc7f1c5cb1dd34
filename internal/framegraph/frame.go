package framegraph

import (
	"fmt"

	"golang.org/x/sync/errgroup"

	"driftview/internal/gpu"
	"driftview/spirv"
)

// Frame is a plan with its resources and pipelines, ready to record any number of times.
type Frame struct {
	plan    *Plan
	slots   []resource
	steps   []readyStep
	closing []gpu.Transition

	timer *gpu.Timer
	spans []Span
	laps  []float64
}

type readyStep struct {
	step
	pipelines   []*gpu.Pipeline
	transitions []gpu.Transition
	attachments []gpu.Attachment
	binders     []func(*gpu.Commands)
}

// Build compiles the graph and realises it.
func (g *Graph) Build(scope *gpu.Scope) (*Frame, error) {
	plan, err := g.Compile()
	if err != nil {
		return nil, err
	}
	return plan.Realize(scope)
}

// Realize makes the frame's resources, which scope then owns, and compiles its
// pipelines side by side.
func (plan *Plan) Realize(scope *gpu.Scope) (_ *Frame, err error) {
	f := &Frame{plan: plan, slots: make([]resource, len(plan.slots)), steps: make([]readyStep, len(plan.steps))}
	for i, slot := range plan.slots {
		switch {
		case slot.imported:
		case slot.isImage:
			slot.image, err = scope.NewImage(slot.name, slot.desc)
		default:
			slot.buffer, err = scope.NewBuffer(slot.name, slot.size, gpu.OnDevice)
		}
		if err != nil {
			return nil, err
		}
		f.slots[i] = slot
	}
	if f.timer, err = scope.NewTimer(len(plan.steps) + 1); err != nil {
		return nil, err
	}
	f.closing = f.transitions(plan.closing)
	var group errgroup.Group
	for i, s := range plan.steps {
		for _, u := range s.extra {
			if u.Address != nil {
				*u.Address = f.buffer(u.Buffer).Address()
			}
		}
		group.Go(func() (err error) {
			if f.steps[i], err = f.prepare(scope.Device(), s); err != nil {
				return fmt.Errorf("pass %q: %w", s.name, err)
			}
			return nil
		})
	}
	return f, group.Wait()
}

// Plan is what the frame was made from.
func (f *Frame) Plan() *Plan { return f.plan }

func (f *Frame) buffer(handle Buffer) gpu.Buffer {
	return f.slots[f.plan.slotOf[handle.id]].buffer.Slice(handle.offset, handle.size)
}

func (f *Frame) image(handle Image) *gpu.Image { return f.slots[f.plan.slotOf[handle.id]].image }

func (f *Frame) transitions(b barrier) (transitions []gpu.Transition) {
	for _, t := range b.transitions {
		transitions = append(transitions, gpu.Transition{Image: f.slots[t.slot].image, From: t.from, To: t.to, Before: t.before, After: t.after})
	}
	return transitions
}

func (f *Frame) prepare(device *gpu.Device, s step) (ready readyStep, err error) {
	ready = readyStep{step: s, transitions: f.transitions(s.barrier)}
	for _, target := range s.targets {
		ready.attachments = append(ready.attachments, gpu.Attachment{Image: f.image(target.Image), Clear: target.Clear})
	}
	for name, bound := range s.bindings {
		if bound == PerDraw {
			continue
		}
		binder, err := f.binder(device, name, s.pipeline.Bindings[name], bound)
		if err != nil {
			return ready, err
		}
		ready.binders = append(ready.binders, binder)
	}
	descs := s.pipelines()
	pipelines := make([]*gpu.Pipeline, len(descs))
	var group errgroup.Group
	for i, desc := range descs {
		group.Go(func() (err error) {
			pipelines[i], err = device.Pipeline(desc)
			return err
		})
	}
	ready.pipelines = pipelines
	return ready, group.Wait()
}

func (f *Frame) binder(device *gpu.Device, name string, kind spirv.Kind, bound Resource) (func(*gpu.Commands), error) {
	switch kind {
	case spirv.SampledImage:
		texture, err := device.Texture(f.image(bound.(Image)), bound.(Image).sampler)
		return func(cmd *gpu.Commands) { cmd.BindTexture(name, texture) }, err
	case spirv.StorageImage:
		image := f.image(bound.(Image))
		return func(cmd *gpu.Commands) { cmd.BindImage(name, image) }, nil
	default:
		buffer := f.buffer(bound.(Buffer))
		if buffer.Size() > device.MaxBinding {
			return nil, fmt.Errorf("%s takes %d MiB, and %s binds at most %d MiB", name, buffer.Size()>>20, device.Name, device.MaxBinding>>20)
		}
		return func(cmd *gpu.Commands) { cmd.BindBuffer(name, buffer) }, nil
	}
}

// Timing says where a frame takes timestamps. Each one drains the GPU, so finer
// timing makes a slower frame.
type Timing uint8

// The kinds of timing.
const (
	Untimed Timing = iota
	ByStage
	ByPass
)

// Span is the GPU time of one stage or pass.
type Span struct {
	Stage string
	// Pass is empty when timing by stage.
	Pass         string
	Milliseconds float64
}

// Record records the whole frame. It must be the only frame in its [gpu.Device.Run].
func (f *Frame) Record(cmd *gpu.Commands, timing Timing) {
	f.spans = f.spans[:0]
	if timing != Untimed {
		f.timer.Start(cmd)
	}
	for i := range f.steps {
		s := &f.steps[i]
		cmd.BeginLabel(s.name)
		cmd.Barrier(s.barrier.before, s.barrier.after, s.transitions)
		if s.skip == nil || !s.skip() {
			s.run(Recorder{cmd, f, s})
		}
		cmd.EndLabel()
		switch {
		case timing == ByPass:
			f.lap(cmd, Span{Stage: s.stage, Pass: s.name})
		case timing == ByStage && (i+1 == len(f.steps) || f.steps[i+1].stage != s.stage):
			f.lap(cmd, Span{Stage: s.stage})
		}
	}
	cmd.Barrier(0, 0, f.closing)
}

func (f *Frame) lap(cmd *gpu.Commands, span Span) {
	f.timer.Lap(cmd)
	f.spans = append(f.spans, span)
}

func (s *readyStep) run(r Recorder) {
	if s.attachments != nil {
		r.BeginRendering(s.attachments)
		defer r.EndRendering()
	}
	if len(s.pipelines) > 0 {
		r.Use(s.pipelines[0])
	}
	for _, bind := range s.binders {
		bind(r.Commands)
	}
	if s.push != nil {
		r.Push(s.push)
	}
	s.record(r)
}

// Spans gives the times of the last recording, once it has run. The next
// recording overwrites them.
func (f *Frame) Spans() (_ []Span, err error) {
	if len(f.spans) == 0 {
		return nil, nil
	}
	if f.laps, err = f.timer.Laps(f.laps[:0]); err != nil {
		return nil, err
	}
	for i := range f.spans {
		f.spans[i].Milliseconds = f.laps[i]
	}
	return f.spans, nil
}
