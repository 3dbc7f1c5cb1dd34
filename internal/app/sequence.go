package app

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/pflag"

	"driftview/scenes"
)

// framingPoses is how many moments of an animation its framing takes in.
const framingPoses = 32

// Sequence makes time pass from each picture to the next.
type Sequence struct {
	// FrameRate is in pictures a second. Zero holds the time still.
	FrameRate float64
	// Frames is the number of pictures. Zero is one loop of the animation.
	Frames int
}

// Flags defines the flags that set the sequence.
func (s *Sequence) Flags(f *pflag.FlagSet) {
	f.Var(number("FPS", 0, 1e6).into(&s.FrameRate), "frame-rate", "draw the animation from --animation-time on, as numbered pictures")
	f.Var(integer("N", 0, maxSequence).into(&s.Frames), "frames", "how many of them (default: one loop of the animation)")
}

// timeOf is the moment of a picture, counted from 0.
func (o *Options) timeOf(picture int) float64 {
	if o.Sequence.FrameRate == 0 {
		return o.Time
	}
	return o.Time + float64(picture)/o.Sequence.FrameRate
}

// countFrames settles the length of the sequence, if there is one.
func (o *Options) countFrames(scene *scenes.Scene) error {
	sequence, moving := &o.Sequence, max(o.Camera.Orbit, o.Camera.Path)
	switch {
	case sequence.FrameRate == 0 && sequence.Frames > 0:
		return Usagef("--frames needs --frame-rate")
	case sequence.FrameRate == 0:
	case moving > 0 && sequence.Frames > 0:
		return Usagef("--orbit and --camera-path give the number of pictures, so leave --frames out")
	case moving > 0:
		sequence.Frames = moving
	case o.Camera.Index.Value == AllCameras:
		return Usagef("--frame-rate takes one camera")
	case sequence.Frames == 0:
		// Key times are rounded, so a loop may be a hair longer than a whole number of frames.
		frames := math.Ceil(scene.Duration() * sequence.FrameRate * (1 - 1e-5))
		if frames == 0 {
			return errors.New("the scene has no animation clip to take the length from: give --frames")
		}
		if frames > maxSequence {
			return fmt.Errorf("the animation takes %.6g pictures, and the limit is %d: give --frames", frames, maxSequence)
		}
		sequence.Frames = int(frames)
	}
	return nil
}

// sweptSubject encloses the subject throughout its animation, so that framing and
// added lights are the same at every time.
func sweptSubject(scene *scenes.Scene) scenes.Bounds {
	duration := scene.Duration()
	if duration == 0 {
		return subjectBounds(scene)
	}
	bounds := scenes.EmptyBounds()
	for i := range framingPoses {
		bounds = bounds.Union(subjectBounds(scene.Posed(duration * float64(i) / framingPoses)))
	}
	return bounds
}
