package app

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// LightLayout is how far the lights of --add-lights reach.
type LightLayout uint8

// The layouts.
const (
	// Localized lights each cover a seventh of the picture at most. Half are spots.
	Localized LightLayout = iota
	// Dense lights each hold the camera and the whole scene.
	Dense
)

// localizedCover is the share of the picture that a light's disc takes on the view
// axis. Off the axis it stretches, to about a seventh.
const localizedCover = 0.09

// LightFrame is what added lights take from a view: an eye, its direction, and the
// radius of a disc that covers enough of the picture, at a depth of 1. Without a
// direction the view is orthographic, and that radius holds at any depth.
type LightFrame struct {
	Eye, Forward mgl32.Vec3
	Cover        float32
}

var lightFrame = syntax[LightFrame]{"X,Y,Z,X,Y,Z,R", func(text string) (LightFrame, error) {
	n, err := list(text, ",", 7, number32("", -1e18, 1e18))
	if err != nil {
		return LightFrame{}, err
	}
	return LightFrame{mgl32.Vec3(n[:3]), mgl32.Vec3(n[3:6]), n[6]}, nil
}, func(f LightFrame) string {
	return commaList(slices.Concat(f.Eye[:], f.Forward[:], []float32{f.Cover})...)
}}

// LightFrameOf sizes lights for a view.
func LightFrameOf(view scenes.View) LightFrame {
	area := localizedCover * float64(view.Width) * float64(view.Height) / float64(view.Fx*view.Fy)
	frame := LightFrame{Eye: view.Position, Cover: float32(math.Sqrt(area / math.Pi))}
	if !view.Orthographic {
		frame.Forward = view.Rotation.Row(2)
	}
	return frame
}

// scatterLights spreads lights through the bounds. The first lights of a larger
// count lie where those of a smaller one do.
func scatterLights(count int, layout LightLayout, seed int, bounds scenes.Bounds, frame LightFrame) []scenes.Light {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	between := func(low, high float32) float32 { return low + (high-low)*random.Float32() }
	size := bounds.Radius()
	// A floor or a wall has no room for lights in its bounds.
	for axis := range 3 {
		bounds.Max[axis] = max(bounds.Max[axis], bounds.Min[axis]+0.05*size)
	}

	lights := make([]scenes.Light, count)
	for i := range lights {
		light := &lights[i]
		for axis := range 3 {
			light.Position[axis] = between(bounds.Min[axis], bounds.Max[axis])
		}
		hue := float64(between(0, 2*math.Pi))
		for channel := range 3 {
			light.Color[channel] = float32(0.6 + 0.4*math.Cos(hue-float64(channel)*2*math.Pi/3))
		}
		fromCamera := light.Position.Sub(frame.Eye)
		if layout == Dense {
			light.Range = max(2.5*size, 1.25*fromCamera.Len())
			light.Intensity = size * size / float32(count)
			continue
		}
		widest := frame.Cover
		if frame.Forward != (mgl32.Vec3{}) {
			widest *= max(mgl32.Abs(fromCamera.Dot(frame.Forward)), 0.1*fromCamera.Len()) / float32(math.Hypot(1, float64(frame.Cover)))
		}
		light.Range = max(min(between(0.15, 0.3)*size, widest), 1e-6*size)
		light.Intensity = light.Range * light.Range / max(1, float32(count)/200)
		if i%2 == 1 {
			light.Kind, light.OuterCone = scenes.SpotLight, between(0.5, 1)
			light.InnerCone = 0.7 * light.OuterCone
			light.Direction = mgl32.Vec3{between(-1, 1), between(-1, -0.1), between(-1, 1)}.Normalize()
		}
	}
	return lights
}
